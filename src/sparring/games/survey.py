"""What a few random games show of a game. They are the same games on every machine."""

import hashlib
import random
import time
import timeit
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from sparring.errors import GameError
from sparring.games.core import CHANCE, Floats, States

if TYPE_CHECKING:
    from sparring.games.game import Game

# A game's id comes from these games, so changing how they are played would orphan every run.
GAMES_AT_ONCE, ROUNDS, ENOUGH_PLIES = 4, 16, 2000
SMALL_OBSERVATION = 1024  # numbers


@dataclass(frozen=True)
class Survey:
    digest: str
    decisions: int  # in a game, on average
    plies: int  # the same with the dice
    branching: float  # legal actions at a decision
    largest: Floats  # [planes, rows, columns]: the size of each number, or 1 if it stays smaller
    observations: Floats | None  # [N, planes, rows, columns], all of them if they are small


@dataclass(frozen=True)
class Pace:
    """In seconds, on this machine."""

    action: float  # to play one
    observation: float
    simulation: float  # of UCT, with its random game


def measure_pace(game: "Game") -> Pace:
    states, seconds = game.random_positions(64, np.random.default_rng(0)), []
    actions = game.random_moves(states, 0)
    for work in (
        lambda: game.play(states, actions),
        lambda: game.observe(states),
        lambda: game.bot_moves(states[:8], 0, "uct", 8),
    ):
        seconds.append(
            min(timeit.repeat(work, timer=time.thread_time, repeat=2, number=1)) / len(states)
        )
    return Pace(*seconds)


def survey(game: "Game") -> Survey:
    digest, largest = hashlib.sha256(), np.ones((game.planes, game.rows, game.columns), np.float32)
    rng = random.Random(0)
    kept: list[States] = []
    games = decisions = plies = choices = 0
    while games < GAMES_AT_ONCE * ROUNDS and plies < ENOUGH_PLIES:
        states, games = game.start(GAMES_AT_ONCE), games + GAMES_AT_ONCE
        while len(states := states[~game.over(states)]):
            deciding = states[game.mover(states) != CHANCE]
            seen = game.observe(deciding).astype(np.float16)
            actions, chances = _draw(game, states, rng)
            largest = np.maximum(largest, np.abs(seen).max(axis=0, initial=0))
            kept += [seen] * (largest.size <= SMALL_OBSERVATION)
            decisions, plies = decisions + len(deciding), plies + len(states)
            choices += len(game.options(deciding)[1])
            states = game.play(states, actions)
            results = (game.result if game.is_duel else game.results)(states).astype(np.float16)
            for part in (seen, chances, actions, game.mover(states), results):
                digest.update((part + 0).tobytes())  # adding 0 makes -0.0 the same as 0.0
    if choices == decisions:
        where = game.source.path if game.source else game.name
        raise GameError(f"{where}: in {games} random games no player ever had a choice of moves")
    observations = np.concatenate(kept).astype(np.float32) if kept else None
    lengths = max(1, round(decisions / games)), max(1, round(plies / games))
    return Survey(digest.hexdigest(), *lengths, choices / decisions, largest, observations)


def _draw(game: "Game", states: States, rng: random.Random) -> tuple[States, States]:
    """A move in each, and its probability. The order in which the game lists them has no say."""
    actions, chances = [], []
    for state, mover in zip(states[:, None], game.mover(states), strict=True):
        options = game.options(state)[1]
        weights = game.chances(state) if mover == CHANCE else np.ones(len(options))
        order = np.argsort(options)
        sums = np.cumsum(weights[order], dtype=float)
        drawn = order[np.searchsorted(sums, rng.random() * sums[-1])]
        actions.append(options[drawn])
        chances.append(weights[drawn])
    return np.array(actions, np.int64), np.array(chances, np.float16)
