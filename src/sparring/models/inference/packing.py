"""Lays a pattern network out in integers, for native/models/pattern."""

import functools
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sparring.config.schema import NetworkConfig
from sparring.errors import DamagedError
from sparring.games import Floats, Game, States
from sparring.games.encoding import Encoding
from sparring.models.file import ModelFile
from sparring.models.inference.layout import joined, padded, rounded
from sparring.models.inference.sparse import pack_sparse
from sparring.models.inference.steps import pack_resnet
from sparring.models.symmetry import (
    Images,
    Parts,
    commuting_mirrors,
    hadamard,
    layer_images,
    side_by_side,
)

LARGEST_ENTRY = 2**15 - 1
RUN = 4
TYPICAL_POSITIONS = 96

Layer = tuple[Floats, Floats]  # the weight, [outputs, inputs], and the bias


@dataclass(frozen=True)
class _Images:
    """Under the commuting mirrors."""

    inputs: Images
    units: Images
    outputs: Images


def pack(model: ModelFile) -> bytes | None:
    """None for a network that the kernel cannot run."""
    game, encoding = model.game, model.encoding
    if not model.spec.is_network or model.spec.network.architecture.needs_module:
        return None
    if not all(np.isfinite(each).all() for each in model.tensors.values()):
        return None
    if model.spec.is_sparse:
        return pack_sparse(model.tensors, game)
    if not model.spec.is_dense:
        return pack_resnet(model)
    table = model.tensors.get("table.weight", np.zeros((0, 0), np.float32))
    read, images = len(encoding.groups) * table.shape[1], _symmetry_of(model)
    inputs, units, outputs = map(Parts, (images.inputs, images.units, images.outputs))

    (weight, bias), *blocks, heads = _layers(model)
    unit = float(np.abs(table).max(initial=1e-20)) / LARGEST_ENTRY
    one = _input_size(weight, read) / unit if read else 1.0
    stem = np.hstack([weight[:, :read] * unit, weight[:, read:] / one]), bias
    first, *means = (x.mean(axis=0) for x in _typical_inputs(model))
    first = np.concatenate([first[:read] / unit, first[read:] * one])

    slots = inputs.padded_slots(padded(inputs.size))
    in_runs = table.shape[1] % RUN == 0 and (np.diff(slots[:read].reshape(-1, RUN)) == 1).all()
    run = RUN if in_runs else 1
    header = [inputs.count, len(blocks), len(encoding.groups), table.shape[1], len(table), run]
    scale, slopes, biases = _input_layer(model)
    numbers, ramps = np.nonzero(slopes)
    cells = encoding.padded(encoding.groups)
    header += [len(scale), len(biases), game.actions, game.values]
    header += [encoding.pieces, game.cells, cells.shape[1]]
    sections = [
        np.array([*header, np.float32(one).view(np.int32)], "<i4"),
        np.rint(table / unit).astype("<i2"),
        *(
            np.array(x, "<i4")
            for x in (slots[:read:run], cells, encoding.offsets, encoding.largest)
        ),
        scale * np.float32(one),
        np.searchsorted(numbers, np.arange(len(scale) + 1)).astype("<i4"),
        ramps.astype("<i4"),
        slopes[numbers, ramps],
        biases,
        slots[read:].astype("<i4"),
        outputs.padded_slots(padded(outputs.size)).astype("<i4"),
        *_layer(stem, inputs, units, first),
    ]
    for block, mean in zip(blocks, means, strict=False):
        sections += _layer(block, units, units, mean)
    sections += _layer(heads, units, outputs, means[-1])
    return joined(sections)


def typical_values(model: ModelFile) -> NDArray[np.float64]:
    """A pattern network's values of the typical positions, before any rounding."""
    weight, bias = _layers(model)[-1]
    heads = _typical_inputs(model)[-1] @ weight[model.game.actions :].T + bias[model.game.actions :]
    return np.reshape(np.tanh(heads), (-1, *model.game.value_shape))


def _layers(model: ModelFile) -> list[Layer]:
    """The stem, the blocks, and the heads: the policy's rows, and then the value's."""
    blocks = ([f"blocks.{i}"] for i in range(model.spec.network.blocks))

    def stacked(names: list[str], part: str) -> Floats:
        return np.concatenate([model.tensors[f"{name}.{part}"] for name in names])

    layers = ["stem"], *blocks, ["policy", "value"]
    return [(stacked(names, "weight"), stacked(names, "bias")) for names in layers]


