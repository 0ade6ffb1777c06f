"""Replay segments of formats 1 and 2, which stay on disk as they were written."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from sparring.games import Game, States, get_game, is_decision
from sparring.games.transcripts import positions_along

Arrays = dict[str, NDArray[Any]]
# Format 1 knew only these games, and their policies differ in width.
FIRST_GAMES = {65: "othello", 37: "othello6", 7: "connect4", 49: "hex"}


def current_arrays(arrays: Arrays, format_version: int) -> Arrays:
    if format_version < 2:
        arrays = arrays | _new_in_format_2(arrays)
    if format_version < 3:
        arrays = arrays | {"results": np.outer(arrays["result"], np.array([1, -1], np.float32))}
    return arrays


def _new_in_format_2(arrays: Arrays) -> Arrays:
    """From the rules. Format 1 did not keep a game's opening, so its moves are not known."""
    game, states = get_game(FIRST_GAMES[arrays["policy"].shape[1]]), arrays["state"]
    legal = game.legal(states)
    return {
        "legal_count": legal.sum(axis=1).astype(np.int16),
        "legal": np.nonzero(legal)[1].astype(np.int16),
        "probability": arrays["policy"][legal],
        "mover": game.mover(states),
        "result": np.sign(arrays["margin"]).astype(np.float32),
        "ownership": game.ownership(arrays["final_state"]),
        "move_count": np.zeros(len(arrays["length"]), np.int32),
    }


def played_again(game: Game, arrays: Arrays) -> list[States]:
    """Each game's decisions and its end, in a format 2 segment that has only their observations.

    A game from a set position has no moves, and so gets no states.
    """
    found = []
    lines = np.split(arrays["moves"], np.cumsum(arrays["move_count"])[:-1])
    for moves, opening in zip(lines, arrays["opening_moves"], strict=True):
        met = positions_along(game, moves.tolist())[opening:] if len(moves) else game.start(0)
        found.append(game.stored(met[is_decision(game, met) | game.over(met)]))
    return found
