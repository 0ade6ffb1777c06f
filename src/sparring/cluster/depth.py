"""Spends the actors' spare time on deeper search."""

import math
from collections import deque
from dataclasses import dataclass

from sparring.clock import awake
from sparring.cluster.roles.actor import Actors
from sparring.cluster.roles.learner import LearnerRole
from sparring.config.growth import simulations_at
from sparring.config.schema import Config

MEASURE_SECONDS = 10.0  # at least
STEADY = 0.2  # the most that the games in flight may change by during a measurement
AGREEING = 2  # measurements in a row that must call for a change
# As multiples of the simulations in force. Between these two, nothing changes.
RAISE_ABOVE, LOWER_BELOW = 1.05, 0.88
HEADROOM = 1.03  # so that it is the learner that waits a little, and not a thousand actors


@dataclass(frozen=True)
class _Reading:
    """The roles' running totals."""

    at: float
    steps: int
    learner_waited: float
    games: int
    positions: int
    work: float
    in_flight: int


class Depth:
    """Chooses the simulations at which the actors play as many positions as the learner can use.

    It compares the speeds of the two sides while they work. Their time spent waiting would mislead:
    actors also wait for the store, and for a learner that restarts or is catching up.
    """

    def __init__(self, config: Config, learner: LearnerRole, actors: Actors) -> None:
        self._config, self._learner, self._actors = config, learner, actors
        self._raised = 0
        self._version = learner.version
        self._start: _Reading | None = None
        self._warm_after = 0  # steps taken; a new learner's first are slow
        self._actors_waited = False  # for the learner, since the last measurement or change
        # The simulations at which one actor alone would just feed the learner.
        self._balances: deque[float] = deque(maxlen=AGREEING)

    @property
    def base(self) -> int:
        """The fewest simulations. A linear run has none, and counts as having one."""
        return 1 if self._config.is_classic else simulations_at(self._config, self._learner.step)

    @property
    def most(self) -> int:
        return 1 if self._config.is_classic else max(self.base, self._config.search.max_simulations)

    @property
    def simulations(self) -> int:
        return max(self.base, self._raised)

    @property
    def useful_actors(self) -> int | None:
        """How many would feed the learner at the deepest search. None until that is measured."""
        return math.ceil(self.most / max(self._balances)) if self._balances else None

    def dispatch(self) -> None:
        learner = self._learner
        if not learner.restored or learner.catching_up or learner.pacer.is_young(learner.step):
            self._start, self._warm_after = None, learner.steps_taken
            return
        # From one broadcast to another, so that each measurement has its share of their cost.
        if learner.version != self._version and learner.steps_taken > self._warm_after:
            self._measure()
        self._version = learner.version
        self._actors_waited |= not learner.pacer.actors_may_play
        if len(self._balances) == AGREEING:
            self._choose()

    def _measure(self) -> None:
        learner, actors, start = self._learner, self._actors, self._start
        totals = actors.games, actors.positions, actors.work, actors.games_in_flight
        now = _Reading(awake(), learner.steps_taken, learner.waited, *totals)
        if start is None:
            self._start = now
            return
        # Games that began together end together, so a part of such a wave is no sample.
        wave = max(1, start.in_flight, now.in_flight)
        if now.at - start.at < MEASURE_SECONDS or now.games - start.games < wave:
            return
        self._start = now
        # While games in flight build up or run down, those that end say little about speed.
        if math.isclose(now.in_flight, start.in_flight, rel_tol=STEADY):
            training = now.at - start.at - (now.learner_waited - start.learner_waited)
            used = (now.steps - start.steps) * learner.pacer.positions_per_step
            speed = (now.positions - start.positions) / (now.work - start.work)
            self._balances.append(speed * training / used)
            self._actors_waited = False

    def _choose(self) -> None:
        """Machines that come or go count at once, with no new measurement."""
        count, now = self._actors.count, self.simulations
        low, high = count * min(self._balances), count * max(self._balances)
        if low > RAISE_ABOVE * now and self._actors_waited:
            self._raised, self._actors_waited = min(math.ceil(HEADROOM * low), self.most), False
        elif high < LOWER_BELOW * now or HEADROOM * high < self.base:
            self._raised, self._actors_waited = math.ceil(HEADROOM * high), False
