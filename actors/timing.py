"""How fast one core plays, with its own network or with none."""

import sys
import time
from dataclasses import dataclass

import numpy as np

from sparring.actors.actor import Actor
from sparring.actors.inference import Inference
from sparring.config.schema import Config
from sparring.games import States, get_game
from sparring.models.inference.weights import Answer, Weights

WARM_UP_SHARE = 0.3  # games start together, and take a while to spread over all their stages
ANSWERS = 4  # batches' worth, so that a game does not get the same one every time
VALUE_SPREAD = 0.3


@dataclass(frozen=True)
class Pace:
    """In a second."""

    leaves: float
    moves: float


class NoNetwork:
    """Does all that an actor does for a server, and answers at once, at random."""

    waited = 0.0

    def __init__(self, config: Config) -> None:
        self._game, self._rng = get_game(config.game), np.random.default_rng(0)
        self._rows = 0
        self._logits = np.zeros((0, self._game.actions), np.float32)

    def pool_sizes(self, games: int) -> tuple[int, int]:
        return games, 0

    def submit(self, slot: int, states: States) -> None:
        self._rows = len(self._game.observations(states))
        if len(self._logits) < 2 * self._rows:
            shape = ANSWERS * self._rows, self._game.actions
            self._logits = self._rng.standard_normal(shape, np.float32)
            values = self._rng.standard_normal((shape[0], *self._game.value_shape), np.float32)
            self._values = np.tanh(VALUE_SPREAD * values)

    def wait(self, slot: int) -> Answer:
        first = int(self._rng.random() * (len(self._logits) - self._rows))
        return self._logits[first : first + self._rows], self._values[first : first + self._rows], 0


def self_play_pace(config: Config, source: Weights | Inference, seconds: float) -> Pace:
    actor = Actor(config, source, np.random.SeedSequence(0))
    actor.play(WARM_UP_SHARE * seconds, sys.maxsize)
    started = time.perf_counter()
    report, _ = actor.play(seconds, sys.maxsize)
    spent = time.perf_counter() - started
    # In a slow game no move may have ended yet.
    moves = max(report.moves, report.evaluations / (config.search.simulations + 1))
    return Pace(report.evaluations / spent, moves / spent)
