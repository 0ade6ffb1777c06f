"""Counts a Go position as people do, who first take the dead stones off the board.

This is the one scorer of matches, records and the page. native/games/go/counting.hpp decides which
stones are dead.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from sparring.games.core import Floats, States

if TYPE_CHECKING:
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


class Scorer:
    def __init__(self, game: "Go") -> None:
        self._game, self.pass_action, self.komi = game, game.cells, game.komi

    def passes(self, state: States) -> int:
        """That have just been played in a row."""
        return self._game.setup(state).passes

    def komi_in(self, state: States) -> float:
        return self._game.setup(state).komi

    def count(self, state: States) -> Count:
        """It depends on the stones and the komi alone."""
        dead, owners, expected, is_settled, accepts_pass = self._game.count(state)
        komi = self.komi_in(state)
        return Count(dead, owners.astype(np.int8), expected, is_settled, accepts_pass, komi)

    def scored(self, state: States, recorded: int | None = None) -> States:
        """A finished game without its dead stones. A `recorded` margin stands in any case."""
        game = self._game
        if recorded is not None and recorded == game.margin(state)[0]:
            return state  # its players left none
        state = self._cleared(state, self.count(state).dead_stones)
        if recorded is None:
            return state
        setup = game.setup(state)
        komi = int(game.ownership(state).sum()) - self.lead_of(recorded, setup.komi)
        return game.arranged(replace(setup, komi=komi).layout())

    def agreed_margin(
        self, state: States, claims: Sequence[frozenset[int] | None], is_final: bool
    ) -> int | None:
        """Black's, without the stones that both players call dead. None if play has to go on.

        The scorer speaks for a player with no claim of its own. Such a player passed by the board
        as it stands, so it objects to losing by a count that is still in doubt.
        """
        game, setup, counted = self._game, self._game.setup(state), self.count(state)
        stones = frozenset(np.flatnonzero(setup.stones).tolist())
        black, white = (counted.dead_stones if each is None else each & stones for each in claims)
        margin = int(game.margin(self._cleared(state, black & white))[0])
        if is_final or setup.passes < 2:  # without passes, it has reached the limit on its length
            return margin
        is_overturned = np.sign(margin) != np.sign(game.margin(state)[0])
        objects = None in claims and is_overturned and not counted.is_settled
        return None if black != white or objects else margin

    def lead_of(self, margin: int, komi: float) -> float:
        """With the half point back that a margin rounds away from zero."""
        return margin - int(np.sign(margin)) * (komi % 1)

    def _cleared(self, state: States, dead: Iterable[int]) -> States:
        """The game ended here without these stones, so that the rules give its result."""
        setup = self._game.setup(state)
        stones = np.array(setup.stones)
        stones[list(dead)] = 0
        return self._game.arranged(replace(setup, stones=tuple(stones.tolist()), passes=2).layout())
