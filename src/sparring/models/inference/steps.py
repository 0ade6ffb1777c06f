"""Flattens a ResNet into the steps that native/models/resnet/steps.hpp describes."""

from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, NoReturn

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sparring.models.architectures import trace
from sparring.models.file import ModelFile
from sparring.models.inference.layout import LANES, LARGEST_WEIGHT, joined, padded, rounded

RESNET = b"conv"  # how a packed one starts
READ, CONVOLVE, DENSE, POOL, PICK, SPREAD = range(6)
NOWHERE = -1
MOST_FLOAT_WEIGHTS = 2**16  # in a dense layer; more would crowd the convolutions out of the cache
ARRAYS = {"weights": "i1", "offsets": "<i4", "scales": "<f4", "biases": "<f4"}


@dataclass(frozen=True)
class Tensor:
    """A view of a step's results."""

    step: int  # 0 is the observation
    places: NDArray[np.intp]  # of its numbers among them, [channels, rows, columns]


@dataclass
class Step:
    kind: int
    source: int
    board: tuple[int, ...]  # rows and columns
    inputs: int
    outputs: int
    arrays: dict[str, ArrayLike] = field(default_factory=dict)
    side: int = 0
    skip: int | None = None
    relu: bool = False

    @property
    def size(self) -> int:
        return self.outputs * (1 if self.kind == POOL else self.board[0] * self.board[1])


def pack_resnet(model: ModelFile) -> bytes:
    game, program = model.game, _Program(model)
    policy, value, ownership, _ = trace(program, program.planes, model.spec, model.encoding)
    heads = [program.in_order(head).step for head in (policy, value, ownership) if head]
    steps, (places, floats) = program.steps, _allot(program.steps, heads)
    room = max((each.board[0] + 2) * (each.board[1] + 2) * padded(each.inputs) for each in steps)
    header = [game.planes * game.cells, game.actions, game.values]
    header += [len(steps) - 1, max(heads[:2]), floats, room]
    header += [*(places[head] for head in heads), NOWHERE][:3]
    sections = [np.array([*np.frombuffer(RESNET, "<i4"), *header], "<i4")]
    for step, place in zip(steps[1:], places[1:], strict=True):
        skip = NOWHERE if step.skip is None else places[step.skip]
        wiring = [step.kind, places[step.source], skip, place, *step.board, step.inputs]
        wiring += [step.outputs, step.side, program.is_signed(step.source), step.relu]
        arrays = [np.asarray(step.arrays.get(name, ()), kind) for name, kind in ARRAYS.items()]
        sections += [np.array(wiring, "<i4"), np.array([x.size for x in arrays], "<i4"), *arrays]
    return joined(sections)


def _allot(steps: list[Step], kept: list[int]) -> tuple[list[int], int]:
    """Each step's place among the floats, and their count. Reusing places keeps them in cache."""
    last_read = {read: i for i, step in enumerate(steps) for read in (step.source, step.skip)}
    places: list[int] = []
    holders: dict[int, int] = {}  # the latest step at each place
    end = 0
    for i, step in enumerate(steps):
        free = (
            place
            for place, held in holders.items()
            if steps[held].size == step.size and last_read.get(held, held) < i and held not in kept
        )
        places.append(place := next(free, end))
        holders[place], end = i, max(end, place + step.size)
    return places, end


