"""Looks for the mistakes that only a game with hidden information can have."""

import time

import numpy as np

from sparring.errors import GameError
from sparring.games.core import States, draw_seed
from sparring.games.interface import is_decision
from sparring.games.plugin.game import PluginGame
from sparring.games.views import sight

GAMES_AT_ONCE = 32
SAMPLES = 2  # of each position
FEWEST_TO_JUDGE = 50  # positions with something hidden, none of whose samples changed it

_UNDECIDED = (
    "the observation does not decide the legal moves: player {} sees the same in these two "
    "positions, and has other moves in each. Its moves would tell it what is hidden, and the "
    "network could not know them. Show the difference in observe(), or allow the same moves"
)
_CHANGED = (
    "resample() changed {} for player {}. It must change only what that player cannot see, so that "
    "the player cannot tell the new state from the old"
)
_UNCHANGED = (
    "resample() never changes what the other players see, although player {} cannot tell these two "
    "positions apart and they can. A search would then know the true state. Deal what is hidden "
    "afresh, with the `random` that it is given"
)


def look_for_leaks(game: PluginGame, plies: int, deadline: float) -> None:
    """Raises the first as a GameError."""
    rng, seeker = np.random.default_rng(0), _Seeker(game)
    while plies > 0 and time.monotonic() < deadline:
        states = game.start(GAMES_AT_ONCE)
        while len(states := states[~game.over(states)]) and time.monotonic() < deadline:
            for state in states[is_decision(game, states), None]:
                seeker.examine(state, draw_seed(rng))
            states = game.play(states, game.random_moves(states, draw_seed(rng)))
            plies -= len(states)
    seeker.finish()


class _Seeker:
    def __init__(self, game: PluginGame) -> None:
        self._game = game
        self._met: dict[int, States] = {}  # by the hash of the mover and its observation
        self._secrets: list[tuple[States, States]] = []  # that look alike only to their mover
        self._has_changed = False  # whether any sample has looked otherwise to another player

    def examine(self, state: States, seed: int) -> None:
        game, mover = self._game, int(self._game.mover(state)[0])
        seen, legal = sight(game, state), game.legal(state)
        other = self._met.setdefault(hash((mover, seen)), state)
        if (game.legal(other) != legal).any():
            raise self._fault(_UNDECIDED.format(mover), state, other)
        if "resample" not in game.about.methods:
            return
        everyones = self._everyones(state)
        if self._everyones(other) != everyones:
            self._secrets.append((state, other))
        for sample in game.possible(state, SAMPLES, seed)[:, None]:
            if game.over(sample)[0] or game.mover(sample)[0] != mover:
                raise self._fault(_CHANGED.format("whose turn it is", mover), state)
            if sight(game, sample) != seen:
                raise self._fault(_CHANGED.format("the observation", mover), state)
            if (game.legal(sample) != legal).any():
                raise self._fault(_CHANGED.format("the legal moves", mover), state)
            self._has_changed |= self._everyones(sample) != everyones

    def finish(self) -> None:
        if len(self._secrets) >= FEWEST_TO_JUDGE and not self._has_changed:
            pair = self._secrets[0]
            raise self._fault(_UNCHANGED.format(self._game.mover(pair[0])[0]), *pair)

    def _everyones(self, state: States) -> list[bytes]:
        game = self._game
        return [sight(game, state, each) for each in range(game.players * game.observes_any)]

    def _fault(self, problem: str, *states: States) -> GameError:
        return self._game.fault(f": {problem}", *map(self._game.history, states))
