"""Works out which of a game's planes hold its pieces."""

import functools

import numpy as np

from sparring.games.game import Game

POSITIONS = 256


@functools.cache
def piece_planes(game: Game) -> int:
    """How many of the first planes do. Unless the game says, those of 0s and 1s that never overlap.

    If together they cover the board, the last is left out, and a pattern reads it as empty.
    """
    if game.says_pieces:
        return game.pieces
    seen = game.observe(game.random_positions(POSITIONS, np.random.default_rng(0)))
    covered = np.zeros_like(seen[:, 0])
    for count, plane in enumerate(seen.swapaxes(0, 1)):
        covered += plane
        if not np.isin([plane, covered], (0, 1)).all() or covered.all():
            return count
    return game.planes
