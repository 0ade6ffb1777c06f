"""A model of people, such as `human`, which draws each move from its policy with no search."""

from collections.abc import Sequence

import numpy as np

from sparring.games import Floats, States
from sparring.models.inference.model import Model
from sparring.models.inference.weights import Probe
from sparring.models.skill import Level
from sparring.play.players.player import Actions, Player


class SamplingPlayer(Player):
    def __init__(self, model: Model, level: Level) -> None:
        super().__init__(model.game)
        self._model, self._level = model, level

    def evaluate(self, states: States) -> tuple[Floats, Floats]:
        logits, values = self._model.evaluate(states, self._level.skill)
        return logits / self._level.temperature, values

    def analyse(self, states: States) -> Probe:
        """Its `policy` holds the chances with which it plays each move."""
        return Probe.of(self, states)

    def choose(self, states: States, histories: Sequence[Sequence[int]], seed: int) -> Actions:
        chances = self.analyse(states).policy
        # Of several exponential clocks, each rings first in proportion to its rate.
        waits = np.random.default_rng(seed).standard_exponential(chances.shape)
        return np.asarray((chances / waits).argmax(axis=1), np.int64)
