"""How a game's players refer to its turns."""

import numpy as np

from sparring.games import CHANCE, Game
from sparring.games.transcripts import Line


def label(game: Game, line: Line, ply: int) -> str | None:
    """Of the turn that begins there: "15." for the first player, and "15..." for the other."""
    if (first := game.first_move_number(line.states[:1])) is None:
        return None
    movers = game.mover(line.states[: ply + 1])
    rounds = np.count_nonzero(np.diff(movers[movers != CHANCE].astype(int)) < 0)
    return f"{first + rounds}{'...' if movers[-1] else '.'}"


def dice(game: Game, line: Line, ply: int) -> str | None:
    """The roll for the turn that begins there."""
    if not (game.rolls_every_turn and ply):
        return None
    return game.turn_name(line.states[[ply - 1]], line.moves[ply - 1 : ply])
