"""Gives any player a perfect endgame."""

from collections.abc import Sequence

import numpy as np

from sparring.games import States, empty_cells
from sparring.players.player import Actions, Player


class WithSolver(Player):
    def __init__(self, player: Player, empties: int) -> None:
        """The solver moves when this many cells or fewer are empty."""
        super().__init__(player.game)
        self._player = player
        self._empties = empties

    def choose(self, states: States, histories: Sequence[Sequence[int]], seed: int) -> Actions:
        late = empty_cells(self.game, states) <= self._empties
        actions = np.zeros(len(states), np.int64)
        actions[late] = self.game.solve(states[late])[:, 0]
        if early := np.flatnonzero(~late).tolist():
            actions[early] = self._player.choose(states[early], [histories[i] for i in early], seed)
        return actions
