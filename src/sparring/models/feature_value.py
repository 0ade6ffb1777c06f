"""A bundled game's classic evaluator: a value of its features, with one hidden layer or none."""

import numpy as np

from sparring.config.schema import MAX_STAGES
from sparring.games import Floats, States
from sparring.games.encoding import Encoding
from sparring.games.plugin.bundled import BundledGame
from sparring.games.tables import Tables

FIRST_SPREAD, FIRST_OUTGOING = 0.05, 0.03  # of the weights into a hidden unit, and out of one


class FeatureValue:
    """As a Linear. native/models/classic/feature_value.hpp has the order of the weights."""

    def __init__(self, game: BundledGame, stages: int, hidden: int) -> None:
        if not 1 <= stages <= MAX_STAGES:
            raise ValueError(f"stages must be from 1 to {MAX_STAGES}")
        self.game, self.stages, self.hidden = game, stages, hidden
        self.encoding = Encoding(game, ())
        self.native = game.native.Value(game.native, stages, hidden)
        self.weights = self.native.weights

    @property
    def by_stage(self) -> Floats:
        return self.weights.reshape(self.stages, -1, max(1, self.hidden))

    def randomise(self, rng: np.random.Generator) -> None:
        """Hidden units that began alike would stay alike."""
        if self.game.first_spread:
            self.weights[:] = rng.normal(0, self.game.first_spread, self.weights.shape)
        if self.hidden:
            self.by_stage[:] = rng.normal(0, FIRST_SPREAD, self.by_stage.shape)
            self.by_stage[:, -1] = np.resize([FIRST_OUTGOING, -FIRST_OUTGOING], self.hidden)

    def informed_by(self, tables: Tables) -> "FeatureValue":
        """A copy, whose searches and learning take the tables' word wherever they have one."""
        copy = FeatureValue(self.game, self.stages, self.hidden)
        copy.weights[:] = self.weights
        copy.native.use(tables.native)
        return copy

    def evaluate(self, states: States) -> tuple[Floats, Floats]:
        return self.native.answers(states)