def _input_layer(model: ModelFile) -> tuple[Floats, Floats, Floats]:
    """Each number's scale, its slopes [numbers, ramps], and the ramps' biases."""
    ones, get = np.ones(model.game.planes * model.game.cells, np.float32), model.tensors.get
    slopes = get("ramps.weight", np.zeros((0, len(ones)), np.float32)).T
    return get("inputs.scale", ones).ravel(), slopes, get("ramps.bias", ones[:0])


@functools.lru_cache(1)  # a model is packed, and then checked
def _typical_inputs(model: ModelFile) -> list[NDArray[np.float64]]:
    """Of each layer. In doubles, like all sums here, so that every machine packs the same bytes."""
    encoding, planes = model.encoding, model.game.observe(typical_positions(model.game))
    rows = [model.tensors["table.weight"][encoding.rows(planes)]] if encoding.groups else []
    scale, slopes, biases = _input_layer(model)
    seen = planes.reshape(-1, len(scale)).astype(np.float64)
    parts = [each.reshape(len(seen), -1) for each in rows]
    parts += [seen * scale, np.clip(seen @ slopes + biases, 0, 1)]
    found = [x := np.hstack(parts, dtype=np.float64)]
    for depth, (weight, bias) in enumerate(_layers(model)[:-1]):
        found.append(x := np.maximum(0, x @ weight.T + bias) + (x if depth else 0))
    return found


@functools.cache
def typical_positions(game: Game) -> States:
    return game.random_positions(TYPICAL_POSITIONS, np.random.default_rng(0))


def _input_size(stem: Floats, read: int) -> float:
    """The planes are scaled to this, so that their weights and the tables' round equally well."""
    tables, planes = (
        np.sqrt(np.mean(part**2, dtype=np.float64)) + 1e-20 for part in np.hsplit(stem, [read])
    )
    return float(np.clip(planes / tables, 0.1, 10))


def _symmetry_of(model: ModelFile) -> _Images:
    game, network = model.game, model.spec.network
    count = game.symmetries if network.symmetric else 1
    if network.width % count == 0:
        inputs = game.planes * game.cells + len(_input_layer(model)[2])
        tied = _images(game, network, inputs, count)
        wiring = [(tied.inputs, tied.units), *[(tied.units, tied.units)] * network.blocks]
        if all(map(_is_tied, _layers(model), [*wiring, (tied.units, tied.outputs)])):
            return tied
    raise DamagedError(f"{model.name} does not fit its own spec: its weights are not symmetric")


@functools.lru_cache(16)
def _images(game: Game, network: NetworkConfig, size: int, count: int) -> _Images:
    encoding = Encoding(game, network.patterns or (), network.pieces)
    inputs, units, heads = layer_images(encoding, count, size, network.embedding, network.width)
    mirrors = commuting_mirrors(game.cell_images[:count])
    return _Images(inputs[mirrors], units[mirrors], side_by_side(*heads[:2])[mirrors])


def _is_tied(layer: Layer, wiring: tuple[Images, Images]) -> bool:
    (weight, bias), (inputs, outputs) = layer, wiring
    return all(
        np.array_equal(weight[rows].take(columns, axis=1), weight)
        and np.array_equal(bias[rows], bias)
        for rows, columns in zip(outputs[1:3], inputs[1:3], strict=True)
    )


def _layer(
    layer: Layer, inputs: Parts, outputs: Parts, mean: NDArray[np.float64]
) -> list[NDArray[Any]]:
    parts, n, m = inputs.count, padded(inputs.size), padded(outputs.size)
    weight, bias = (each[outputs.members[0]].astype(np.float64) for each in layer)
    matrices = np.zeros((parts, m, n))
    by_part = weight.take(inputs.members, axis=1)  # [outputs, parts, inputs]
    matrices[:, : outputs.size, : inputs.size] = (hadamard(parts) @ by_part).swapaxes(0, 1) / parts
    integers, offsets, scales = rounded(matrices)
    # The biases make up for what rounding takes from a mean input, which halves the error. By
    # symmetry, only the first part of that input is not zero.
    summed = np.bincount(inputs.slots % inputs.size, mean, n)
    biases = (matrices[0] - integers[0] * scales[0, :, None]) @ summed
    biases[: outputs.size] += bias
    return [
        np.array([n, m], "<i4"),
        integers.reshape(parts, m, n // 4, 4).swapaxes(1, 2),
        offsets,
        scales.astype("<f4"),
        biases.astype("<f4"),
    ]
