"""The learner on Ray."""

import math
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import Any

import ray

from sparring.clock import awake
from sparring.cluster.pacing import Pacer
from sparring.cluster.placement import Plan
from sparring.cluster.rates import Rate
from sparring.cluster.ray.machines import beside_coordinator
from sparring.cluster.roles.host import HostActor, HostRole
from sparring.cluster.roles.packed import Packed, unpack
from sparring.cluster.roles.role import CALL_SECONDS, Call
from sparring.cluster.roles.supervisor import Supervisor
from sparring.config.schema import Config
from sparring.learner.reports import Hardware, LearnerReport
from sparring.learner.schedule import joined_steps
from sparring.models.inference.weights import Tensors, Weights
from sparring.replay.batch import GameBatch
from sparring.run.events import Notice
from sparring.storage.storage import Files

MAX_INBOX_BYTES = 2**24  # beyond this, games are handed over even if no step is owed
WANTED_SECONDS = 30.0  # for which a form of the weights is made after it was last asked for
PUBLISHING_SHARE = 0.1  # the most of its time that a learner who owes steps gives to early ones


@dataclass(frozen=True)
class Published:
    """One version, in the forms that were asked for."""

    version: int
    servable: bool  # or else an incumbent plays, which only actors can evaluate
    tensors: Tensors | None = None
    weights: Weights | None = None
    notices: tuple[str, ...] = ()


class LearnerActor(HostActor):
    def start(self, config: Config, threads: int, serves: bool) -> tuple[Hardware, str | None]:
        """Also the address of its server."""
        import torch

        from sparring.learner.learner import Learner
        from sparring.learner.linear_learner import LinearLearner

        torch.set_num_threads(threads)
        self._learner = learner = LinearLearner(config) if config.is_classic else Learner(config)
        self._neural = learner if isinstance(learner, Learner) else None
        self.device = torch.device((hardware := learner.hardware()).device)
        self._publisher = ThreadPoolExecutor(1, "publisher") if hardware.gpu else None
        self._publishing: Future[Published] | None = None
        return hardware, self.open_server(config) if serves else None

    def restore(self, checkpoint: Files) -> None:
        self._learner.restore(checkpoint)

    def add(self, batch: GameBatch) -> None:
        self._learner.window.add(batch)

    def set_positions_before(self, positions: int) -> None:
        self._learner.window.positions_before = positions

    def receive(self, games: list[Packed]) -> None:
        if games:
            self.add(unpack(games).once_each())

    def train(self, games: list[Packed], steps: int, steps_per_second: float) -> LearnerReport:
        self.receive(games)
        return self._learner.train(steps, CALL_SECONDS, steps_per_second)

    def publish(self, version: int, actors: bool, servers: bool, wait: bool) -> Published | None:
        """Beside a GPU another thread quantises the actors' form. Until then this gives None."""
        if self._publishing is None:
            if (learner := self._neural) is None:
                return Published(version, False, weights=self._learner.weights(version))
            published = Published(version, servable=bool(network := learner.playing_network()))
            if network and self.server:
                published = replace(published, notices=tuple(self.server.load(network, version)))
            if network and servers:
                published = replace(published, tensors=learner.tensors(version))
            if network and not actors:
                return published
            snapshot = learner.snapshot(version)

            def whole() -> Published:
                return replace(published, weights=snapshot.weights(version))

            if self._publisher is None:
                return whole()
            self._publishing = self._publisher.submit(whole)
        if not (wait or self._publishing.done()):
            return None
        done, self._publishing = self._publishing, None
        return done.result()

    def checkpoint(self) -> Files:
        return self._learner.checkpoint()


@dataclass(frozen=True)
class Broadcast:
    version: int
    ref: Any  # to Weights or Tensors on the coordinator's machine, where they outlive the learner's


class Form:
    """Making one takes the learner's time, so it is made only while some role uses it."""

    def __init__(self, *, wanted: bool) -> None:
        self.newest: Broadcast | None = None
        self._wanted_until = math.inf if wanted else 0.0

    @property
    def wanted(self) -> bool:
        return awake() < self._wanted_until

    def take(self) -> Broadcast | None:
        self._wanted_until = max(self._wanted_until, awake() + WANTED_SECONDS)
        return self.newest

    def renew(self, version: int, made: Weights | Tensors | None) -> None:
        self.newest = Broadcast(version, ray.put(made)) if made else None


