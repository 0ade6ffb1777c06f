"""When to pass in a game of Go against a person, or after a dispute about dead stones."""

from collections.abc import Sequence

import numpy as np

from sparring.games import States
from sparring.play.players.player import Actions, Player
from sparring.play.players.wrappers import OPEN, Wrapper


class WithFriendlyPass(Wrapper):
    """For Go against people, who pass with dead stones on the board and then take those off.

    It answers a pass with a pass once the result is plain, and never to have dead stones counted as
    alive. Where only a count without them would give it the game, it captures them first.
    """

    overrules = True

    def __init__(self, inner: Player) -> None:
        super().__init__(inner)
        assert inner.game.scorer
        self._scorer, self._pass = inner.game.scorer, inner.game.scorer.pass_action

    def _own_moves(self, states: States, seed: int) -> Actions:
        return np.where([self._is_done(state) for state in states[:, None]], self._pass, OPEN)

    def _is_done(self, state: States) -> bool:
        return bool(self._scorer.passes(state)) and self._scorer.count(state).accepts_pass

    def _inner_moves(self, states: States, lines: Sequence[Sequence[int]], seed: int) -> Actions:
        game, actions = self.game, self.inner.choose(states, lines, seed)
        for row in np.flatnonzero(actions == self._pass).tolist():
            if self._scorer.passes(state := states[[row]]):
                (other,) = self.inner.choose(game.resumed(state), [lines[row]], seed)
                actions[row] = other if other >= 0 and game.legal(state)[0, other] else self._pass
        return actions


def facing_people(player: Player) -> Player:
    """An outside engine has its own way with dead stones."""
    return WithFriendlyPass(player) if player.game.scorer and not player.is_outside else player
