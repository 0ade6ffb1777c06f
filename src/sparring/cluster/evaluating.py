"""The evaluator on Ray. Nothing waits for it, and it keeps to its share of the CPUs."""

import math
import os
from collections.abc import Callable
from dataclasses import dataclass

from sparring.cluster.crew import Crew
from sparring.cluster.hosting import Hosted
from sparring.cluster.machines import beside_coordinator
from sparring.cluster.role import Call, Role
from sparring.config.schema import Config
from sparring.errors import DamagedError
from sparring.evaluator.allocation import LOOK_BACK, recent_scores
from sparring.evaluator.evaluator import Assignment, Evaluator
from sparring.run.arena import Evaluation, read_evaluations, write_evaluation
from sparring.run.checkpoints import MODEL_FILE, Checkpoint, Warn
from sparring.run.folder import RunFolder
from sparring.run.verdict import Verdict
from sparring.storage.storage import Storage

League = dict[str, bytes | None]

# Besides its predecessor a checkpoint meets one ancestor further back, which can close a cycle.
STEPS_BACK = (2, 3, 2, 5)


class EvaluatorActor(Hosted):
    """Each method also returns the CPU seconds that the process has used, engines included."""

    def start(self, config: Config, league: League) -> float:
        self._evaluator = Evaluator(config, league)
        return _cpu_seconds()

    def evaluate(self, job: Assignment) -> tuple[Evaluation, float]:
        return self._evaluator.evaluate(job), _cpu_seconds()

    def review(self, storage: Storage, live: bool) -> tuple[Verdict | str, float]:
        """The verdict, or why there is none. Trouble with a report must not end a run."""
        from sparring.evaluator.ladder.report import review

        try:
            return review(RunFolder(storage), live=live), _cpu_seconds()
        except Exception as error:
            return f"the ladder could not be brought up to date: {error!r}", _cpu_seconds()


def _cpu_seconds() -> float:
    return sum(os.times()[:4])


@dataclass(frozen=True)
class Reviewed:
    """New evaluations, oldest first, and the verdict that takes them in."""

    evaluations: list[Evaluation]
    verdict: Verdict


class Worker(Role):
    """Its successor takes up the evaluation that it was at."""

    kind = "evaluator"
    hosted = EvaluatorActor
    retries = True

    def __init__(self, crew: Crew, index: int, config: Config, league: League) -> None:
        self._arguments = (config, league)
        self._cpu_seconds_before = self.cpu_seconds = 0.0
        # The first also writes the run's page, so it needs the folder.
        place = {"scheduling_strategy": "SPREAD"} if index else beside_coordinator()
        super().__init__(crew, f"evaluator {index}", index, num_cpus=0, **place)

    def opening(self) -> Call:
        return Call("start", self._arguments, self.used)

    def lost(self, cause: str) -> None:
        self._cpu_seconds_before = self.cpu_seconds

    def used(self, cpu_seconds: float) -> None:
        self.cpu_seconds = self._cpu_seconds_before + cpu_seconds


class Evaluating:
    """Evaluates the newest checkpoint when it can afford to. Older ones are then skipped."""

    def __init__(
        self,
        crew: Crew,
        run: RunFolder,
        config: Config,
        league: League,
        warn: Warn,
        on_reviewed: Callable[[Reviewed], None],
    ) -> None:
        self._run, self._warn, self._on_reviewed = run, warn, on_reviewed
        earlier = read_evaluations(run.storage, warn)
        self.roles = [Worker(crew, i, config, league) for i in range(config.evaluator.workers)]
        self._taken = {each.checkpoint for each in earlier}
        self._recent = earlier[-LOOK_BACK:]
        self._unreviewed: list[Evaluation] = []
        self._launched = 0
        self.newest: Checkpoint | None = None  # the one to evaluate next

    @property
    def cpu_seconds(self) -> float:
        return sum(worker.cpu_seconds for worker in self.roles)

    @property
    def finished(self) -> bool:
        waiting = self.newest is not None and self.newest.number not in self._taken
        return not self.roles or not (waiting or any(worker.busy for worker in self.roles))

    def recently_taken(self) -> list[int]:
        """Those that the next checkpoint may meet, or whose results are still to come."""
        return sorted(self._taken)[-(max(STEPS_BACK) + len(self.roles)) :]

    def dispatch(self, cpu_budget: float = math.inf) -> None:
        """`cpu_budget` is the CPU seconds that evaluation may have used by now."""
        idle = [worker for worker in self.roles if not worker.busy]
        if not idle or self.newest is None or self.newest.number in self._taken:
            return
        # What has been spent, plus the mean cost for each evaluation under way or about to be.
        running = len(self.roles) - len(idle) + 1
        if self._launched and self.cpu_seconds * (1 + running / self._launched) > cpu_budget:
            return
        self._taken.add(self.newest.number)
        if job := self._assignment(self.newest):
            self._launched += 1
            self._evaluate(idle[-1], job)

    def review(self, *, live: bool) -> None:
        def reviewed(result: tuple[Verdict | str, float]) -> None:
            verdict, cpu_seconds = result
            self.roles[0].used(cpu_seconds)
            if isinstance(verdict, str):
                self._warn(verdict)
            else:
                self._on_reviewed(Reviewed(evaluations, verdict))

        evaluations, self._unreviewed = self._unreviewed, []
        if self.roles:
            self.roles[0].call("review", self._run.storage, live, then=reviewed)

    def _evaluate(self, worker: Worker, job: Assignment) -> None:
        def evaluated(result: tuple[Evaluation, float]) -> None:
            evaluation = result[0]
            worker.used(result[1])
            worker.failures = 0
            write_evaluation(self._run.storage, evaluation)
            for problem in evaluation.problems:
                self._warn(problem)
            self._recent = [*self._recent, evaluation][-LOOK_BACK:]
            self._unreviewed.append(evaluation)
            self.review(live=True)

        worker.call("evaluate", job, then=evaluated)

    def _assignment(self, checkpoint: Checkpoint) -> Assignment | None:
        number, kept = checkpoint.number, self._run.checkpoints.numbers()
        nearest = tuple(n for n in checkpoint.ancestors() if n in self._taken)[: max(STEPS_BACK)]
        back = STEPS_BACK[len(self._taken) % len(STEPS_BACK)]
        models = {}
        for each in (number, *nearest[:1], *nearest[back - 1 : back]):
            try:
                if each in kept:
                    models[each] = self._run.checkpoints.read(each, MODEL_FILE)
            except DamagedError as error:
                self._warn(f"skipping damaged checkpoint {each}: {error}")
        if number not in models:
            return None
        return Assignment(number, models.pop(number), nearest, models, recent_scores(self._recent))
