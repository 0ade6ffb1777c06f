"""The learner on Ray."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from typing import Any

from sparring.clock import awake
from sparring.cluster.pacing import FreePacer, Pacer
from sparring.cluster.placement import Plan
from sparring.cluster.rates import Rate
from sparring.cluster.ray.machines import beside_coordinator
from sparring.cluster.roles.broadcasts import Broadcasts, Published
from sparring.cluster.roles.host import HostActor, HostRole
from sparring.cluster.roles.packed import Packed, unpack
from sparring.cluster.roles.role import CALL_SECONDS
from sparring.cluster.roles.supervisor import Supervisor
from sparring.config.schema import Config
from sparring.learner.reports import Hardware, LearnerReport
from sparring.learner.schedule import joined_steps
from sparring.replay.batch import GameBatch
from sparring.run.events import Notice
from sparring.storage.storage import Files

MAX_INBOX_BYTES = 2**24  # beyond this, games are handed over even if no step is owed


class LearnerActor(HostActor):
    def start(self, config: Config, threads: int, serves: bool) -> tuple[Hardware, str | None]:
        """Also the address of its server."""
        import torch

        from sparring.learner.base import new_learner

        self._has_actors = bool(config.recipe.actor)
        torch.set_num_threads(threads)
        self._learner = learner = new_learner(config)
        self.device = torch.device((hardware := learner.hardware()).device)
        self._publisher = ThreadPoolExecutor(1, "publisher") if hardware.gpu else None
        self._publishing: Future[Published] | None = None
        return hardware, self.open_server(config) if serves else None

    def restore(self, checkpoint: Files) -> Hardware:
        """Its network may have grown."""
        self._learner.restore(checkpoint)
        return self._learner.hardware()

    def add(self, batch: GameBatch) -> None:
        self._learner.window.add(batch)

    def set_positions_before(self, positions: int) -> None:
        self._learner.window.set_positions_before(positions)

    def receive(self, games: list[Packed]) -> None:
        if games:
            self.add(unpack(games))

    def train(self, games: list[Packed], steps: int, steps_per_second: float) -> LearnerReport:
        self.receive(games)
        return self._learner.train(steps, CALL_SECONDS, steps_per_second)

    def publish(self, version: int, actors: bool, servers: bool, wait: bool) -> Published | None:
        """Beside a GPU another thread quantises the actors' form. Until then this gives None."""
        if self._publishing is None:
            learner = self._learner
            published = Published(version, servable=bool(network := learner.playing_network()))
            if network and self.server:
                published = replace(published, notices=tuple(self.server.load(network, version)))
            if network and servers:
                published = replace(published, tensors=learner.tensors(version))
            if not actors and (network or not self._has_actors):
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
        expected_speed: float,
    ) -> None:
        self._config, self._on_trained = plan.for_role(config), on_trained
        self._inbox: list[Packed] = []  # games that the learner has yet to see
        self._inbox_positions = self._inbox_bytes = 0
        self.broadcasts = Broadcasts(served=plan.served or not plan.has_actors)
        self._asked = False  # for the version that is being made, since the last training
        self._furthest = 0  # the highest step so far: repeating lost steps is no progress
        self._idle_since: float | None = None
        self._arrivals, self._received_at = Rate(), awake()  # of the steps that games earn
        self._new_pacer = Pacer if plan.has_actors else FreePacer
        self.pacer = self._new_pacer(config, 0, 0, 0)
        self.restored = False  # whether it has been given a checkpoint and a window
        self.losses: list[str] = []  # why each earlier actor was lost
        self.hardware: Hardware | None = None
        self.step = 0
        self.steps_taken = 0  # in this launch, those lost to a restart included
        self.speed = Rate(expected_speed)  # in steps, while it trains
        self.waited = 0.0  # seconds, for games
        place = {"num_gpus": plan.learner_gpus} if plan.learner_gpus else beside_coordinator()
        arguments = self._config, plan.learner_threads, plan.learner_serves
        super().__init__(supervisor, "the learner", 0, arguments, num_cpus=0, **place)

    def started(self, answer: tuple[Hardware, str | None]) -> None:
        self.hardware, self.address = answer
        self.holds_gpu = self.hardware.gpu is not None

    def lost(self, cause: str) -> None:
        super().lost(cause)
        self.restored, self._idle_since, self._asked = False, None, False
        self.losses.append(cause)

    def receive(self, batch: Packed, positions: int) -> None:
        self._inbox.append(batch)
        self._inbox_positions += positions
        self._inbox_bytes += batch.nbytes
        self.pacer.played(positions)
        before, self._received_at = self._received_at, awake()
        self._arrivals.add(positions / self._config.positions_per_step, self._received_at - before)

    def clear_inbox(self) -> None:
        self._inbox, self._inbox_positions, self._inbox_bytes = [], 0, 0

    def carry_on(self, step: int, version: int, stored: int, used: float, held: int) -> None:
        """From a checkpoint, with `held` of the `stored` positions in its window."""
        self.pacer = self._new_pacer(self._config, stored, used, held)
        self.pacer.played(self._inbox_positions)
        self.step, self._furthest = step, max(self._furthest, step)
        self.broadcasts.carry_on(step, version)
        self.restored = True

    def dispatch(self) -> None:
        """Steps wait for enough to make a whole update, unless no more games are wanted."""
        if self.busy or not self.restored:
            return
        now = awake()
        self.waited += now - (self._idle_since or now)
        self._idle_since = None
        if self.poll():
            return
        broadcasts, rate = self.broadcasts, self._arrivals.per_second
        owed = self.pacer.steps_owed if self.pacer.games_wanted <= 0 else self._whole_updates(rate)
        if broadcasts.is_due(self.step, behind=bool(owed)):
            latest = self.step + self._config.pacing.publish_steps
            broadcasts.begin(self.steps_taken, self.pacer.next_publish(self.step), latest)
        steps = min(owed, broadcasts.steps_until_due(self.step))
        if broadcasts.making is not None and not (steps and self._asked):
            forms = broadcasts.for_actors.wanted, broadcasts.for_servers.wanted
            self._timed("publish", broadcasts.making, *forms, not steps, then=self._published)
        elif steps:
            self._timed("train", self._take_inbox(), steps, rate, then=self._trained)
        elif self._inbox_bytes > MAX_INBOX_BYTES:
            self.call("receive", self._take_inbox())
        else:
            self._idle_since = now

    def _whole_updates(self, rate: float) -> int:
        """The steps owed that fill them, or all of those if the actors are waiting for it."""
        config, owed = self._config, self.pacer.steps_owed
        joined = joined_steps(config.learner, self.step, rate) if config.recipe.joins_steps else 1
        return owed - owed % joined or owed * (not self.pacer.actors_may_play)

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
        self.broadcasts.finish(published, seconds)
        self.serving = published.servable and bool(self.address)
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
