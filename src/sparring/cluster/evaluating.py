"""The evaluator on Ray. Nothing waits for it."""

from sparring.cluster.role import Role
from sparring.config.schema import Config
from sparring.errors import DamagedError
from sparring.evaluator.evaluator import Evaluator
from sparring.run.arena import Evaluation, read_evaluations, write_evaluation
from sparring.run.checkpoints import MODEL_FILE
from sparring.run.events import Evaluated, Notice, Observer
from sparring.run.folder import RunFolder


class Evaluating(Role):
    """Works through the checkpoints that have no evaluation, newest first."""

    def __init__(self, run: RunFolder, config: Config, emit: Observer) -> None:
        super().__init__("the evaluator", Evaluator, config, num_cpus=0)
        self._run = run
        self._emit = emit
        self._enabled = bool(config.evaluator.opponents)
        done = {each.checkpoint for each in read_evaluations(run.disk, self._warn)}
        self.waiting = [number for number in run.checkpoints.numbers() if number not in done]

    def dispatch(self) -> None:
        while self._enabled and self.waiting and not self.busy:
            number = self.waiting.pop()
            try:
                model = self._run.checkpoints.read(number, MODEL_FILE)
            except DamagedError as error:
                self._warn(f"skipping damaged checkpoint {number}: {error}")
            else:
                self.call("evaluate", number, model, then=self._evaluated)

    def _evaluated(self, evaluation: Evaluation) -> None:
        write_evaluation(self._run.disk, evaluation)
        self._emit(Evaluated(evaluation.checkpoint, evaluation.scores()))

    def _warn(self, message: str) -> None:
        self._emit(Notice(message))
