"""Ties a network's weights so that a turned or mirrored board gives the same answer, turned.

What is learnt in one corner is then known in all four. A layer's units come in sets, one unit for
each symmetry, and turning the board only shuffles each set (Cohen and Welling 2016).
"""

import math
from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from sparring.games.encoding import Encoding
from sparring.models.symmetry import Images, Parts, hadamard, reading_orders


class TiedLinear(nn.Module):
    """A linear layer with one free weight for all the connections that symmetries exchange."""

    weight_index: Tensor  # [outputs, inputs], into `weight`
    bias_index: Tensor  # [outputs]
    part_index: Tensor  # [parts, outputs in a part, inputs in a part], into `weight`
    part_bias_index: Tensor  # [outputs in a part, 1]
    part_shares: Tensor  # [inputs in a part]; an input that is in two parts counts half in each
    transform: Tensor  # [parts, parts]

    def __init__(self, inputs: Images, outputs: Images, mirrors: Sequence[int] = (0,)) -> None:
        """`mirrors` are the symmetries that in_parts() goes by."""
        super().__init__()
        fan_in = inputs.shape[1]
        lowest = np.arange(outputs.shape[1] * fan_in).reshape(-1, fan_in)
        for rows, columns in zip(outputs, inputs, strict=True):
            np.minimum(lowest, rows[:, None] * fan_in + columns, out=lowest)
        self.register_buffer("weight_index", _ranks(lowest), persistent=False)
        self.register_buffer("bias_index", _ranks(outputs.min(axis=0)), persistent=False)
        weights, biases = int(self.weight_index.max()) + 1, int(self.bias_index.max()) + 1
        # Where every set of outputs is whole, the free weights are the first output's row of each.
        shape = (biases, fan_in) if weights == biases * fan_in else (1, weights)
        bound = 1 / math.sqrt(fan_in)
        self.weight = nn.Parameter(torch.empty(shape).uniform_(-bound, bound))
        self.bias = nn.Parameter(torch.empty(biases).uniform_(-bound, bound))

        self.inputs, self.outputs = (Parts(each[list(mirrors)]) for each in (inputs, outputs))
        firsts, members = self.outputs.members[0], self.inputs.members
        shares = 1 / (len(members) * (members == members[0]).sum(axis=0))
        for name, value in {
            "part_index": self.weight_index[firsts[:, None], members[:, None]],
            "part_bias_index": self.bias_index[firsts[:, None]],
            "part_shares": torch.from_numpy(shares).float(),
            "transform": torch.from_numpy(hadamard(len(mirrors))),
        }.items():
            self.register_buffer(name, value.contiguous(), persistent=False)

    def untied(self) -> tuple[Tensor, Tensor]:
        """The weight and bias of the plain layer that computes the same."""
        if self.weight.shape == self.weight_index.shape:  # nothing is tied
            return self.weight, self.bias
        return _pick(self.weight, self.weight_index), _pick(self.bias, self.bias_index)

    def tie(self, weight: Tensor, bias: Tensor) -> None:
        """The reverse of untied()."""
        _place(self.weight, self.weight_index, weight)
        _place(self.bias, self.bias_index, bias)

    def in_parts(self) -> tuple[Tensor, Tensor]:
        """The biases [parts, outputs, 1] and the matrices [parts, outputs, inputs] that take a
        transformed input to what transforms into the output.
        """
        bias = self.bias_in_parts(self.bias)
        if self.inputs.count == 1:
            return bias, self.untied()[0][None]
        matrices = _pick(self.weight, self.part_index) * self.part_shares
        return bias, (self.transform @ matrices.flatten(1)).view(matrices.shape)

    def bias_in_parts(self, free: Tensor) -> Tensor:
        """From numbers that are tied as `bias` is. By symmetry only the first part has any."""
        first = _pick(free, self.part_bias_index)[None]
        return nn.functional.pad(first, (0, 0, 0, 0, 0, self.inputs.count - 1))


