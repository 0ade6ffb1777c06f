"""Plays two players against each other, many games at a time."""

from collections.abc import Sequence

import numpy as np

from sparring.games import draw_seed
from sparring.players.player import Player
from sparring.run.arena import Games
from sparring.transcripts import Moves, format_moves, positions_after


def play_pairs(a: Player, b: Player, openings: Sequence[Moves], rng: np.random.Generator) -> Games:
    """Each opening twice, with A on either side. Forced moves are played without asking."""
    game = a.game
    histories = [list(opening) for opening in openings for _ in range(2)]
    side_of_a = np.tile([0, 1], len(openings))
    states = positions_after(game, histories)
    while (legal := game.legal(states)).any():
        choices = legal.sum(axis=1)
        actions = legal.argmax(axis=1)
        a_moves = game.mover(states) == side_of_a
        for player, to_move in ((a, a_moves), (b, ~a_moves)):
            if len(rows := np.flatnonzero(to_move & (choices > 1))):
                lines = [histories[row] for row in rows]
                actions[rows] = player.choose(states[rows], lines, draw_seed(rng))
        rows = np.flatnonzero(choices)
        states[rows] = game.play(states[rows], actions[rows])
        for row, action in zip(rows.tolist(), actions[rows].tolist(), strict=True):
            histories[row].append(action)
    margins = game.margin(states) * (1 - 2 * side_of_a)
    return Games(tuple(format_moves(game, line) for line in histories), tuple(margins.tolist()))
