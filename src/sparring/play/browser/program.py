"""Flattens a model's ONNX graph into the steps that native/wasm/network.hpp runs.

ONNX Runtime's own WebAssembly build would do too, but it is larger than all the rest of a site, and
pip cannot bring it.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import onnx
from numpy.typing import ArrayLike, NDArray
from onnx import helper, numpy_helper

from sparring._core import MAX_PATTERN_CELLS
from sparring.errors import UsageError
from sparring.games.encoding import Encoding

LOOK_UP, CONVOLVE, CLIP, ADD, MEAN, MAXIMUM, TANH = range(7)
BLOCK = 32

Array = NDArray[Any]


@dataclass(frozen=True)
class Tensor:
    place: int
    channels: int
    cells: int = 1

    @property
    def size(self) -> int:
        return self.channels * self.cells


def in_integers(packed: bytes, encoding: Encoding) -> bytes:
    """For the integer kernel, which needs no steps, but only room for the outputs."""
    program = _Program(len(encoding.groups))
    outputs = [program.new(size) for size in (0, encoding.game.actions, 1)]
    return _file(program, outputs, encoding, packed)


def flatten(model: bytes, encoding: Encoding) -> bytes:
    """An int8 model runs in floats: its activations keep their range, and are not rounded."""
    graph, game = onnx.load_from_string(model).graph, encoding.game
    program = _Program(len(encoding.groups))
    values: dict[str, Any] = {each.name: numpy_helper.to_array(each) for each in graph.initializer}
    values |= {"planes": program.new(game.planes, game.cells), "patterns": None}
    needed = {"policy", "value"}
    for node in reversed(graph.node):
        if node.output[0] in needed:
            needed.update(node.input)
    for node in (node for node in graph.node if node.output[0] in needed):
        attributes = {each.name: helper.get_attribute_value(each) for each in node.attribute}
        try:
            operation = program.operations[node.op_type]
            values[node.output[0]] = operation(*(values[n] for n in node.input), **attributes)
        except (KeyError, TypeError, AttributeError, ValueError):
            raise UsageError(f"the browser cannot run this model's {node.op_type} layer") from None
    return _file(program, [values[name] for name in ("planes", "policy", "value")], encoding)


def _file(
    program: "_Program", ends: list[Tensor], encoding: Encoding, packed: bytes = b""
) -> bytes:
    groups = [
        [offset, len(cells), *cells] + [0] * (MAX_PATTERN_CELLS - len(cells))
        for offset, cells in zip(encoding.offsets, encoding.groups, strict=True)
    ]
    header = [len(groups), len(program.steps), *(end.place for end in ends), len(packed)]
    words = np.concatenate([header, *groups, *program.steps]).astype("<i4")
    return words.tobytes() + np.concatenate(program.floats).astype("<f4").tobytes() + packed


class _Program:
    def __init__(self, groups: int) -> None:
        self.steps: list[list[int]] = []
        self.floats: list[Array] = []
        self._groups = groups
        self.operations: dict[str, Callable[..., Any]] = {
            "Identity": lambda x: x,
            "Cast": lambda x, to: x,
            "Flatten": lambda x: Tensor(x.place, x.size),
            "Relu": lambda x: self._clip(x, 0, np.inf),
            "Tanh": lambda x: self._step(TANH, self.new(x.channels, x.cells), x),
            "GlobalAveragePool": lambda x: self._step(MEAN, self.new(x.channels), x),
            "MaxPool": lambda x, kernel_shape: self._step(MAXIMUM, self.new(x.channels), x),
            "Gemm": lambda x, w, b, transB: self._convolve(x, w[:, :, None, None], b),
            "MatMul": lambda x, w: self._convolve(x, w.T[:, :, None, None]),
            "Conv": self._convolve,
            "Gather": self._look_up,
            "Concat": self._concatenate,
            "Add": self._add,
            "QuantizeLinear": self._quantise,
        }

    def new(self, channels: int, cells: int = 1) -> Tensor:
        return Tensor(self._keep(np.zeros(channels * cells)), channels, cells)

    def _keep(self, values: ArrayLike) -> int:
        self.floats.append(np.ravel(values))
        return sum(map(len, self.floats[:-1]))

    def _step(
        self, kind: int, out: Tensor, x: Tensor, other: int = 0, count: int = 0, size: int = 0
    ) -> Tensor:
        self.steps.append([kind, out.place, x.place, other, x.channels, x.cells, count, size])
        return out

    def _clip(self, x: Tensor, low: float, high: float, out: Tensor | None = None) -> Tensor:
        return self._step(CLIP, out or self.new(x.channels, x.cells), x, self._keep([low, high]))

    def _quantise(self, x: Tensor, scale: Array, zero: Array) -> Tensor:
        low, high = (
            float(scale) * (end - int(zero))
            for end in (np.iinfo(zero.dtype).min, np.iinfo(zero.dtype).max)
        )
        return self._clip(x, low, high)

    def _look_up(self, table: Array, _: None) -> Tensor:
        out, width = self.new(self._groups * table.shape[1]), table.shape[1]
        return self._step(LOOK_UP, out, Tensor(self._keep(table), 0), 0, self._groups, width)

    def _concatenate(self, *parts: Tensor, axis: int) -> Tensor:
        out = self.new(sum(part.channels for part in parts), parts[0].cells)
        place = out.place
        for part in parts:
            self._clip(part, -np.inf, np.inf, Tensor(place, part.channels, part.cells))
            place += part.size
        return out

    def _add(self, x: Tensor, y: Tensor) -> Tensor:
        return self._step(ADD, self.new(x.channels, x.cells), x, y.place, x.size // y.size)

    def _convolve(
        self, x: Tensor, weight: Array, bias: Array | None = None, pads: Any = 0
    ) -> Tensor:
        count = len(weight)
        rows = np.column_stack(
            [np.zeros(count) if bias is None else bias, weight.reshape(count, -1)]
        )
        blocks = np.pad(rows, [(0, -count % BLOCK), (0, 0)]).reshape(-1, BLOCK, rows.shape[1])
        place = self._keep(blocks.transpose(0, 2, 1))
        return self._step(CONVOLVE, self.new(count, x.cells), x, place, count, weight.shape[-1])
