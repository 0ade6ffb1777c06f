"""A player that draws each move from its policy: a model of people, or a mixed strategy."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from sparring.games import Floats, States
from sparring.models.inference.model import Model
from sparring.models.inference.weights import Probe
from sparring.models.skill import Level
from sparring.play.players.player import Actions, Player


class SamplingPlayer(Player):
    def __init__(self, model: Model, level: Level | None = None) -> None:
        """Only a model of people has a `level`."""
        super().__init__(model.game)
        self.model, self._level, self.table = model, level, model.table

    def evaluate(self, states: States) -> tuple[Floats, Floats]:
        return self.model.evaluate(states, self._level.skill if self._level else None)

    def analyse(self, state: States) -> tuple[float, Floats]:
        """The value, and the policy [actions]: with a level, what it expects of such a person."""
        found = Probe.of(self, state)
        return float(found.value[0]), found.policy[0]

    def chances(self, states: States) -> Floats:
        """With which it plays each move."""
        if self.table:
            return self.table.chances(states)
        logits = np.where(self._considered(states), self.evaluate(states)[0], -np.inf)
        temperature = self._level.temperature if self._level else 1
        if self.game.players == 1:  # alone, it has nobody to keep guessing
            best = np.arange(self.game.actions) == logits.argmax(axis=1)[:, None]
            return np.asarray(best, np.float32)
        weights = np.exp((logits - logits.max(axis=1, keepdims=True)) / temperature)
        return np.asarray(weights / weights.sum(axis=1, keepdims=True))

    def _considered(self, states: States) -> NDArray[np.bool_]:
        """Not those that the rules show to lose in a few moves, unless all do.

        People see a wipe-out coming, but their games hold too few for a policy to learn that.
        """
        game, safe = self.game, (legal := self.game.legal(states)).copy()
        if not game.is_duel:
            return legal
        rows, actions = np.nonzero(legal)
        after = game.play(states[rows], actions)
        is_theirs = game.mover(after) != game.mover(states)[rows]
        safe[rows, actions] = ~(is_theirs & game.wins_by_force(after))
        return np.where(safe.any(axis=1, keepdims=True), safe, legal)

    def choose(self, states: States, histories: Sequence[Sequence[int]], seed: int) -> Actions:
        chances = self.chances(states)
        # Of several exponential clocks, each rings first in proportion to its rate.
        waits = np.random.default_rng(seed).standard_exponential(chances.shape)
        return np.asarray((chances / waits).argmax(axis=1), np.int64)