class TiedTable(nn.Module):
    """The patterns' tables. A pattern that is its own mirror image can be read in several orders.

    Each order gets an equal share of a row. What is left over is the same whatever the order.
    """

    index: Tensor  # [rows, embedding], into `weight`
    # Entries that stay side by side are looked up together, as a run.
    runs: Tensor  # [rows * runs in a row], into the runs of `weight`
    run_groups: Tensor  # [parts, runs in a part]
    run_places: Tensor  # [parts, 1, runs in a part], within their row

    def __init__(
        self, encoding: Encoding, cell_images: Images, embedding: int, spread: float, parts: Images
    ) -> None:
        """`parts` has the entries that forward() returns, counted group after group."""
        super().__init__()
        indices, size = [], 0
        for groups in encoding.groups_by_pattern:
            orders = reading_orders(groups[0], cell_images)
            indices.append(size + _table_index(orders, embedding, encoding.base))
            size = int(indices[-1].max()) + 1
        self.register_buffer("index", torch.cat(indices), persistent=False)
        self.weight = nn.Parameter(spread * torch.randn(1, size))

        both = (self.index.numpy(), parts)
        self._run = run = next(
            n for n in (8, 4, 2, 1) if all(_is_in_runs(each, n) for each in both)
        )
        self._runs_in_row = embedding // run
        run_groups, places = np.divmod(parts[:, ::run] // run, self._runs_in_row)
        for name, value in {
            "runs": self.index[:, ::run].flatten() // run,
            "run_groups": torch.from_numpy(run_groups),
            "run_places": torch.from_numpy(places[:, None]).int(),
        }.items():
            self.register_buffer(name, value.contiguous(), persistent=False)

    def untied(self) -> Tensor:
        return _pick(self.weight, self.index)

    def tie(self, table: Tensor) -> None:
        """The reverse of untied()."""
        _place(self.weight, self.index, table)

    def forward(self, patterns: Tensor) -> Tensor:
        """[N, groups] -> [parts, N, entries in a part]"""
        rows = patterns[:, self.run_groups].transpose(0, 1)
        runs = self.runs.index_select(0, (rows * self._runs_in_row + self.run_places).flatten())
        weights = self.weight.view(-1, self._run)
        picked = weights.gather(0, runs[:, None].expand(-1, self._run))
        return picked.view(len(rows), len(patterns), -1)


def _is_in_runs(numbers: NDArray[np.int64], run: int) -> bool:
    if numbers.shape[1] % run:
        return False
    runs = numbers.reshape(-1, run)
    return bool((runs == runs[:, :1] // run * run + np.arange(run)).all())


def _table_index(orders: Images, embedding: int, base: int) -> Tensor:
    powers = base ** np.arange(orders.shape[1])
    digits = np.arange(base * powers[-1])[:, None] // powers % base
    rows = digits[:, orders] @ powers  # [rows, orders]: the same stones, read in each order
    share, rest = divmod(embedding, len(orders))
    ordered = (rows[:, :, None] * embedding + np.arange(share)).reshape(len(rows), -1)
    unordered = rows.min(axis=1, keepdims=True) * embedding + share + np.arange(rest)
    return _ranks(np.hstack([ordered, unordered]))


def _ranks(labels: NDArray[np.int64]) -> Tensor:
    """The labels renumbered from 0, without gaps."""
    return torch.from_numpy(np.unique(labels, return_inverse=True)[1].reshape(labels.shape))


def _pick(weights: Tensor, index: Tensor) -> Tensor:
    # The same as indexing or an embedding, whose backward passes are much slower on a CPU.
    return weights.flatten().gather(0, index.flatten()).view(index.shape)


def _place(weights: Tensor, index: Tensor, values: Tensor) -> None:
    """The reverse of _pick(). It refuses values that differ where they would have to be one."""
    if values.shape != index.shape:
        raise ValueError("the layer has another shape")
    weights.detach().view(-1)[index] = values
    if not torch.equal(_pick(weights, index), values):
        raise ValueError("the layer is not symmetric")
