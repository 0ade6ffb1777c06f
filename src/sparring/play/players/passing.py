"""When to pass in a game of Go against a person, or after a dispute about dead stones."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from sparring.games import States
from sparring.play.players.player import Actions, Player
from sparring.play.players.wrappers import Wrapper


class WithFriendlyPass(Wrapper):
    """For Go against people, who pass with dead stones on the board and then take those off.

    It answers a pass with a pass once the result is plain, and never to have dead stones counted as
    alive. Where only a count without them would give it the game, it captures them first.
    """

    def __init__(self, inner: Player) -> None:
        super().__init__(inner)
        assert inner.game.scorer
        self._scorer, self._pass = inner.game.scorer, inner.game.scorer.pass_action

    def _own_moves(self, states: States, seed: int) -> tuple[NDArray[np.bool_], Actions]:
        done = np.array([self._is_done(state) for state in states[:, None]])
        return done, np.full(done.sum(), self._pass)

    def _is_done(self, state: States) -> bool:
        return bool(self._scorer.passes(state)) and self._scorer.count(state).accepts_pass

    def choose(self, states: States, histories: Sequence[Sequence[int]], seed: int) -> Actions:
        game, (done, own) = self.game, self._own_moves(states, seed)
        actions = self._with_the_rest(done, own, states, histories, seed)
        for row in np.flatnonzero(~done & (actions == self._pass)).tolist():
            if self._scorer.passes(state := states[[row]]):
                (other,) = self.inner.choose(game.resumed(state), [histories[row]], seed)
                actions[row] = other if other >= 0 and game.legal(state)[0, other] else self._pass
        return actions


class Disputing(Wrapper):
    """Plays on after a dispute, and captures the stones that it calls dead before it passes."""

    def _own_moves(self, states: States, seed: int) -> tuple[NDArray[np.bool_], Actions]:
        return np.zeros(len(states), bool), np.zeros(0, np.int64)

    def choose(self, states: States, histories: Sequence[Sequence[int]], seed: int) -> Actions:
        self.inner.set_dispute(True)
        try:
            return facing_people(self.inner).choose(states, histories, seed)
        finally:
            self.inner.set_dispute(False)


def facing_people(player: Player) -> Player:
    """An outside engine has its own way with dead stones."""
    return WithFriendlyPass(player) if player.game.scorer and not player.is_outside else player
