"""Counts a Go position as people do, who first take the dead stones off the board.

Playouts decide which are dead, so the count does not depend on who is playing.
"""

import math
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from sparring.games.interface import Floats, States

if TYPE_CHECKING:
    from sparring.games.go import Go

PLAYOUTS = 600
DEAD = 0.3  # a chain's expected owner, for the other side: it is lost in 65% of the playouts
PLAIN, MOST_IN_DOUBT = 0.5, 0.15  # a point's expected owner; the share of points that fall short


@dataclass(frozen=True)
class Count:
    dead: list[list[int]]  # the cells of each dead chain
    owners: NDArray[np.int8]  # [cells], without those: +1 Black's, -1 White's, or 0
    expected: Floats  # [cells], the mean owner if the game went on
    komi: float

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


def count(game: "Go", state: States) -> Count:
    setup, expected = game.setup(state), game.native.territory(state, PLAYOUTS)
    stones = np.array(setup.stones)
    chains = [chain for colour in (1, -1) for chain in game.chains(stones, colour)]
    dead = [chain.tolist() for chain in chains if np.mean(stones[chain] * expected[chain]) < -DEAD]
    for chain in dead:
        stones[chain] = 0
    cleared = game.arranged(replace(setup, stones=tuple(stones.tolist())).layout())
    return Count(dead, game.ownership(cleared)[0], expected, setup.komi)
