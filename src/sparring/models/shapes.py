"""Checks that a model's tensors are those that its spec calls for."""

import math

import numpy as np

from sparring.games.encoding import Encoding
from sparring.models.architectures import trace
from sparring.models.sparse import tensor_shapes
from sparring.models.spec import NamedTensors, Spec

Shape = tuple[int, ...]


def check_shapes(spec: Spec, encoding: Encoding, tensors: NamedTensors) -> None:
    """Raises a ValueError that names the tensor."""
    game, shapes = encoding.game, _Shapes(spec, encoding, tensors)
    if spec.is_sparse:
        spec.network.architecture.check(game)
        for name, shape in tensor_shapes(game, spec.network.width).items():
            shapes._take(name, *shape)
    else:
        trace(shapes, (game.planes, game.rows, game.columns), spec, encoding)
    for name in sorted(tensors.keys() - shapes.used):
        raise ValueError(f"the spec has no place for its tensor {name[:60]}")


class _Shapes:
    def __init__(self, spec: Spec, encoding: Encoding, tensors: NamedTensors) -> None:
        self._spec, self._encoding, self._tensors = spec, encoding, tensors
        self.has = tensors.__contains__
        self.used: set[str] = set()

    def _take(self, name: str, *wanted: int | None, kind: str = "f") -> Shape:
        if not self.has(name) or self._tensors[name].dtype.kind != kind:
            raise ValueError(f"it lacks the tensor {name}")
        shape: Shape = self._tensors[name].shape
        expected = tuple(n or found for n, found in zip(wanted, (*shape, 1, 1), strict=False))
        if shape != expected or len(shape) != len(wanted) or 0 in shape:
            raise ValueError(f"{name} has the shape {list(shape)}, and not {list(expected)}")
        if not np.isfinite(self._tensors[name]).all():
            raise ValueError(f"{name} has NaN or infinity")
        self.used.add(name)
        return shape

    def _layer(self, name: str, *wanted: int | None) -> int:
        size = self._take(f"{name}.weight", *wanted)[0]
        if name != "incidence":
            self._take(f"{name}.bias", size)
        if self._spec.levels and name != "ramps":
            self._take(f"{name}.slope", size)
        return size

    def rows(self, name: str) -> int:
        return self._take(name, None, self._encoding.game.actions, kind="i")[0]

    def scaled(self, x: Shape, name: str) -> Shape:
        return self._take(name, *x)

    def conv(self, x: Shape, name: str, size: int | None, side: int) -> Shape:
        return self._layer(name, size, x[0], side, side), *x[1:]

    def dense(self, x: Shape, name: str, size: int | None = None) -> Shape:
        return (self._layer(name, size, math.prod(x)),)

    ramps = dense

    def look_up(self, planes: Shape, name: str, size: int) -> Shape:
        self._take(name, self._encoding.table_size, size)
        return (len(self._encoding.groups) * size,)

    def pick(self, x: Shape, name: str, row: int) -> Shape:
        if not 0 <= (places := self._tensors[name][row]).min() <= places.max() < x[0]:
            raise ValueError(f"{name} points outside the cells' outputs")
        return (len(places),)

    def add(self, x: Shape, y: Shape) -> Shape:
        if x[0] != y[0]:
            raise ValueError(f"it adds layers of {x[0]} and {y[0]} units")
        return x

    def join(self, *parts: Shape) -> Shape:
        return (sum(map(math.prod, parts)),)

    flatten = join

    def relu(self, x: Shape) -> Shape:
        return x

    def pool(self, x: Shape) -> Shape:
        return 2 * x[0], 1, 1
