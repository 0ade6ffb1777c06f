"""Positions to start self-play from, which self-play by itself would never reach.

The weights play quick games, with no search, against generated styles. Self-play then takes up
the lost ones from a little before they went wrong, and its search finds out what was missed.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from sparring._core import Starts
from sparring.games import CHANCE, Game, draw_seed
from sparring.heartbeat import beat
from sparring.play.players.styles import HELD_OUT, MAX_NUMBER, Styles, generate
from sparring.play.search import Evaluate
from sparring.run.exploration import Exploration

STARTS_AT_ONCE = 48  # enough for the quick games to fill the network's batches
GAMES_FOR_A_START = 4  # quick games, of which few are lost
MOST_FROM_ONE_LOSS = 3
LEAD_UP = 10  # a start is up to so many plies before the weights last thought that they were ahead


@dataclass(frozen=True)
class QuickGames:
    actions: NDArray[np.int64]  # [plies, N]; those after a game's end mean nothing
    lost: NDArray[np.bool_]  # [N], by the weights
    last_hope: NDArray[np.int64]  # [N], the last ply at which they expected to win; -1 if none


def play_quickly(
    game: Game, evaluate: Evaluate, styles: Styles, opening_moves: int, rng: np.random.Generator
) -> QuickGames:
    """One game against each style, in which the weights play their policy's first choice."""
    count = len(styles)
    states = game.start(count)
    lines: list[NDArray[np.int64]] = []
    sides, openings = rng.integers(2, size=count), rng.integers(opening_moves + 1, size=count)
    last_hope = np.full(count, -1)
    while (going := ~game.over(states)).any():
        ply, movers = len(lines), game.mover(states)
        lines.append(actions := np.zeros(count, np.int64))
        opening = going & ((ply < openings) | (movers == CHANCE))
        own = going & ~opening & (movers == sides)
        other = going & ~opening & ~own
        actions[opening] = game.random_moves(states[opening], draw_seed(rng))
        actions[other] = styles[other].moves(game, states[other], draw_seed(rng))
        if own.any():
            logits, values = evaluate(states[own])
            actions[own] = np.where(game.legal(states[own]), logits, -np.inf).argmax(axis=1)
            last_hope[np.flatnonzero(own)[values > 0]] = ply
        states[going] = game.play(states[going], actions[going])
        beat()
    return QuickGames(np.stack(lines), game.margin(states) * (1 - 2 * sides) < 0, last_hope)


class LostStarts:
    """Keeps the native queue of start positions supplied."""

    def __init__(self, game: Game, queue: Starts, rng: np.random.Generator) -> None:
        self._game, self._queue, self._rng = game, queue, rng
        self._exploration = Exploration(0, None)
        self._wanted = float(STARTS_AT_ONCE)

    def explore(self, exploration: Exploration) -> None:
        self._exploration = exploration
        self._queue.set_opening_moves(exploration.opening_moves)
        self._queue.set_share(exploration.lost_starts)

    def refill(self, evaluate: Evaluate, games_finished: int) -> None:
        """Its cost is in proportion to the games, so a player that seldom loses gets fewer."""
        exploration, rng = self._exploration, self._rng
        self._wanted += exploration.lost_starts * games_finished
        if not exploration.lost_starts or self._wanted < STARTS_AT_ONCE:
            return
        wanted, self._wanted = int(self._wanted), 0.0
        if self._queue.queued() > 2 * wanted:
            return
        numbers = rng.integers(HELD_OUT, MAX_NUMBER, GAMES_FOR_A_START * wanted)
        if exploration.styles:
            numbers[::2] = rng.choice(exploration.styles, len(numbers[::2]))
        styles = generate(self._game, numbers.tolist())
        played = play_quickly(self._game, evaluate, styles, exploration.opening_moves, rng)
        lost = np.flatnonzero(played.lost & (played.last_hope >= 0))
        lost = rng.permutation(np.repeat(lost, MOST_FROM_ONE_LOSS))[:wanted]
        plies = np.maximum(0, played.last_hope[lost] - rng.integers(LEAD_UP, size=len(lost)))
        for column, ply in zip(lost.tolist(), plies.tolist(), strict=True):
            self._queue.push(played.actions[:ply, column].tolist())
