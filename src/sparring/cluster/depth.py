"""Spends the actors' spare time on deeper search."""

import math

from sparring.cluster.roles.actor import Actors
from sparring.cluster.roles.learner import LearnerRole
from sparring.config.growth import simulations_at
from sparring.config.schema import Config
from sparring.run.sizing import Speeds

HEADROOM = 1.04  # so that it is the learner that waits a little, and not a thousand actors
LOWER_BELOW = 0.94  # of the simulations in force; between this and 1, nothing changes
MARGIN = 1.12  # times the fewest simulations, below which a difference may be noise
YOUNG_MARGIN = 1.5  # a learner is about so much slower in its first steps, with small batches


class Depth:
    """Chooses the simulations at which the actors play as many positions as the learner can use.

    It compares the speeds of the two sides while they work. Their time spent waiting would mislead:
    actors also wait for the store, and for a learner that restarts or is catching up. And it counts
    moves as they are searched, since a deep game ends long after it began.
    """

    def __init__(self, config: Config, learner: LearnerRole, actors: Actors) -> None:
        self._config, self._learner, self._actors = config, learner, actors
        self.simulates, self._raised = config.recipe.simulates, 0

    @property
    def base(self) -> int:
        """The fewest simulations. Self-play with no tree search counts as having one."""
        return simulations_at(self._config, self._learner.step) if self.simulates else 1

    @property
    def most(self) -> int:
        search = self._config.search
        return max(self.base, search.max_simulations * (search.deepen and self.simulates))

    @property
    def simulations(self) -> int:
        return max(self.base, self._raised)

    @property
    def speeds(self) -> Speeds | None:
        speeds = self._actors.speed.per_second, self._learner.speed.per_second
        return Speeds(*speeds) if all(speeds) else None

    @property
    def useful_actors(self) -> int | None:
        """How many would feed the learner at the deepest search. None until that is sure."""
        balance, learner = self._balance(), self._learner
        is_sure = balance and not learner.pacer.is_young(learner.step)
        return math.ceil(self.most / balance) if is_sure else None

    def dispatch(self) -> None:
        """Machines that come or go count at once."""
        balance, now = self._actors.count * self._balance(), self.simulations
        margin = YOUNG_MARGIN if self._learner.pacer.is_young(self._learner.step) else MARGIN
        if balance < margin * self.base:
            balance = 0
        if balance > now or HEADROOM * balance < max(LOWER_BELOW * now, self.base):
            self._raised = min(math.ceil(HEADROOM * balance), self.most)

    def _balance(self) -> float:
        """The simulations at which one actor alone would just feed the learner; 0 if unknown."""
        if (speeds := self.speeds) is None:
            return 0
        publishing = self._learner.broadcasts.seconds / self._config.pacing.publish_steps
        step_seconds = 1 / speeds.steps_per_second + publishing
        return speeds.simulations_per_second * step_seconds / self._config.positions_per_step
