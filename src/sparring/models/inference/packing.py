"""Lays a pattern network out in integers, for native/models/pattern."""

import functools
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sparring.games import Floats, States, get_game, random_positions
from sparring.games.encoding import Encoding
from sparring.models.inference.layers import Layer, PatternLayers, pattern_layers
from sparring.models.symmetry import (
    Images,
    Parts,
    commuting_mirrors,
    hadamard,
    layer_images,
    side_by_side,
)

LANES = 16  # each part is padded to a multiple of this
LINE = 64  # bytes; each array starts on a cache line
LARGEST_WEIGHT = 63  # without VNNI, x86 adds pairs of products in 16 bits
LARGEST_ENTRY = 2**15 - 1
ZERO = 128  # the byte that stands for an input of 0
RUN = 4
TYPICAL_POSITIONS = 96


@dataclass(frozen=True)
class _Images:
    """Under the commuting mirrors."""

    inputs: Images
    units: Images
    outputs: Images


def pack(model: bytes, encoding: Encoding) -> bytes | None:
    """None for a network that the kernel cannot run. The model must load in ONNX Runtime."""
    game = encoding.game
    if not game.has_bit_planes or (layers := pattern_layers(model)) is None:
        return None
    table = np.zeros((0, 0), np.float32) if layers.table is None else layers.table
    arrays = [table, *layers.heads, *(array for layer in layers.hidden for array in layer)]
    if len(table) < encoding.table_size or not all(np.isfinite(each).all() for each in arrays):
        return None
    width, read = len(layers.hidden[0][1]), len(encoding.groups) * table.shape[1]
    shapes = [(width, read + game.planes * game.cells), *[(width, width)] * len(layers.hidden[1:])]
    if [weight.shape for weight, _ in layers.hidden] != shapes:
        return None
    images = _symmetry_of(layers, encoding, table.shape[1])
    inputs, units, outputs = map(Parts, (images.inputs, images.units, images.outputs))

    (weight, bias), *blocks = layers.hidden
    unit = float(np.abs(table).max(initial=1e-20)) / LARGEST_ENTRY
    bit_value = _bit_size(weight, read) / unit if read else 1.0
    stem = np.hstack([weight[:, :read] * unit, weight[:, read:] / bit_value]), bias
    first, *means = _mean_inputs(layers, encoding)
    first = np.concatenate([first[:read] / unit, first[read:] * bit_value])

    slots = inputs.padded_slots(_padded(inputs.size))
    in_runs = table.shape[1] % RUN == 0 and (np.diff(slots[:read].reshape(-1, RUN)) == 1).all()
    run = RUN if in_runs else 1
    header = [inputs.count, len(blocks), len(encoding.groups), table.shape[1], len(table), run]
    header += [len(slots) - read, game.actions, int(np.float32(bit_value).view(np.int32))]
    sections = [
        np.array(header, "<i4"),
        np.rint(table / unit).astype("<i2"),
        slots[:read:run].astype("<i4"),
        slots[read:].astype("<i4"),
        outputs.padded_slots(_padded(outputs.size)).astype("<i4"),
        *_layer(stem, inputs, units, first),
    ]
    for block, mean in zip(blocks, means, strict=False):
        sections += _layer(block, units, units, mean)
    sections += _layer(layers.heads, units, outputs, means[-1])
    return b"".join(array.tobytes() + bytes(-array.nbytes % LINE) for array in sections)


def _mean_inputs(layers: PatternLayers, encoding: Encoding) -> list[NDArray[np.float64]]:
    """Of each layer. In doubles, like all sums here, so that every machine packs the same bytes."""
    inputs = encoding(_typical_positions(encoding.game.id))
    rows = [] if layers.table is None else [layers.table[inputs.patterns]]
    x = np.hstack(
        [each.reshape(len(each), -1) for each in (*rows, inputs.planes)], dtype=np.float64
    )
    means = [x.mean(axis=0)]
    for depth, (weight, bias) in enumerate(layers.hidden):
        x = np.maximum(0, x @ weight.T + bias) + (x if depth else 0)
        means.append(x.mean(axis=0))
    return means


@functools.cache
def _typical_positions(name: str) -> States:
    return random_positions(get_game(name), TYPICAL_POSITIONS, np.random.default_rng(0))


def _bit_size(stem: Floats, read: int) -> float:
    """The planes are scaled to this, so that their weights and the tables' round equally well."""
    tables, planes = (
        np.sqrt(np.mean(part**2, dtype=np.float64)) + 1e-20 for part in np.hsplit(stem, [read])
    )
    return float(np.clip(planes / tables, 0.1, 10))


def _symmetry_of(layers: PatternLayers, encoding: Encoding, embedding: int) -> _Images:
    """A file does not say whether its weights are tied, so this looks."""
    game, width = encoding.game, len(layers.hidden[0][1])
    shape = game.id, encoding.patterns, embedding, width
    if width % game.symmetries == 0:
        tied = _images(*shape, game.symmetries)
        wiring = [(tied.inputs, tied.units), *[(tied.units, tied.units)] * (len(layers.hidden) - 1)]
        wiring.append((tied.units, tied.outputs))
        if all(map(_is_tied, [*layers.hidden, layers.heads], wiring)):
            return tied
    return _images(*shape, 1)


@functools.lru_cache(16)
def _images(
    name: str, patterns: tuple[str, ...], embedding: int, width: int, count: int
) -> _Images:
    game = get_game(name)
    inputs, units, heads = layer_images(
        Encoding(game, patterns), count, game.planes * game.cells, embedding, width
    )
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
    parts, n, m = inputs.count, _padded(inputs.size), _padded(outputs.size)
    weight, bias = (each[outputs.members[0]].astype(np.float64) for each in layer)
    matrices = np.zeros((parts, m, n))
    by_part = weight.take(inputs.members, axis=1)  # [outputs, parts, inputs]
    matrices[:, : outputs.size, : inputs.size] = (hadamard(parts) @ by_part).swapaxes(0, 1) / parts
    scales = np.abs(matrices).max(axis=2, initial=1e-20) / LARGEST_WEIGHT
    integers = np.rint(matrices / scales[:, :, None]).astype(np.int8)
    # The biases make up for what rounding takes from a mean input, which halves the error. By
    # symmetry, only the first part of that input is not zero.
    summed = np.bincount(inputs.slots % inputs.size, mean, n)
    biases = (matrices[0] - integers[0] * scales[0, :, None]) @ summed
    biases[: outputs.size] += bias
    return [
        np.array([n, m], "<i4"),
        integers.reshape(parts, m, n // 4, 4).swapaxes(1, 2),
        (ZERO * integers.sum(axis=2, dtype=np.int32)).astype("<i4"),
        scales.astype("<f4"),
        biases.astype("<f4"),
    ]


def _padded(size: int) -> int:
    return size + -size % LANES
