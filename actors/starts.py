"""Positions to start self-play from, which self-play by itself would seldom reach.

For lost starts, the weights play quick games, with no search, against generated styles. Self-play
then takes up the lost ones from a little before they went wrong, and its search finds out what was
missed. Level starts branch off from self-play's own games, to where the result is open again.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from sparring._core import Starts
from sparring.games import CHANCE, Game, draw_seed, is_decision
from sparring.games.transcripts import positions_after
from sparring.heartbeat import beat
from sparring.play.players.styles import HELD_OUT, MAX_NUMBER, Styles, generate
from sparring.play.search import Evaluate
from sparring.replay.batch import GameBatch, concatenate
from sparring.run.exploration import Exploration

STARTS_AT_ONCE = 48  # enough for the quick games to fill the network's batches
GAMES_FOR_A_START = 4  # quick games, of which few are lost
MOST_FROM_ONE_LOSS = 3
LEAD_UP = 10  # a start is up to so many plies before the weights last thought that they were ahead
BRANCHES = 8  # that are tried for each level start
LONGEST_BRANCH = 2  # random actions
LEVEL_AT_ONCE = 128  # games, which share the cost of finding their positions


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
    sides, openings = (
        rng.integers(game.players, size=count),
        rng.integers(opening_moves + 1, size=count),
    )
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
    if game.is_opposed:
        return QuickGames(np.stack(lines), game.margin(states) * (1 - 2 * sides) < 0, last_hope)
    results = game.results(states)
    lost = results[np.arange(count), sides] < results.max(axis=1)
    return QuickGames(np.stack(lines), lost, last_hope)


def level_lines(
    game: Game, evaluate: Evaluate, played: GameBatch, count: int, rng: np.random.Generator
) -> list[list[int]]:
    """Up to so many lines that leave these games by random moves. Level ones are far likelier."""
    games = rng.integers(len(played.length), size=count)
    firsts = (np.cumsum(played.move_count) - played.move_count)[games]
    # A decided game's last moves have no rows, and are left out.
    ends = firsts + rng.integers((played.opening_moves + played.length)[games])
    trunks = [played.moves[first:end].tolist() for first, end in zip(firsts, ends, strict=True)]
    states = positions_after(game, trunks).repeat(BRANCHES, axis=0)
    lengths = 1 + rng.integers(LONGEST_BRANCH, size=len(states))
    branches = np.zeros((len(states), LONGEST_BRANCH), np.int64)
    for ply in range(LONGEST_BRANCH):
        going = (ply < lengths) & ~game.over(states)
        branches[going, ply] = game.random_moves(states[going], draw_seed(rng))
        states[going] = game.play(states[going], branches[going, ply])
    if not len(rows := np.flatnonzero(is_decision(game, states))):
        return []
    weights = (1 - evaluate(states[rows])[1].astype(np.float64) ** 2) ** 2 + 1e-9
    chosen = rng.choice(rows, min(count, len(rows)), replace=False, p=weights / weights.sum())
    return [trunks[row // BRANCHES] + branches[row, : lengths[row]].tolist() for row in chosen]


class StartSupply:
    """Keeps the native queue of start positions supplied."""

    def __init__(
        self, game: Game, queue: Starts, level_share: float, rng: np.random.Generator
    ) -> None:
        self._game, self._queue, self._level_share, self._rng = game, queue, level_share, rng
        self._exploration = Exploration(0, None)
        self._wanted = float(STARTS_AT_ONCE)
        self._recent: list[GameBatch] = []

    def explore(self, exploration: Exploration) -> None:
        self._exploration = exploration
        self._queue.set_opening_moves(exploration.opening_moves)
        self._queue.set_share(exploration.lost_starts + self._level_share)

    def remember(self, played: GameBatch) -> None:
        """Games for level starts to branch off from."""
        if self._level_share:
            self._recent.append(played)

    def refill(self, evaluate: Evaluate, games_finished: int) -> None:
        self._add_lost(evaluate, games_finished)
        self._add_level(evaluate)

    def _add_level(self, evaluate: Evaluate) -> None:
        if (games := sum(each.games for each in self._recent)) < LEVEL_AT_ONCE:
            return
        played, self._recent = concatenate(self._recent), []
        if self._queue.queued() < games:
            wanted = math.ceil(self._level_share * games)
            for line in level_lines(self._game, evaluate, played, wanted, self._rng):
                self._queue.push(line)

    def _add_lost(self, evaluate: Evaluate, games_finished: int) -> None:
        """Its cost is in proportion to the games, so a player that seldom loses gets fewer."""
        exploration, rng = self._exploration, self._rng
        self._wanted += exploration.lost_starts * games_finished
        if not exploration.lost_starts or self._wanted < STARTS_AT_ONCE:
            return
        wanted, self._wanted = int(self._wanted), 0.0
        if self._queue.queued() > 2 * wanted + self._level_share * LEVEL_AT_ONCE:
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
