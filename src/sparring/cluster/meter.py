"""Turns the roles' reports into Progress events, and knows when the limit is reached."""

import math
from collections import Counter, deque

from sparring.actors.base import ActorReport
from sparring.clock import awake
from sparring.cluster.depth import Depth
from sparring.cluster.roles.actor import Actors
from sparring.cluster.roles.learner import LearnerRole
from sparring.cluster.roles.server import Servers
from sparring.cluster.roles.store import StoreRole
from sparring.config.schema import Config, LimitConfig
from sparring.learner.reports import LearnerReport
from sparring.run.checkpoints import Counters
from sparring.run.events import Progress

RECENT_SECONDS = 20.0
HOLDING_UP = 0.2  # of the time, for a role to count as the bottleneck


class Meter:
    def __init__(self, config: Config, limit: LimitConfig) -> None:
        self._limit = limit
        self._batch_size = config.learner.batch_size
        self.start(0, 0)
        self._sums: Counter[str] = Counter()
        self._history: deque[tuple[float, Counter[str]]] = deque([(0.0, Counter())])
        self._learner = LearnerReport(0, {})

    def start(self, games_before: int, seconds_before: float) -> None:
        """The limit counts from now, when self-play starts."""
        self._started = awake()
        self._games_before, self._seconds_before = games_before, seconds_before

    @property
    def run_seconds(self) -> float:
        return self._seconds_before + self.seconds

    @property
    def seconds(self) -> float:
        return awake() - self._started

    @property
    def games(self) -> int:
        return self._sums["games"]

    @property
    def games_wanted(self) -> float:
        return (self._limit.games or math.inf) - self.games

    @property
    def out_of_time(self) -> bool:
        return self.seconds >= 60 * (self._limit.minutes or math.inf)

    def played(self, report: ActorReport, learner: LearnerRole) -> None:
        # The learner's server has new weights a moment before the coordinator hears of them.
        age = max(0, learner.broadcasts.version * report.positions - report.version_sum)
        self._sums["server_ms"] += round(1000 * report.server_seconds)
        if report.positions:
            version = report.version_sum / report.positions
            steps = learner.steps_taken - learner.broadcasts.steps_before(version)
            self._sums["age_steps"] += round(steps * report.positions)
        self._sums.update(
            games=report.games, positions=report.positions, evaluations=report.evaluations, age=age
        )

    def trained(self, report: LearnerReport) -> None:
        self._learner = report
        self._sums.update(steps=report.steps)

    def counters(self, learner: LearnerRole) -> Counters:
        return Counters(
            step=learner.step,
            version=learner.broadcasts.version,
            games=self._games_before + self.games,
            positions=learner.pacer.positions,
            positions_used=learner.pacer.positions_used,
            seconds=self.run_seconds,
        )

    @property
    def steps_taken(self) -> int:
        return self._sums["steps"]

    def progress(
        self,
        learner: LearnerRole,
        store: StoreRole,
        actors: Actors,
        servers: Servers,
        depth: Depth,
        evaluator_share: float,
    ) -> Progress:
        assert learner.broadcasts.at is not None
        now, counters, slots = self.seconds, self.counters(learner), actors.slots.values()
        reports = [slot.last for slot in slots if slot.last]
        idle, in_all = actors.seconds()
        self._sums["idle_ms"], self._sums["actor_ms"] = round(1000 * idle), round(1000 * in_all)
        outplayed = depth.simulations > depth.base or not learner.pacer.actors_may_play
        self._sums.update(
            looks=1, learner=outplayed or not learner.restored, store=not store.keeping_up
        )
        while len(self._history) > 1 and now - self._history[1][0] >= RECENT_SECONDS:
            self._history.popleft()
        then, earlier = self._history[0]
        recent, span = self._sums - earlier, max(now - then, 1e-9)
        self._history.append((now, self._sums.copy()))

        shares = [now / 60 / self._limit.minutes] if self._limit.minutes else []
        shares += [self.games / self._limit.games] if self._limit.games else []
        done = min(1.0, max(shares)) if shares else None
        errors = [each.int8_error for each in reports if each.int8_error is not None]
        samples, positions = self._sums["steps"] * self._batch_size, self._sums["positions"]
        return Progress(
            seconds=counters.seconds,
            games=counters.games,
            positions=counters.positions,
            step=counters.step,
            weights_version=counters.version,
            games_per_second=recent["games"] / span,
            evals_per_second=recent["evaluations"] / span,
            steps_per_second=recent["steps"] / span,
            losses=self._learner.losses,
            held_out_losses=self._learner.held_out_losses,
            sample_reuse=samples / positions if positions else None,
            staleness_versions=recent["age"] / recent["positions"] if recent["positions"] else None,
            learner_lag_steps=learner.pacer.steps_owed,
            window_positions=self._learner.window,
            games_in_flight=actors.games_in_flight,
            int8_error=max(errors, default=None),
            evaluator_share=evaluator_share,
            done=done,
            seconds_left=now * (1 - done) / done if done else None,
            committed_games=store.totals.games,
            replay_bytes=store.disk_bytes,
            steps_taken=self.steps_taken,
            learner_wait_seconds=learner.waited,
            weights_age_seconds=awake() - learner.broadcasts.at,
            actors=len(reports),
            node_games=dict(actors.node_games),
            by_actor=tuple(slot.tally for slot in slots if slot.tally.node),
            simulations=depth.simulations if depth.simulates else None,
            actor_idle_share=min(
                1.0, (recent["idle_ms"] + recent["server_ms"]) / max(1, recent["actor_ms"])
            ),
            staleness_steps=recent["age_steps"] / recent["positions"]
            if recent["positions"]
            else None,
            samples_per_second=recent["steps"] * self._batch_size / span,
            batch_size=self._learner.batch_size,
            window_room=self._learner.window_room,
            served_actors=actors.served,
            bottleneck=_bottleneck(recent),
            gpus=servers.gpus,
        )


def _bottleneck(recent: Counter[str]) -> str:
    """A learner is one also when the actors search deeper so as not to wait for it."""
    shares = {
        "store": recent["store"] / recent["looks"],
        "learner": recent["learner"] / recent["looks"],
        "server": recent["server_ms"] / max(1, recent["actor_ms"]),
    }
    return next((role for role, share in shares.items() if share > HOLDING_UP), "actors")
