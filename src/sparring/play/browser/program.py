"""Flattens a ResNet into the steps that native/wasm/network.hpp runs.

ONNX Runtime's own WebAssembly build would do too, but it is larger than all the rest of a site, and
pip cannot bring it.
"""

from dataclasses import dataclass
from typing import NoReturn

import numpy as np
from numpy.typing import ArrayLike

from sparring.models.architectures import trace
from sparring.models.inference.model import Model

CONVOLVE, RELU, SCALE, ADD, POOL, PICK = range(6)
BLOCK = 32


@dataclass(frozen=True)
class Tensor:
    place: int
    channels: int
    cells: int = 1

    @property
    def size(self) -> int:
        return self.channels * self.cells


def flatten(model: Model) -> bytes:
    program = _Program(model)
    planes = program.new(model.game.planes, model.game.cells)
    policy, value, ownership, _ = trace(program, planes, model.spec, model.encoding)
    ends = [end.place if end else 0 for end in (planes, policy, value, ownership)]
    words = np.concatenate([[len(program.steps)], ends, *program.steps]).astype("<i4")
    return words.tobytes() + np.concatenate(program.floats).astype("<f4").tobytes()


class _Program:
    """The `Layers` of models/architectures.py."""

    def __init__(self, model: Model) -> None:
        self.steps: list[list[int]] = []
        self.floats: list[np.ndarray] = []
        self._tensors = model.tensors

    def has(self, name: str) -> bool:
        return name in self._tensors

    def rows(self, name: str) -> int:
        return len(self._tensors[name])

    def scaled(self, x: Tensor, name: str) -> Tensor:
        return self._step(SCALE, self.new(x.channels, x.cells), x, self._keep(self._tensors[name]))

    def relu(self, x: Tensor) -> Tensor:
        return self._step(RELU, self.new(x.channels, x.cells), x)

    def flatten(self, x: Tensor) -> Tensor:
        return Tensor(x.place, x.size)

    def add(self, x: Tensor, y: Tensor) -> Tensor:
        return self._step(ADD, self.new(x.channels, x.cells), x, y.place, x.size // y.size)

    def pool(self, x: Tensor) -> Tensor:
        return self._step(POOL, self.new(2 * x.channels), x)

    def pick(self, x: Tensor, name: str, row: int) -> Tensor:
        places = self._tensors[name][row]
        return self._step(PICK, self.new(len(places)), x, self._keep(places), len(places))

    def dense(self, x: Tensor, name: str, size: int | None) -> Tensor:
        return self.conv(self.flatten(x), name, size, 1)

    def conv(self, x: Tensor, name: str, size: int | None, side: int) -> Tensor:
        count = self.rows(f"{name}.weight")
        by_tap = self._tensors[f"{name}.weight"].reshape(count, x.channels, -1).swapaxes(1, 2)
        bias = self._tensors.get(f"{name}.bias", np.zeros(count))
        rows = np.column_stack([bias, by_tap.reshape(count, -1)])
        blocks = np.pad(rows, [(0, -count % BLOCK), (0, 0)]).reshape(-1, BLOCK, rows.shape[1])
        place = self._keep(blocks.swapaxes(1, 2))
        return self._step(CONVOLVE, self.new(count, x.cells), x, place, count, side)

    def look_up(self, *_: object) -> NoReturn:
        raise TypeError("a pattern network runs in the integer kernel")

    ramps = join = look_up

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
