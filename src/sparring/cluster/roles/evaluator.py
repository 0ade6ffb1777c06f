"""The evaluator on Ray. Nothing waits for it, and it keeps to its share of the CPUs."""

import math
import os
from collections.abc import Callable
from functools import partial

from sparring.cluster.ray.machines import beside_coordinator
from sparring.cluster.roles.background import Background
from sparring.cluster.roles.role import Role
from sparring.cluster.roles.supervisor import Supervisor
from sparring.cluster.roles.worker import Worker
from sparring.config.schema import Config
from sparring.evaluator.allocation import STEPS_BACK
from sparring.evaluator.assignment import REMEMBERED, Assignment, assign
from sparring.evaluator.evaluator import Evaluator
from sparring.evaluator.ladder.evaluations import Scored
from sparring.evaluator.league import pins_after
from sparring.run.checkpoints import Checkpoint
from sparring.run.evaluations import (
    Evaluation,
    each_evaluation,
    evaluated_numbers,
    write_evaluation,
)
from sparring.run.folder import RunFolder
from sparring.run.launching import Launch, League
from sparring.run.verdict import Verdict
from sparring.storage.storage import Storage

# Gets new evaluations, oldest first, and the verdict that takes them in.
Reviewed = Callable[[list[Evaluation], Verdict], None]
NO_REVIEW = "the ladder could not be brought up to date"


class EvaluatorActor(Worker):
    """Each method also returns the CPU seconds that the process has used, engines included."""

    def start(self, config: Config, league: League) -> float:
        self._evaluator = Evaluator(config, league)
        self._read: dict[int, Scored] = {}
        return _cpu_seconds()

    def evaluate(self, job: Assignment) -> tuple[Evaluation, float]:
        return self._evaluator.evaluate(job), _cpu_seconds()

    def review(self, storage: Storage) -> tuple[Verdict | str, float]:
        return _review(storage, self._read, live=True), _cpu_seconds()


def _review(storage: Storage, read: dict[int, Scored], *, live: bool) -> Verdict | str:
    """The verdict, or why there is none. Trouble with a report must not end a run."""
    from sparring.evaluator.ladder.report import review

    try:
        return review(RunFolder(storage), live=live, known=read)
    except Exception as error:
        return f"{NO_REVIEW}: {error!r}"


def _cpu_seconds() -> float:
    return sum(os.times()[:4])


class EvaluatorRole(Role):
    """Its successor takes up the evaluation that it was at, but not a review."""

    kind = "evaluator"
    worker = EvaluatorActor
    retries = True

    def __init__(self, supervisor: Supervisor, index: int, launch: Launch) -> None:
        self._cpu_seconds_before = self.cpu_seconds = 0.0
        self._was_reviewing = False
        # The first also writes the run's page, so it needs the folder.
        place = {"scheduling_strategy": "SPREAD"} if index else beside_coordinator()
        arguments = launch.config, launch.league
        super().__init__(supervisor, f"evaluator {index}", index, arguments, num_cpus=0, **place)

    def started(self, answer: float) -> None:
        self.used(answer)

    def lost(self, cause: str) -> None:
        self._cpu_seconds_before = self.cpu_seconds
        self._was_reviewing = bool(self._calls) and self._calls[0].method == "review"
        if self._was_reviewing:
            self._calls.popleft().then((f"{NO_REVIEW}: the evaluator {cause}", 0.0))

    def expendable(self) -> bool:
        return self._was_reviewing

    def used(self, cpu_seconds: float) -> None:
        self.cpu_seconds = self._cpu_seconds_before + cpu_seconds


class Evaluators:
    """Evaluates the newest checkpoint when it can afford to. Older ones are then skipped."""

    def __init__(
        self, supervisor: Supervisor, background: Background, launch: Launch, on_reviewed: Reviewed
    ) -> None:
        self._run, self._warn, self._on_reviewed = launch.run, supervisor.warn, on_reviewed
        self._background = background
        numbers = evaluated_numbers(self._run.storage)
        self._recent = list(each_evaluation(self._run.storage, numbers[-REMEMBERED:], self._warn))
        self.roles = [
            EvaluatorRole(supervisor, i, launch) for i in range(launch.config.evaluator.workers)
        ]
        self._taken = {*numbers[:-REMEMBERED], *(each.checkpoint for each in self._recent)}
        self._unreviewed: list[Evaluation] = []
        self._launched = 0
        self.newest: Checkpoint | None = None  # the one to evaluate next
        self.live = True  # whether each evaluation is followed by a page that says so

    @property
    def cpu_seconds(self) -> float:
        return sum(worker.cpu_seconds for worker in self.roles)

    @property
    def finished(self) -> bool:
        waiting = self.newest is not None and self.newest.number not in self._taken
        busy = self._background.busy or any(worker.busy for worker in self.roles)
        return not self.roles or not (waiting or busy)

    def recently_taken(self) -> list[int]:
        """Those that the next checkpoint may meet, or whose results are still to come."""
        pins = pins_after(self._recent[-1]) if self._recent else []
        return sorted(self._taken)[-(max(STEPS_BACK) + len(self.roles)) :] + pins

    def dispatch(self, cpu_budget: float = math.inf) -> None:
        """`cpu_budget` is the CPU seconds that evaluation may have used by now."""
        idle = [worker for worker in self.roles if not worker.busy]
        if not idle or self.newest is None or self.newest.number in self._taken:
            return
        if self._background.busy:  # a worker that looks idle may be about to get a call
            return
        # What has been spent, plus the mean cost for each evaluation under way or about to be.
        running = len(self.roles) - len(idle) + 1
        if self._launched and self.cpu_seconds * (1 + running / self._launched) > cpu_budget:
            return
        self._taken.add(self.newest.number)
        self._assign(idle[-1], self.newest)

    def finish(self) -> None:
        """Writes the final page, in this process: the workers may be busy, or gone."""
        self._reviewed(_review(self._run.storage, {}, live=False), len(self._unreviewed))

    def _assign(self, worker: EvaluatorRole, checkpoint: Checkpoint) -> None:
        def assigned(job: Assignment | None) -> None:
            for message in damage:
                self._warn(message)
            if job:
                self._launched += 1
                self._evaluate(worker, job)

        damage: list[str] = []
        known = set(self._taken), list(self._recent)
        read = partial(assign, self._run.checkpoints, checkpoint, *known, damage.append)
        self._background.call(read, assigned)

    def _review(self) -> None:
        def reviewed(result: tuple[Verdict | str, float]) -> None:
            self.roles[0].used(result[1])
            self._reviewed(result[0], 1)

        self.roles[0].call("review", self._run.storage, then=reviewed)

    def _reviewed(self, verdict: Verdict | str, count: int) -> None:
        evaluations, self._unreviewed = self._unreviewed[:count], self._unreviewed[count:]
        if isinstance(verdict, str):
            self._warn(verdict)
        else:
            self._on_reviewed(evaluations, verdict)

    def _evaluate(self, worker: EvaluatorRole, job: Assignment) -> None:
        def evaluated(result: tuple[Evaluation, float]) -> None:
            evaluation = result[0]
            worker.used(result[1])
            worker.failures = 0
            self._background.call(partial(write_evaluation, self._run.storage, evaluation), written)
            for problem in evaluation.problems:
                self._warn(problem)
            self._recent = [*self._recent, evaluation][-REMEMBERED:]
            self._unreviewed.append(evaluation)

        def written(_: None) -> None:
            if self.live:
                self._review()

        worker.call("evaluate", job, then=evaluated)
