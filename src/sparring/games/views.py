"""What one player may know of a game so far: its own observations and actions."""

import numpy as np

from sparring.games.core import States
from sparring.games.game import Game
from sparring.games.transcripts import Moves, positions_along

# A player's observation at each of its earlier turns, with the action that it then took.
Recall = tuple[tuple[bytes, int], ...]


def sight(game: Game, state: States, player: int | None = None) -> bytes:
    """An observation, in a form that can be compared."""
    return bytes((game.observe(state, player) + 0).tobytes())  # adding 0 makes -0.0 the same as 0.0


def recall(game: Game, history: Moves, player: int) -> Recall:
    """Of a game from the usual start."""
    before = positions_along(game, history)[:-1]
    own = np.flatnonzero(game.mover(before) == player).tolist()
    return tuple((sight(game, before[[ply]]), history[ply]) for ply in own)
