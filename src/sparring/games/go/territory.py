"""Counts a Go position as people do, who first take the dead stones off the board.

This is the one scorer of matches, records and the page. Playouts decide which stones are dead, so
the count does not depend on who is playing.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from sparring.games.core import Floats, States
from sparring.games.go import Go, Setup

PLAYOUTS = 600
# A chain's health is from 1, if it lives in every playout, to -1.
SAFE, CLEARLY_HEALTHIER = 0.7, 0.1
PLAIN, MOST_IN_DOUBT = 0.5, 0.15  # a point's expected owner; the share of points that fall short


@dataclass(frozen=True)
class Count:
    dead: list[list[int]]  # the cells of each dead chain
    owners: NDArray[np.int8]  # [cells], without those: +1 Black's, -1 White's, or 0
    expected: Floats  # [cells], the mean owner if the game went on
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

    @property
    def expected_lead(self) -> float:
        return float(self.expected.sum()) - self.komi

    @property
    def is_settled(self) -> bool:
        """Whether the count says what playing on would."""
        agrees = np.where(self.owners, self.owners * self.expected > PLAIN, False)
        return bool(np.mean(~agrees) <= MOST_IN_DOUBT)


def count(game: Go, state: States) -> Count:
    """It depends on the stones and the komi alone."""
    setup, dead = game.setup(state), []
    stones = np.array(setup.stones)
    expected = game.territory(_with(game, stones), PLAYOUTS)
    health = stones * expected
    for chain in sorted(game.chains(stones), key=lambda chain: health[chain].mean()):
        own = health[chain].mean()
        if own < 0 or (own < SAFE and _is_stranded(game, stones, health, chain)):
            dead.append(chain.tolist())
            stones[chain] = 0
    return Count(dead, game.ownership(_with(game, stones))[0], expected, setup.komi)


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


def _with(game: Go, stones: NDArray[np.int64]) -> States:
    return game.arranged(Setup(tuple(stones.tolist())).layout())


def _is_stranded(
    game: Go, stones: NDArray[np.int64], health: Floats, chain: NDArray[np.intp]
) -> bool:
    """Whether it has no eye, inside a wall of healthier stones. Playouts defend a territory so
    badly that such a stone often lives in them, and people take it off all the same.
    """
    colour = stones[chain[0]]
    inside = next(each for each in game.regions(stones != -colour) if chain[0] in each)
    owners = game.ownership(_with(game, stones))[0]
    if np.any((owners[inside] == colour) & (stones[inside] == 0)):
        return False
    walls = health[[each for each in game.beside(inside) if stones[each] == -colour]]
    return bool(len(walls) and walls.mean() > health[chain].mean() + CLEARLY_HEALTHIER)
