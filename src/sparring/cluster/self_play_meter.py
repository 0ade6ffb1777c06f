"""Adds to a launch's progress what the roles report of self-play, over the last few seconds."""

from collections import Counter, deque
from dataclasses import replace

from sparring.actors.base import ActorReport
from sparring.clock import awake
from sparring.cluster.depth import Depth
from sparring.cluster.meter import Meter
from sparring.cluster.roles.actor import Actors
from sparring.cluster.roles.learner import LearnerRole
from sparring.cluster.roles.store import StoreRole
from sparring.run.checkpoints import Counters
from sparring.run.events import Progress
from sparring.run.launching import Launch

RECENT_SECONDS = 20.0
HOLDING_UP = 0.2  # of the time, for a role to count as the bottleneck


class SelfPlayMeter(Meter):
    def __init__(self, launch: Launch, learner: LearnerRole) -> None:
        super().__init__(launch)
        self._learner, self._games_before, self._seconds_before = learner, 0, 0.0
        self._has_actors = bool(launch.config.recipe.actor)
        self._sums: Counter[str] = Counter()
        self._history: deque[tuple[float, Counter[str]]] = deque([(0.0, Counter())])

    def start(self, games_before: int, seconds_before: float) -> None:
        """The limit counts from now, when self-play starts."""
        self._started = awake()
        self._games_before, self._seconds_before = games_before, seconds_before

    @property
    def run_seconds(self) -> float:
        return self._seconds_before + self.seconds

    def played(self, report: ActorReport) -> None:
        self.received(report.games, report.positions)
        broadcasts = self._learner.broadcasts
        # The learner's server has new weights a moment before the coordinator hears of them.
        self._sums["age"] += max(0, broadcasts.version * report.positions - report.version_sum)
        self._sums["server_ms"] += round(1000 * report.server_seconds)
        self._sums["evaluations"] += report.evaluations
        if report.positions:
            steps = self.steps - broadcasts.steps_before(report.version_sum / report.positions)
            self._sums["age_steps"] += round(steps * report.positions)

    def counters(self) -> Counters:
        return Counters(
            step=self._learner.step,
            version=self._learner.broadcasts.version,
            games=self._games_before + self.games,
            positions=self._learner.pacer.positions,
            positions_used=self._learner.pacer.positions_used,
            seconds=self.run_seconds,
        )

    def recent_progress(self, store: StoreRole, actors: Actors, depth: Depth) -> Progress:
        learner, slots = self._learner, actors.slots.values()
        assert learner.broadcasts.at is not None
        outplayed = depth.simulations > depth.base or not learner.pacer.actors_may_play
        self._sums.update(
            looks=1, learner=outplayed or not learner.restored, store=not store.keeping_up
        )
        recent, span = self._recent(actors)
        reports, positions = [slot.last for slot in slots if slot.last], recent["positions"]
        errors = [each.int8_error for each in reports if each.int8_error is not None]
        waiting = (recent["idle_ms"] + recent["server_ms"]) / max(1, recent["actor_ms"])
        owed = learner.pacer.steps_owed * self._has_actors
        samples = recent["steps"] * self._batch_size if self._has_actors else recent["games"]
        return replace(
            self.progress(self.counters(), owed, store.totals.games, store.disk_bytes),
            games_per_second=recent["games"] / span,
            evals_per_second=recent["evaluations"] / span,
            steps_per_second=recent["steps"] / span,
            samples_per_second=samples / span,
            staleness_versions=recent["age"] / positions if positions else None,
            staleness_steps=recent["age_steps"] / positions if positions else None,
            games_in_flight=sum(each.games_in_flight for each in reports),
            int8_error=max(errors, default=None),
            learner_wait_seconds=learner.waited,
            weights_age_seconds=awake() - learner.broadcasts.at,
            actors=len(reports),
            node_games=dict(actors.node_games),
            by_actor=tuple(slot.tally for slot in slots if slot.tally.node),
            simulations=depth.simulations if depth.simulates else None,
            actor_idle_share=min(1.0, waiting),
            served_actors=actors.served,
            is_own_actor=not self._has_actors,
            bottleneck=_bottleneck(recent) if self._has_actors else None,
        )

    def _recent(self, actors: Actors) -> tuple[Counter[str], float]:
        """What the sums have gained lately, and in how many seconds."""
        now, (idle, in_all) = self.seconds, actors.seconds()
        sums = Counter(games=self.games, positions=self.positions, steps=self.steps)
        sums.update(self._sums, idle_ms=round(1000 * idle), actor_ms=round(1000 * in_all))
        while len(self._history) > 1 and now - self._history[1][0] >= RECENT_SECONDS:
            self._history.popleft()
        then, earlier = self._history[0]
        self._history.append((now, sums))
        return sums - earlier, max(now - then, 1e-9)


def _bottleneck(recent: Counter[str]) -> str:
    """A learner is one also when the actors search deeper so as not to wait for it."""
    shares = {
        "store": recent["store"] / recent["looks"],
        "learner": recent["learner"] / recent["looks"],
        "server": recent["server_ms"] / max(1, recent["actor_ms"]),
    }
    return next((role for role, share in shares.items() if share > HOLDING_UP), "actors")
