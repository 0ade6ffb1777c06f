"""The classic learners' model: a value of a position's features, with one hidden layer or none."""

import numpy as np

from sparring.config.schema import MAX_STAGES
from sparring.games import Floats, States
from sparring.games.encoding import Encoding
from sparring.games.tables import Tables

FIRST_SPREAD, FIRST_OUTGOING = 0.05, 0.03  # of the weights into a hidden unit, and out of one
POLICY_SHARPNESS = 8.0  # logits for each unit of value, in a game without dice


class Classic:
    """The features are the game's own, or else the arrangements of its patterns.

    native/models/classic/value.hpp has the order of the weights.
    """

    def __init__(self, encoding: Encoding, stages: int, hidden: int = 0) -> None:
        if not 1 <= stages <= MAX_STAGES:
            raise ValueError(f"stages must be from 1 to {MAX_STAGES}")
        self.encoding, self.stages, self.hidden = encoding, stages, hidden
        self.game = game = encoding.game
        self.groups, self.offsets = encoding.in_each_orientation()
        self.native = game.classic(stages, hidden, self.groups, self.offsets, encoding.table_size)
        self.weights, self.evaluate = self.native.weights, self.native.evaluator()

    @property
    def by_stage(self) -> Floats:
        return self.weights.reshape(self.stages, -1, max(1, self.hidden))

    def randomise(self, rng: np.random.Generator) -> None:
        """Hidden units begin in pairs that cancel, so that the first games are played at random.

        A random value may prize what never ends a game, as hitting does in backgammon.
        """
        if self.game.first_spread:
            self.weights[:] = rng.normal(0, self.game.first_spread, self.weights.shape)
        if self.hidden:
            halves = rng.normal(0, FIRST_SPREAD, self.by_stage[..., ::2].shape)
            self.by_stage[:] = halves.repeat(2, axis=2)
            self.by_stage[:, -1] = np.resize([FIRST_OUTGOING, -FIRST_OUTGOING], self.hidden)

    def informed_by(self, tables: Tables) -> "Classic":
        """A copy, whose searches and learning take the tables' word wherever they have one."""
        copy = Classic(self.encoding, self.stages, self.hidden)
        copy.weights[:] = self.weights
        copy.native.use(tables.native)
        return copy

    def features(self, states: States) -> Floats:
        """[N, stages * features], of a game that has its own."""
        amounts = np.zeros((len(states), self.stages * self.game.feature_count), np.float32)
        for row, state in zip(amounts, states[:, None], strict=True):
            places, values = zip(*self.native.features(state), strict=True)
            np.add.at(row, list(places), values)
        return amounts
