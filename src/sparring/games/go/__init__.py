"""Go as people write it, on a board of any size: `go`, or `go(size=13,komi=6.5)`."""

import math
import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sparring.errors import UsageError
from sparring.games.core import States
from sparring.games.diagrams import Diagram, Square, with_coordinates
from sparring.games.game import Game
from sparring.games.go.features import features
from sparring.games.go.territory import Scorer

if TYPE_CHECKING:
    from sparring.models.graph import Features, Graph

SIZE, SMALLEST, LARGEST = 9, 2, 19
KOMI = 7.5
LONGEST = 4  # moves for each point, as in native/games/go
COLUMNS = "ABCDEFGHJKLMNOPQRST"
BLACK, WHITE = 1, -1
MARKS = {BLACK: "X", WHITE: "O", 0: "."}


@dataclass(frozen=True)
class Setup:
    """A position without its history."""

    stones: tuple[int, ...]  # BLACK, WHITE or 0, row by row from the top
    mover: int = 0
    komi: float = KOMI
    last: int = -1  # the last action, if there was one
    passes: int = 0  # in a row

    def layout(self) -> list[int]:
        return [*self.stones, self.mover, round(2 * self.komi), self.last, self.passes]


class Go(Game):
    good_bot = "rave:sims=1000"
    protocols = ("gtp",)
    usual_depth, style_depth, judging_depth = 1, 1, 0
    classic_uses_rave = has_sizes = True
    scorer: Scorer

    def __init__(self, name: str, size: int = SIZE, komi: float = KOMI) -> None:
        self.size, self.komi = size, komi
        super().__init__(name, Setup((0,) * size**2, komi=komi).layout())
        cells, self.max_length = self.cells, LONGEST * self.cells
        self.usual_plies = self.usual_decisions = cells
        self.scorer = Scorer(self)
        self.action_names = tuple(map(self.point_name, range(cells + 1)))

    @classmethod
    def with_parameters(cls, name: str, parameters: str) -> "Go":
        given = {"size": str(SIZE), "komi": str(KOMI)}
        for part in filter(None, "".join(parameters.split()).split(",")):
            key, _, value = part.partition("=")
            if key not in given:
                raise UsageError(f"go has no parameter {key!r:.30}; write go(size=13,komi=6.5)")
            given[key] = value
        size = read_size(given["size"])
        return cls(name, size, read_komi(given["komi"], size))

    @property
    def id(self) -> str:
        unusual = [f"size={self.size}"] * (self.size != SIZE)
        unusual += [f"komi={self.komi:g}"] * (self.komi != KOMI)
        return f"{self.name}({','.join(unusual)})" if unusual else self.name

    def trace_features(self, graph: "Graph", observation: str, stages: int) -> "Features":
        return features(graph, observation, stages, self.rows)

    def setup(self, state: States) -> Setup:
        *stones, mover, half_komi, last, passes = self.layout(state)
        return Setup(tuple(stones), mover, half_komi / 2, last, passes)

    def without_counts(self, states: States) -> States:
        setups = (replace(self.setup(state), last=-1) for state in states[:, None])
        return self.stored(np.concatenate([self.arranged(each.layout()) for each in setups]))

    def point_name(self, action: int) -> str:
        if action == self.cells:
            return "pass"
        return f"{COLUMNS[action % self.size]}{self.size - action // self.size}"

    def with_black(self, cells: Collection[int | None], komi: float) -> States:
        """The start of a game in which Black has these handicap stones."""
        stones = tuple(BLACK * (i in cells) for i in range(self.cells))
        return self.arranged(Setup(stones, 1, komi).layout())

    def read_komi(self, text: str) -> float:
        return read_komi(text, self.size)

    def chains(self, stones: ArrayLike) -> list[NDArray[np.intp]]:
        """The cells of each of Black's, and then of White's."""
        from scipy import ndimage  # slow to load

        board = np.reshape(stones, (self.size, self.size))
        sides = [ndimage.label(board == side) for side in (BLACK, WHITE)]
        return [np.flatnonzero(labels == i + 1) for labels, count in sides for i in range(count)]

    def diagram(self, state: States) -> Diagram:
        points, last = [], self.size - 1
        for cell, stone in enumerate(self.setup(state).stones):
            y, x = divmod(cell, self.size)
            lines = f"M{-(x > 0) / 2} 0H{(x < last) / 2}M0 {-(y > 0) / 2}V{(y < last) / 2}"
            points.append(Square(self.point_name(cell), x, y, stone, outline=lines))
        return with_coordinates(points, self.size)

    def squares_of(self, state: States, action: int) -> list[str]:
        return [self.point_name(action)]

    def text(self, state: States) -> str:
        rows = self._rows(self.setup(state))
        lines = [f"{self.size - i:2} {' '.join(row)}" for i, row in enumerate(rows)]
        return "\n".join([*lines, f"   {' '.join(COLUMNS[: self.size])}"])

    def _rows(self, setup: Setup) -> list[list[str]]:
        marks = [MARKS[stone] for stone in setup.stones]
        return [marks[first : first + self.size] for first in range(0, self.cells, self.size)]


def read_size(text: str) -> int:
    if not (re.fullmatch(r"[0-9]{1,2}", text) and SMALLEST <= int(text) <= LARGEST):
        raise UsageError(f"a Go board's size is from {SMALLEST} to {LARGEST}, not {text!r:.30}")
    return int(text)


def read_komi(text: str, size: int) -> float:
    try:
        komi = float(text)
    except ValueError:
        komi = math.nan
    if not (abs(komi) <= size * size + KOMI and (2 * komi).is_integer()):
        raise UsageError(
            f"komi is in whole or half points, and no more than the board, not {text!r:.30}"
        )
    return komi
