"""What one player may know of a game so far: its own observations and actions."""

import numpy as np

from sparring.games.core import States
from sparring.games.game import Game
from sparring.games.transcripts import Moves, positions_along

# A player's observation at each of its earlier turns, with the action that it then took.
Recall = tuple[tuple[bytes, int], ...]


def sights(game: Game, states: States, player: int | None = None) -> list[bytes]:
    """Observations, in a form that can be compared. Adding 0 makes -0.0 the same as 0.0."""
    return [seen.tobytes() for seen in game.observe(states, player) + 0]


def sight(game: Game, state: States, player: int | None = None) -> bytes:
    return sights(game, state, player)[0]


def recall(game: Game, history: Moves, player: int) -> Recall:
    """Of a game from the usual start."""
    before = positions_along(game, history)[:-1]
    own = np.flatnonzero(game.mover(before) == player).tolist()
    return tuple((sight(game, before[[ply]]), history[ply]) for ply in own)
