"""Counts a Go position as people do, who first take the dead stones off the board.

This is the one scorer of matches, records and the page. native/games/go/counting.hpp finds the dead.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from sparring.games.core import Floats, States
from sparring.games.go import Go


@dataclass(frozen=True)
class Count:
    dead: list[list[int]]  # the cells of each dead chain
    owners: NDArray[np.int8]  # [cells], without those: +1 Black's, -1 White's, or 0
    expected: Floats  # [cells], the mean owner if the game went on
    is_settled: bool  # whether the count says what playing on would
    accepts_pass: bool  # whether the mover has nothing left to gain, after the other's pass
    komi: float

    @property
    def dead_stones(self) -> frozenset[int]:
        return frozenset(cell for chain in self.dead for cell in chain)

    @property
    def lead(self) -> float:
        """Black's."""
        return int(self.owners.sum()) - self.komi

    @property
    def margin(self) -> int:
        return int(math.copysign(math.ceil(abs(self.lead)), self.lead))


def count(game: Go, state: States) -> Count:
    dead, owners, *rest = game.count(state)
    return Count(dead, owners.astype(np.int8), *rest, game.setup(state).komi)


def cleared(game: Go, state: States, dead: Iterable[int]) -> States:
    """The game ended here without these stones, so that the rules give its result."""
    setup = game.setup(state)
    stones = np.array(setup.stones)
    stones[list(dead)] = 0
    return game.arranged(replace(setup, stones=tuple(stones.tolist()), passes=2).layout())


def scored(game: Go, state: States, recorded: int | None = None) -> States:
    """A finished game without its dead stones. A `recorded` margin stands, whatever they are."""
    if recorded is not None and recorded == game.margin(state)[0]:
        return state  # its players left none
    state = cleared(game, state, count(game, state).dead_stones)
    if recorded is None:
        return state
    setup, area = game.setup(state), int(game.ownership(state).sum())
    return game.arranged(replace(setup, komi=area - lead_of(recorded, setup.komi)).layout())


def lead_of(margin: int, komi: float) -> float:
    """With the half point back that a margin rounds away from zero."""
    return margin - int(np.sign(margin)) * (komi % 1)
