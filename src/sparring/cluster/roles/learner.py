"""The learner on Ray."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import ray

from sparring.clock import awake
from sparring.cluster.pacing import Pacer
from sparring.cluster.placement import Plan
from sparring.cluster.ray.machines import beside_coordinator
from sparring.cluster.roles.packed import Packed, unpack
from sparring.cluster.roles.role import CALL_SECONDS, Call, Role
from sparring.cluster.roles.supervisor import Supervisor
from sparring.cluster.roles.worker import Worker
from sparring.config.loading import override
from sparring.config.schema import Config
from sparring.learner.reports import Hardware, LearnerReport
from sparring.models.inference.weights import Weights
from sparring.replay.batch import GameBatch
from sparring.storage.storage import Files

MAX_INBOX_BYTES = 2**24  # beyond this, games are handed over even if no step is owed


class LearnerActor(Worker):
    def start(self, config: Config, threads: int) -> tuple[Hardware, str | None]:
        """Also says why it does not use the GPU that it was given."""
        import torch

        from sparring.learner.dry_run import on_a_working_device
        from sparring.learner.learner import Learner
        from sparring.learner.linear_learner import LinearLearner

        torch.set_num_threads(threads)
        config, problem = on_a_working_device(config)
        self._learner = learner = LinearLearner(config) if config.is_classic else Learner(config)
        hardware = learner.hardware()
        on_gpu = hardware.device == "cuda"
        self._snapshot = learner.snapshot if on_gpu and isinstance(learner, Learner) else None
        self._publisher = ThreadPoolExecutor(1, "publisher")
        self._publishing: Future[Weights] | None = None
        return hardware, problem

    def restore(self, checkpoint: Files) -> None:
        self._learner.restore(checkpoint)

    def add(self, batch: GameBatch) -> None:
        self._learner.window.add(batch)

    def set_positions_before(self, positions: int) -> None:
        self._learner.window.positions_before = positions

    def receive(self, games: list[Packed]) -> None:
        if games:
            self.add(unpack(games).once_each())

    def train(self, games: list[Packed], steps: int) -> LearnerReport:
        self.receive(games)
        return self._learner.train(steps, CALL_SECONDS)

    def weights(self, version: int, wait: bool) -> Weights | None:
        """Beside a GPU another thread quantises them. Until it is done this gives None."""
        if self._publishing is None:
            if self._snapshot is None:
                return self._learner.weights(version)
            self._publishing = self._publisher.submit(self._snapshot(version).weights, version)
        if not (wait or self._publishing.done()):
            return None
        done, self._publishing = self._publishing, None
        return done.result()

    def checkpoint(self) -> Files:
        return self._learner.checkpoint()


@dataclass(frozen=True)
class Broadcast:
    version: int
    ref: Any  # to Weights on the coordinator's machine, where they outlive the learner's
    at: float  # by awake()


class LearnerRole(Role):
    """Has the learner take the steps that it owes, and publish weights on the way."""

    kind = "learner"
    worker = LearnerActor

    def __init__(
        self,
        supervisor: Supervisor,
        config: Config,
        plan: Plan,
        on_trained: Callable[[LearnerReport], None],
    ) -> None:
        # A GPU that Ray did not grant is not ours, even if torch can see it.
        self._config = config if plan.learner_gpus else override(config, {"learner.device": "cpu"})
        self._threads = plan.learner_threads
        self._on_trained = on_trained
        self._inbox: list[Packed] = []  # games that the learner has yet to see
        self._inbox_positions = self._inbox_bytes = 0
        self._publish_at = 0
        self._publishing: int | None = None  # the steps taken, for weights that are being made
        self._asked = False  # for those, since the last training
        self._furthest = 0  # the highest step so far: repeating lost steps is no progress
        self._idle_since: float | None = None
        self.pacer = Pacer(config, 0, 0, 0)
        self.restored = False  # whether it has been given a checkpoint and a window
        self.losses: list[str] = []  # why each earlier actor was lost
        self.hardware: Hardware | None = None
        self.gpu_problem: str | None = None
        self.step = 0
        self.steps_taken = 0  # in this launch, those lost to a restart included
        self._published_after: dict[int, int] = {}  # steps taken, by version
        self.catching_up = False
        self.version = -1
        self.broadcast: Broadcast | None = None
        self.waited = 0.0  # seconds, for games
        place = {"num_gpus": plan.learner_gpus} if plan.learner_gpus else beside_coordinator()
        super().__init__(supervisor, "the learner", num_cpus=0, **place)

    def opening(self) -> Call:
        def started(answer: tuple[Hardware, str | None]) -> None:
            self.hardware, self.gpu_problem = answer

        return Call("start", (self._config, self._threads), started)

    def lost(self, cause: str) -> None:
        self.restored, self._idle_since, self._publishing, self._asked = False, None, None, False
        self.losses.append(cause)

    def receive(self, batch: Packed, positions: int) -> None:
        self._inbox.append(batch)
        self._inbox_positions += positions
        self._inbox_bytes += batch.nbytes
        self.pacer.played(positions)

    def clear_inbox(self) -> None:
        self._inbox, self._inbox_positions, self._inbox_bytes = [], 0, 0

    def carry_on(self, step: int, version: int, stored: int, used: float, held: int) -> None:
        """From a checkpoint, with `held` of the `stored` positions in its window."""
        self.pacer = Pacer(self._config, stored, used, held)
        self.pacer.played(self._inbox_positions)
        self.step = self._publish_at = step
        self._furthest = max(self._furthest, step)
        self.version = max(self.version, version)  # none is issued twice
        self.restored = True

    def steps_since(self, version: float) -> float:
        """`version` is a mean, so it may lie between two that were published."""
        below, part = divmod(version, 1)
        first = self._published_after.get(int(below), 0)
        second = self._published_after.get(int(below) + 1, first)
        return self.steps_taken - first - part * (second - first)

    def dispatch(self) -> None:
        if self.busy or not self.restored:
            return
        now = awake()
        self.waited += now - (self._idle_since or now)
        self._idle_since = None
        if self._publishing is None and self.step >= self._publish_at:
            self._publish_at, self._publishing = (
                self.pacer.next_publish(self.step),
                self.steps_taken,
            )
        steps = min(self.pacer.steps_owed, self._publish_at - self.step)
        if self._publishing is not None and not (steps and self._asked):
            self.call("weights", self.version + 1, not steps, then=self._published)
        elif steps:
            self.call("train", self._take_inbox(), steps, then=self._trained)
        elif self._inbox_bytes > MAX_INBOX_BYTES:
            self.call("receive", self._take_inbox(), then=lambda _: None)
        else:
            self._idle_since = now

    def _take_inbox(self) -> list[Packed]:
        games = self._inbox
        self.clear_inbox()
        return games

    def _published(self, weights: Weights | None) -> None:
        self._asked = weights is None
        if weights is None:
            return
        assert self._publishing is not None
        self.version = weights.version
        self._published_after[weights.version], self._publishing = self._publishing, None
        self.broadcast = Broadcast(weights.version, ray.put(weights), awake())

    def _trained(self, report: LearnerReport) -> None:
        self.step, self._asked = self.step + report.steps, False
        self.steps_taken += report.steps
        self.catching_up = report.catching_up
        if self.step > self._furthest:
            self._furthest, self.failures = self.step, 0
        self.pacer.trained(report.steps)
        self._on_trained(report)