class _Program:
    """The `Layers` of models/architectures.py. A sum or a ReLU joins the step that it follows."""

    def __init__(self, model: ModelFile) -> None:
        game, self._tensors = model.game, model.tensors
        board, numbers = (game.rows, game.columns), game.planes * game.cells
        self.steps = [Step(READ, 0, (1, 1), numbers, padded(numbers))]  # the game takes this one
        read = Step(READ, 0, board, game.planes, padded(game.planes), {"scales": np.ones(numbers)})
        self.planes = self._add(read, game.planes)

    def has(self, name: str) -> bool:
        return name in self._tensors

    def rows(self, name: str) -> int:
        return len(self._tensors[name])

    def scaled(self, x: Tensor, name: str) -> Tensor:
        self.steps[x.step].arrays["scales"] = self._tensors[name]
        return x

    def relu(self, x: Tensor) -> Tensor:
        self.steps[x.step].relu = True
        return x

    def flatten(self, x: Tensor) -> Tensor:
        return replace(x, places=x.places.reshape(-1, 1, 1))

    def add(self, x: Tensor, y: Tensor) -> Tensor:
        if x.places.size > y.places.size:
            channels, *board = x.places.shape
            y = self._add(Step(SPREAD, y.step, (*board,), channels, padded(channels)), channels)
        earlier, later = (x, y) if x.step < y.step else (y, x)
        self.steps[later.step].skip = earlier.step
        return later

    def pool(self, x: Tensor) -> Tensor:
        channels, *board = x.places.shape
        self.steps.append(Step(POOL, x.step, (*board,), channels, 2 * padded(channels)))
        means = np.arange(channels).reshape(-1, 1, 1)
        return Tensor(len(self.steps) - 1, np.concatenate([means, padded(channels) + means]))

    def pick(self, x: Tensor, name: str, row: int) -> Tensor:
        return self._picked(x, x.places.ravel()[self._tensors[name][row]])

    def dense(self, x: Tensor, name: str, size: int | None) -> Tensor:
        x, weight = self.in_order(x), self._tensors[f"{name}.weight"]
        if weight.size > MOST_FLOAT_WEIGHTS and not self.is_signed(x.step):
            return self._convolved(x, name, 1)
        blocks = _whole_blocks(weight).reshape(-1, LANES, len(x.places)).swapaxes(1, 2)
        arrays: dict[str, ArrayLike] = {"scales": blocks, "biases": self._biases(name)}
        step = Step(DENSE, x.step, (1, 1), len(x.places), padded(len(weight)), arrays)
        return self._add(step, len(weight))

    def conv(self, x: Tensor, name: str, size: int | None, side: int) -> Tensor:
        is_flat = side == 1 and x.places[0].size == 1
        return self.dense(x, name, size) if is_flat else self._convolved(x, name, side)

    def look_up(self, *_: object) -> NoReturn:
        raise TypeError("a ResNet has no such layer")

    ramps = join = look_up

    def in_order(self, x: Tensor) -> Tensor:
        """Flat, with its numbers side by side."""
        places = x.places.ravel()
        is_ready = np.array_equal(places, np.arange(len(places)))
        return self.flatten(x) if is_ready else self._picked(x, places)

    def is_signed(self, number: int) -> bool:
        """Whether that step's results may be negative."""
        step = self.steps[number]
        only_selects = step.kind in (POOL, PICK) and step.skip is None
        return not step.relu and (not only_selects or self.is_signed(step.source))

    def _picked(self, x: Tensor, places: NDArray[np.intp]) -> Tensor:
        step = Step(PICK, x.step, (1, 1), 0, padded(len(places)))
        step.arrays["offsets"] = _whole_blocks(places)
        return self._add(step, len(places))

    def _convolved(self, x: Tensor, name: str, side: int) -> Tensor:
        (channels, *board), count = x.places.shape, self.rows(f"{name}.weight")
        weight = self._tensors[f"{name}.weight"].reshape(count, channels, -1)
        by_tap = np.zeros((padded(count), side * side, padded(channels, 4)), np.float32)
        by_tap[:count, :, :channels] = weight.swapaxes(1, 2)
        rows = by_tap.reshape(len(by_tap), -1)
        integers, offsets, scales = rounded(rows, partial(_keeping_sums, taps=side * side))
        blocks = integers.reshape(len(by_tap) // LANES, LANES, -1, 4).swapaxes(1, 2)
        parts: list[NDArray[Any]] = [blocks, offsets, scales, self._biases(name)]
        arrays = dict(zip(ARRAYS, parts, strict=True))
        step = Step(CONVOLVE, x.step, (*board,), channels, len(by_tap), {**arrays}, side)
        return self._add(step, count)

    def _biases(self, name: str) -> NDArray[Any]:
        zeros = np.zeros(self.rows(f"{name}.weight"))
        return _whole_blocks(self._tensors.get(f"{name}.bias", zeros))

    def _add(self, step: Step, channels: int) -> Tensor:
        self.steps.append(step)
        places = np.arange(step.size).reshape(*step.board, -1).transpose(2, 0, 1)
        return Tensor(len(self.steps) - 1, places[:channels])


def _keeping_sums(rows: NDArray[Any], taps: int) -> NDArray[Any]:
    """Rounds so that each input's taps keep their sum. Neighbouring cells are much alike, so their
    errors then cancel, which halves the value's error.
    """
    exact = rows.reshape(len(rows), taps, -1).astype(np.float64)
    nearest = np.rint(exact)
    missing = np.rint((exact - nearest).sum(axis=1, keepdims=True))
    way = np.sign(missing)
    ranks = ((nearest - exact) * way).argsort(axis=1, kind="stable").argsort(axis=1)
    moved: NDArray[Any] = nearest + way * (ranks < np.abs(missing))
    return moved.clip(-LARGEST_WEIGHT, LARGEST_WEIGHT).reshape(rows.shape)


def _whole_blocks(rows: NDArray[Any]) -> NDArray[Any]:
    return np.concatenate([rows, np.zeros((-len(rows) % LANES, *rows.shape[1:]), rows.dtype)])
