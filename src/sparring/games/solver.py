"""Which positions a game's solve() takes on: those with few empty cells."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from sparring.games.core import States

if TYPE_CHECKING:
    from sparring._core import Game


@dataclass(frozen=True)
class Solver:
    game: Game
    most_empties: int  # that it takes on
    quick_empties: int  # up to which it answers in a moment

    def empties(self, states: States) -> NDArray[np.int64]:
        return np.asarray((self.game.owners(states) == 0).sum(axis=1))
