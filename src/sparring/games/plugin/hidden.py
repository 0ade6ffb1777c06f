"""Looks for hidden information: an action that the next observation does not show, and that
changes the result. A search works on states, so it would see what the players cannot.
"""

import time
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from sparring.errors import GameError
from sparring.games.core import CHANCE, States, draw_seed
from sparring.games.interface import is_decision
from sparring.games.plugin.game import PluginGame
from sparring.games.plugin.prospects import prospects

MOST_SIBLINGS = 64  # of one position's actions, that are compared
STEPS_TO_A_TURN = 8  # how far the dice and the rest of a turn are followed
PAIRS = 2  # that are played out from one position

_HIDDEN = (
    "the game may hide information: the moves {} and {} lead to the same observation, and yet to "
    "different results. A search sees the whole state, so it would cheat. If the players really "
    "cannot tell them apart, add `{}`. If they can, show the difference in observe(), or add `{}`"
)


def look_for_hidden_actions(game: PluginGame, plies: int, deadline: float) -> None:
    seeker, state = _Seeker(game), game.start(1)
    while seeker.plies < plies and time.monotonic() < deadline:
        seeker.compare_actions(state)
        state = game.play(state, game.random_moves(state, draw_seed(seeker.rng)))
        state = game.start(1) if game.over(state)[0] else state


class _Seeker:
    def __init__(self, game: PluginGame) -> None:
        self._game, self.rng, self.plies = game, np.random.default_rng(0), 0

    def compare_actions(self, state: States) -> None:
        game, actor = self._game, int(self._game.mover(state)[0])
        actions = self.rng.permutation(game.options(state)[1])[:MOST_SIBLINGS]
        children = self._play(state.repeat(len(actions), 0), actions)
        for _, pair in zip(range(PAIRS), self._lookalikes(children, actor), strict=False):
            ends = self._play_out(pair, actor)
            scores = game.margin(ends) if game.is_opposed else game.returns(ends)
            if np.any(scores[0] != scores[1]) and not game.capped(ends).any():
                raise self._fault(ends, len(game.history(state)))

    def _lookalikes(self, states: States, actor: int) -> Iterator[States]:
        """Pairs with one observation, from here until the player after `actor` has looked."""
        game = self._game
        for _ in range(STEPS_TO_A_TURN):
            deciding, groups = states[is_decision(game, states)], defaultdict(list)
            looks = zip(game.mover(deciding).tolist(), game.observe(deciding) + 0, strict=True)
            for row, (mover, seen) in enumerate(looks):
                groups[mover, seen.tobytes()].append(row)
            yield from (deciding[rows[:2]] for rows in groups.values() if len(rows) > 1)
            states = states[~game.over(states) & np.isin(game.mover(states), (actor, CHANCE))]
            if len(states) < 2:
                return
            states = self._play(states, self._alike(states))

    def _play_out(self, pair: States, actor: int) -> States:
        """The actor knows what it did, and so may number its later moves differently in the two."""
        game = self._game
        while (going := ~game.over(pair)).any():
            actions = self._alike(pair[going])
            if actor != CHANCE and going.all() and (game.mover(pair) == actor).all():
                actions[1] = self._counterpart(pair, actions)
            pair[going] = self._play(pair[going], actions)
        return pair

    def _counterpart(self, pair: States, actions: np.ndarray) -> int:
        """The action in the second that looks like the first's action."""
        wanted, found = prospects(self._game, self._play(pair, actions), [1, 1])
        if wanted != found:
            options = self._game.options(pair[1:])[1]
            children = self._play(pair[1:].repeat(len(options), 0), options)
            if wanted in (looks := prospects(self._game, children, [1] * len(options))):
                return int(options[looks.index(wanted)])
        return int(actions[1])

    def _alike(self, states: States) -> np.ndarray:
        """A random action or roll in each, and the same one as far as they allow."""
        rows, actions = self._game.options(states)
        known, places = np.unique(actions, return_inverse=True)
        order = np.lexsort((self.rng.random(len(known))[places], rows))
        return actions[order[np.searchsorted(rows, np.arange(len(states)))]]

    def _play(self, states: States, actions: np.ndarray) -> States:
        self.plies += len(states)
        return self._game.play(states, actions)

    def _fault(self, ends: States, ply: int) -> GameError:
        game = self._game
        lines = [game.history(end) for end in ends[:, None]]
        moves = (game.shown(line[: ply + 1])[-1] for line in lines)
        settings = (game.setting("hidden", value) for value in (True, False))
        return game.fault(f": {_HIDDEN.format(*moves, *settings)}", *lines)