class LearnerRole(HostRole):
    """Has the learner take the steps that it owes, and publish weights on the way."""

    kind = "learner"
    worker = LearnerActor

    def __init__(
        self,
        supervisor: Supervisor,
        config: Config,
        plan: Plan,
        on_trained: Callable[[LearnerReport], None],
        expected_speed: float = 0,
    ) -> None:
        self._config, self._plan, self._on_trained = plan.for_role(config), plan, on_trained
        self._inbox: list[Packed] = []  # games that the learner has yet to see
        self._inbox_positions = self._inbox_bytes = 0
        self._for_actors, self._for_servers = Form(wanted=not plan.served), Form(wanted=False)
        self._publish_at = self._publish_by = (
            0  # steps: if it can spare the time, and at the latest
        )
        self._publishing: int | None = None  # the version that is being made
        self._asked = False  # for that, since the last training
        self._furthest = 0  # the highest step so far: repeating lost steps is no progress
        self._idle_since: float | None = None
        self._arrivals, self._received_at = Rate(), awake()  # of the steps that games earn
        self._publishes: deque[float] = deque(maxlen=3)  # the seconds that the latest took
        self.pacer = Pacer(config, 0, 0, 0)
        self.restored = False  # whether it has been given a checkpoint and a window
        self.losses: list[str] = []  # why each earlier actor was lost
        self.hardware: Hardware | None = None
        self.step = 0
        self.steps_taken = 0  # in this launch, those lost to a restart included
        self._published_after: dict[int, int] = {}  # steps taken, by version
        self.version = -1
        self.servable = False
        self.published_at: float | None = None  # by awake()
        self.speed = Rate(expected_speed)  # in steps, while it trains
        self.waited = 0.0  # seconds, for games
        place = {"num_gpus": plan.learner_gpus} if plan.learner_gpus else beside_coordinator()
        super().__init__(supervisor, "the learner", 0, num_cpus=0, **place)

    @property
    def publish_seconds(self) -> float:
        """The least of them, since one that follows growth also captures the server's graphs."""
        return min(self._publishes, default=0)

    def for_actors(self) -> Broadcast | None:
        return self._for_actors.take()

    def for_servers(self) -> Broadcast | None:
        return self._for_servers.take()

    def opening(self) -> Call:
        def started(answer: tuple[Hardware, str | None]) -> None:
            self.hardware, self.address = answer
            self.holds_gpu = self.hardware.gpu is not None

        plan = self._plan
        return Call("start", (self._config, plan.learner_threads, plan.learner_serves), started)

    def lost(self, cause: str) -> None:
        super().lost(cause)
        self.version = max(self.version, self._publishing or -1)  # its server may have used it
        self.restored, self._idle_since, self._publishing, self._asked = False, None, None, False
        self.losses.append(cause)

    def receive(self, batch: Packed, positions: int) -> None:
        self._inbox.append(batch)
        self._inbox_positions += positions
        self._inbox_bytes += batch.nbytes
        self.pacer.played(positions)
        before, self._received_at = self._received_at, awake()
        self._arrivals.add(positions / self.pacer.positions_per_step, self._received_at - before)

    def clear_inbox(self) -> None:
        self._inbox, self._inbox_positions, self._inbox_bytes = [], 0, 0

    def carry_on(self, step: int, version: int, stored: int, used: float, held: int) -> None:
        """From a checkpoint, with `held` of the `stored` positions in its window."""
        self.pacer = Pacer(self._config, stored, used, held)
        self.pacer.played(self._inbox_positions)
        self.step = self._publish_at = self._publish_by = step
        self._furthest = max(self._furthest, step)
        self.version = max(self.version, version)  # none is issued twice
        self.restored = True

    def steps_since(self, version: float) -> float:
        """`version` is a mean, so it may lie between two that were published."""
        below, part = divmod(version, 1)
        first = self._published_after.get(int(below), 0)
        second = self._published_after.get(int(below) + 1, first)
        return self.steps_taken - first - part * (second - first)

    def dispatch(self, *, last: bool = False) -> None:
        """Steps wait for enough to make a whole update, unless they are the `last`."""
        if self.busy or not self.restored:
            return
        now = awake()
        self.waited += now - (self._idle_since or now)
        self._idle_since = None
        if self.poll():
            return
        rate, owed = self._arrivals.per_second, self.pacer.steps_owed
        joined = (
            1
            if last or self._config.is_classic
            else joined_steps(self._config.learner, self.step, rate)
        )
        owed -= owed % joined if owed >= joined or self.pacer.actors_may_play else 0
        if self._publishing is None and self._publish_is_due(now, behind=bool(owed)):
            self._publishing = self.version + 1
            self._published_after[self._publishing] = self.steps_taken
            self._publish_at = self.pacer.next_publish(self.step)
            self._publish_by = self.step + self._config.pacing.publish_steps
        early = self._publish_at > self.step
        steps = min(owed, (self._publish_at if early else self._publish_by) - self.step)
        if self._publishing is not None and not (steps and self._asked):
            forms = self._for_actors.wanted, self._for_servers.wanted
            self._timed("publish", self._publishing, *forms, not steps, then=self._published)
        elif steps:
            self._timed("train", self._take_inbox(), steps, rate, then=self._trained)
        elif self._inbox_bytes > MAX_INBOX_BYTES:
            self.call("receive", self._take_inbox(), then=lambda _: None)
        else:
            self._idle_since = now

    def _publish_is_due(self, now: float, *, behind: bool) -> bool:
        forms = [self._for_actors, *[self._for_servers] * self.servable]
        if self.step >= self._publish_by or any(each.wanted and not each.newest for each in forms):
            return True
        rested = PUBLISHING_SHARE * (now - (self.published_at or 0)) >= self.publish_seconds
        return self.step >= self._publish_at and (rested or not behind)

    def _timed(self, method: str, *arguments: Any, then: Callable[[Any, float], None]) -> None:
        asked_at = awake()
        self.call(method, *arguments, then=lambda result: then(result, awake() - asked_at))

    def _take_inbox(self) -> list[Packed]:
        games = self._inbox
        self.clear_inbox()
        return games

    def _published(self, published: Published | None, seconds: float) -> None:
        self._asked = published is None
        if published is None:
            return
        if self.steps_taken:  # the first also loads libraries
            self._publishes.append(seconds)
        self.version, self.servable, self._publishing = published.version, published.servable, None
        self._for_actors.renew(published.version, published.weights)
        self._for_servers.renew(published.version, published.tensors)
        self.published_at, self.serving = awake(), published.servable and bool(self.address)
        for notice in published.notices:
            self._supervisor.emit(Notice(notice))

    def _trained(self, report: LearnerReport, seconds: float) -> None:
        self.step, self._asked = self.step + report.steps, False
        self.steps_taken += report.steps
        if not (report.set_up or report.catching_up):
            self.speed.add(report.steps, seconds)
        if self.step > self._furthest:
            self._furthest, self.failures = self.step, 0
        self.pacer.trained(report.steps)
        self._on_trained(report)
