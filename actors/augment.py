"""Writes each game in several orientations."""

from dataclasses import replace

import numpy as np

from sparring.games import Game
from sparring.replay.batch import GameBatch, transform_policy


def augment(
    game: Game, played: GameBatch, orientations: int, rng: np.random.Generator
) -> GameBatch:
    """Each game under that many different symmetries, drawn at random."""
    games = len(played.length)
    order = rng.permuted(np.tile(np.arange(game.symmetries, dtype=np.uint8), (games, 1)), axis=1)
    symmetry = order[:, :orientations].ravel()
    copies = played.select(np.repeat(np.arange(games), orientations))
    by_row = np.repeat(symmetry, copies.length)
    final_state = game.transform(copies.final_state, symmetry)
    return replace(
        copies,
        state=game.transform(copies.state, by_row),
        policy=transform_policy(game, copies.policy, by_row),
        action=game.action_images[by_row, copies.action].astype(np.int16),
        final_state=final_state,
        margin=game.margin(final_state),  # a symmetry may exchange the players
        symmetry=symmetry,
        copy=np.tile(np.arange(orientations, dtype=np.uint8), games),
    )
