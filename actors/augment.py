"""Writes each game in several orientations."""

from dataclasses import replace

import numpy as np

from sparring.games import Game, exchanges_players
from sparring.replay.batch import GameBatch


def augment(
    game: Game, played: GameBatch, orientations: int, rng: np.random.Generator
) -> GameBatch:
    """Each game under that many different symmetries, drawn at random."""
    games = len(played.length)
    order = rng.permuted(np.tile(np.arange(game.symmetries, dtype=np.uint8), (games, 1)), axis=1)
    symmetry = order[:, :orientations].ravel()
    copies = played.select(np.repeat(np.arange(games), orientations))
    by_row = np.repeat(symmetry, copies.length)
    by_entry = np.repeat(by_row, copies.legal_count)
    exchanged = exchanges_players(game)[symmetry]
    sign = np.where(exchanged, -1, 1).astype(np.int8)
    sources = np.argsort(game.cell_images, axis=1)[symmetry, : copies.ownership.shape[1]]
    last = copies.final_state
    return replace(
        copies,
        state=game.transform(copies.state, by_row),
        mover=copies.mover ^ np.repeat(exchanged, copies.length),
        action=game.action_images[by_row, copies.action].astype(np.int16),
        legal=game.action_images[by_entry, copies.legal].astype(np.int16),
        final_state=game.transform(last, symmetry) if last.size else last,
        margin=copies.margin * sign,
        results=np.where(exchanged[:, None], copies.results[:, ::-1], copies.results),
        ownership=np.take_along_axis(copies.ownership, sources, axis=1) * sign[:, None],
        symmetry=symmetry,
        copy=np.tile(np.arange(orientations, dtype=np.uint8), games),
    )
