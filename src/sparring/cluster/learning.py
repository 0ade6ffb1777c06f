"""The learner on Ray."""

from collections.abc import Callable

import ray

from sparring.cluster.pacing import Pacer
from sparring.cluster.placement import Plan
from sparring.cluster.role import CALL_SECONDS, Ref, Role
from sparring.config.loading import override
from sparring.config.schema import Config
from sparring.inference.weights import Weights
from sparring.learner.reports import Hardware, LearnerReport
from sparring.replay.batch import GameBatch
from sparring.run.files import Files


class LearnerActor:
    def start(self, config: Config, threads: int, checkpoint: Files | None) -> Hardware:
        import torch

        from sparring.learner.learner import Learner

        torch.set_num_threads(threads)
        torch.set_flush_denormal(True)  # moments of rarely seen patterns decay into them
        self._learner = Learner(config)
        if checkpoint is not None:
            self._learner.restore(checkpoint)
        return self._learner.hardware()

    def add(self, batch: GameBatch) -> None:
        self._learner.window.add(batch)

    def set_positions_before(self, positions: int) -> None:
        self._learner.window.positions_before = positions

    def train(self, batches: list[Ref], steps: int) -> LearnerReport:
        for batch in ray.get(batches):
            self.add(batch)
        return self._learner.train(steps, CALL_SECONDS)

    def weights(self, version: int) -> tuple[int, Weights]:
        return version, self._learner.weights(version)

    def checkpoint(self) -> tuple[int, Files]:
        return self._learner.trainer.steps, self._learner.checkpoint()


class Learning(Role):
    """Has the learner take the steps that it owes, and publish weights on the way."""

    def __init__(
        self, config: Config, plan: Plan, on_trained: Callable[[LearnerReport], None]
    ) -> None:
        super().__init__(
            "the learner", LearnerActor, num_cpus=plan.learner_cpus, num_gpus=plan.learner_gpus
        )
        # A GPU that Ray did not grant is not ours, even if torch can see it.
        self._config = config if plan.learner_gpus else override(config, {"learner.device": "cpu"})
        self._threads = plan.learner_threads
        self._on_trained = on_trained
        self._publish_at = 0
        self.inbox: list[Ref] = []  # batches of games that the learner has yet to see
        self.hardware: Hardware | None = None
        self.step = 0
        self.version = -1
        self.weights: Ref | None = None

    def start(self, checkpoint: Files | None, step: int, version: int) -> None:
        def started(hardware: Hardware) -> None:
            self.hardware = hardware

        self.step, self.version = step, version
        self.call("start", self._config, self._threads, checkpoint, then=started)

    def dispatch(self, pacer: Pacer) -> None:
        def published(version: int, weights: Ref) -> None:
            self.version, self.weights = version, weights

        def trained(report: LearnerReport) -> None:
            self.step += report.steps
            pacer.trained(report.steps)
            self._on_trained(report)

        if self.busy:
            return
        if self.step >= self._publish_at:
            self._publish_at = pacer.next_publish(self.step)
            self.call_for_ref("weights", self.version + 1, then=published)
        elif steps := min(pacer.steps_owed, self._publish_at - self.step):
            batches, self.inbox = self.inbox, []
            self.call("train", batches, steps, then=trained)
