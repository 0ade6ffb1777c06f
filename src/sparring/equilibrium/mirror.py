"""Magnetic mirror descent (Sokota et al. 2023) with exact gradients, on a table of the slots."""

import numpy as np

from sparring.equilibrium.sequences import Sequences
from sparring.equilibrium.tree import Strategy

STEP = 0.5  # in logits, for each standard deviation of the results that an action gains
MOST_LOGIT = 50
LEAST_CHANCE = 1e-9  # so that every information set is reached


class MirrorDescent:
    """Each step leads towards the equilibrium of the game in which leaving the magnet has a cost.

    It is optimistic, which means that it expects the values to change as they last did. That lets
    the magnet be weak.
    """

    def __init__(self, game: Sequences, start: Strategy) -> None:
        self._game, self.strategy = game, game.normalised(start + LEAST_CHANCE)
        tree = game.tree
        odds = tree.luck * game.plan(self.strategy)[tree.last_slots].prod(axis=1)
        spread = np.sqrt(odds @ (tree.payoffs - odds @ tree.payoffs) ** 2).max()
        self._unit = float(max(spread, 1e-9))
        self.values, self.reach = game.action_values(self.strategy)
        self._before = self.values

    def step(self, magnet: Strategy, pull: float, barrier: float) -> None:
        """`barrier` pays each action for the logarithm of its chance, so that none dies out."""
        game, logits, lift = self._game, np.log(self.strategy), barrier / self.strategy
        gains = (2 * self.values - self._before) / self._unit
        gains += pull * (np.log(magnet + LEAST_CHANCE) - logits) + lift
        gains -= game.means(self.strategy, gains)
        logits += STEP * gains / (1 + STEP * lift)  # implicit, or a rare action would overshoot
        chances = game.normalised(np.exp(np.minimum(logits, MOST_LOGIT)))
        self.strategy, self._before = game.normalised(chances + LEAST_CHANCE), self.values
        self.values, self.reach = game.action_values(self.strategy)
