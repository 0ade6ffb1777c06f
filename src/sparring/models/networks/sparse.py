"""The sparse network, which models/sparse.py explains."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from sparring.config.schema import NetworkConfig
from sparring.games import Game
from sparring.games.encoding import Encoding
from sparring.models.networks.network import BuiltInNetwork, Heads, unfold_norm
from sparring.models.sparse import count_states, state_worth, tensor_shapes

FIRST_SPREAD = 0.1
FIRST_DEVIATION, FIRST_MEAN = 0.3, 0.3  # of a unit's sum
# Adam moves every weight as far. These say how much each counts, and so how fast it learns.
CELL_RATES, DIRECT_RATES = (0.25, 0.2, 1, 0.1), (1, 0.03, 0.1, 0.005)
HEAD_RATES = {
    "value.weight": 0.1,
    "value.bias": 0.1,
    "moves.weight": 2,
    "pairs.weight": 8,
    "policy.bias": 1,
}


class SparseNetwork(BuiltInNetwork):
    """The sums are batch-normalised. Without that, steps that all the cells share add up, and in
    chess 19 units of 20 soon die.
    """

    worth: Tensor  # [planes that make a state]
    ends: Tensor  # [2, actions]: the origins and the destinations

    def __init__(self, game: Game, config: NetworkConfig) -> None:
        super().__init__(Encoding(game, ()), config)
        shapes, width = tensor_shapes(game, config.width), config.width
        self.cells = _Table(game, width, CELL_RATES, FIRST_SPREAD)
        self.direct = _Table(game, 1, DIRECT_RATES, 0)
        self.norm = nn.BatchNorm1d(width)
        nn.init.constant_(self.norm.weight, FIRST_DEVIATION)
        nn.init.constant_(self.norm.bias, FIRST_MEAN)
        self.heads = nn.ParameterDict(
            {_key(name): torch.zeros(shapes[name]) for name in HEAD_RATES}
        )
        self.register_buffer("worth", torch.tensor(state_worth(game)).float(), persistent=False)
        self.register_buffer("ends", torch.tensor(game.action_cells).T.clone(), persistent=False)

    def forward(self, planes: Tensor) -> Heads[Tensor]:
        every = torch.arange(self.encoding.game.actions, device=planes.device)
        return self.for_actions(planes, every.expand(len(planes), -1))

    def for_actions(self, planes: Tensor, actions: Tensor, *_: Tensor) -> Heads[Tensor]:
        game, heads = self.encoding.game, self._heads()
        with torch.autocast(planes.device.type, enabled=False):
            states, rows = self._read(planes)
            units = functional.hardtanh(self.norm(_summed(self.cells(), rows)), 0, 1).square()
            value = functional.linear(units, heads["value.weight"], heads["value.bias"])
            value = value + _taken(self.direct().flatten(), rows).sum(1, keepdim=True)
        moves = functional.linear(units, heads["moves.weight"]).float()
        origins, destinations = (each.take(actions) for each in self.ends)
        left, reached = states.gather(1, origins), states.gather(1, destinations)
        pieces = (left >> game.marks).clamp_(max=game.pieces // 2)
        policy = (
            moves.gather(1, origins)
            + moves.gather(1, pieces * game.cells + destinations)
            + _taken(heads["pairs.weight"], left * count_states(game) + reached)
            + _taken(heads["policy.bias"], actions)
        )
        return Heads(policy, value)

    def _read(self, planes: Tensor) -> tuple[Tensor, Tensor]:
        """Each cell's state, and its row in the table."""
        game, read = self.encoding.game, planes[:, : len(self.worth)].flatten(2).float()
        states = (self.worth @ read).long().clamp_(0, count_states(game) - 1)
        return states, states * game.cells + torch.arange(game.cells, device=planes.device)

    def _heads(self) -> dict[str, Tensor]:
        return {name: rate * self.heads[_key(name)] for name, rate in HEAD_RATES.items()}

    def tensors(self) -> dict[str, Tensor]:
        mean, variance = map(self.norm.get_buffer, ("running_mean", "running_var"))
        scale = self.norm.weight / (variance + self.norm.eps).sqrt()
        return self._heads() | {
            "cells.weight": self.cells() * scale,
            "cells.bias": self.norm.bias - mean * scale,
            "direct.weight": self.direct().flatten(),
        }

    def load(self, tensors: Mapping[str, Tensor], typical: Tensor) -> None:
        for name, rate in HEAD_RATES.items():
            self.heads[_key(name)].copy_(tensors[name] / rate)
        self.cells.load(tensors["cells.weight"])
        self.direct.load(tensors["direct.weight"])
        unfold_norm(self.norm, tensors["cells.bias"], _summed(self.cells(), self._read(typical)[1]))


class _Table(nn.Module):
    """A row is trained as a sum of terms that it shares with others, so a rare one starts from
    what they have learnt. The terms are its piece's, its piece's on its cell, its state's on any
    cell, and its own.
    """

    def __init__(self, game: Game, width: int, rates: Sequence[float], spread: float) -> None:
        super().__init__()
        kinds, marked, self._rates = game.pieces + 1, 1 << game.marks, rates
        self.terms = nn.ParameterList(
            torch.randn(kinds, marks, cells, width) * spread * ((marks > 1) != (cells > 1))
            for marks in (1, marked)
            for cells in (1, game.cells)
        )

    def forward(self) -> Tensor:
        """[states * cells, width]"""
        *shared, own = self.terms
        total = sum(rate * term for rate, term in zip(self._rates, shared, strict=False))
        return torch.add(total, own, alpha=self._rates[-1]).flatten(0, 2)

    def load(self, rows: Tensor) -> None:
        *shared, own = self.terms
        torch._foreach_zero_(shared)
        own.copy_(rows.view_as(own) / self._rates[-1])


def _key(name: str) -> str:
    return name.replace(".", "_")


def _taken(weights: Tensor, places: Tensor) -> Tensor:
    """As weights[places], whose gradient is several times as slow on a CPU."""
    return weights.gather(0, places.flatten()).view_as(places)


def _summed(table: Tensor, rows: Tensor) -> Tensor:
    """[N, width]. A GPU takes it as a dense product, which needs no sorting."""
    if table.is_cuda:
        return table.new_zeros(len(rows), len(table)).scatter_(1, rows, 1) @ table
    return _SumOfRows.apply(table, rows)  # type: ignore[no-any-return, no-untyped-call]


class _SumOfRows(torch.autograd.Function):
    """The gradient is also a sum of rows, and as that it is seven times as quick as torch's own."""

    @staticmethod
    def forward(context: Any, table: Tensor, rows: Tensor) -> Tensor:
        context.rows, context.size = rows.numpy(), len(table)
        return functional.embedding_bag(rows, table.detach(), mode="sum")

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor, None]:
        rows = context.rows.ravel().astype(np.uint16)  # which NumPy sorts by radix
        readers = torch.from_numpy(np.argsort(rows, kind="stable") // context.rows.shape[1])
        counts = torch.from_numpy(np.bincount(rows, minlength=context.size))
        sums = functional.embedding_bag(
            readers, gradients[0].contiguous(), counts.cumsum(0) - counts, mode="sum"
        )
        return sums, None
