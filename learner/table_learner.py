"""Learns a table over an abstraction, by CFR or Smooth UCT. It plays its own games, on threads."""

from typing import Any

import ml_dtypes
import numpy as np
import safetensors.numpy

from sparring.config.schema import ReplayConfig
from sparring.cpus import usable_cpus
from sparring.errors import DamagedError
from sparring.games import draw_seed
from sparring.games.abstraction import Tensors
from sparring.games.encoding import Encoding
from sparring.heartbeat import beat, beating
from sparring.learner.base import BaseLearner
from sparring.learner.publishing import Snapshot
from sparring.learner.reports import Hardware, LearnerReport
from sparring.models.export import to_onnx
from sparring.models.file import ModelFile
from sparring.models.spec import Spec
from sparring.replay.held_out import Losses
from sparring.replay.window import GameWindow
from sparring.run.checkpoints import MODEL_FILE, TENSORS_FILE
from sparring.storage.storage import Files

NUMBERS = "solver.bfloat16"  # in a checkpoint, which in 32 bits would take twice as long


class TableLearner(BaseLearner[GameWindow]):
    """A step is `learner.batch_size` deals, or one pass over the whole game.

    No game is stored, so its window stays empty.
    """

    steps = _games = 0
    held_out_updates = 1

    def hardware(self) -> Hardware:
        title = f"{self._config.solver.method} table"
        return Hardware("cpu", "fp32", self._solver.numbers.size, None, title)

    def snapshot(self, seed: int, *, search_only: bool = True) -> Snapshot:
        config, game = self._config, self._game
        spec = Spec(game=game.id, network=config.network, abstraction=config.abstraction)
        model = to_onnx(spec, Encoding(game, ()), self._solver.tensors())
        beat()
        probed = game.random_positions(1, np.random.default_rng(0))
        return Snapshot(self.steps, model, probed, game.legal(probed), int8=False)

    def _build(self, model: Tensors | None = None) -> None:
        config, abstractor = self._config, self._game.abstractor
        assert abstractor is not None
        threads = config.learner.threads or usable_cpus()
        self._solver = abstractor.solver(config.abstraction, config.solver, threads, model)

    def _new_window(self, part: ReplayConfig) -> GameWindow:
        return GameWindow(self._game, part)

    def _train(self, steps: int, seconds: float, steps_per_second: float) -> LearnerReport:
        before, first, games = self._solver.opening(), self.steps, self._games
        for _ in beating(steps, seconds):
            size, seed = self._config.learner.batch_size, draw_seed(self._rng)
            self._games += self._solver.step(self._games, size, seed)
            self.steps += 1
        change = float(np.abs(self._solver.opening() - before).mean())
        return LearnerReport(self.steps - first, {"change": change}, games=self._games - games)

    def _measure(self, window: GameWindow, rng: np.random.Generator) -> Losses:
        return {}

    def _save(self) -> tuple[bytes, dict[str, Any]]:
        rounded = self._solver.numbers.astype(ml_dtypes.bfloat16).view(np.uint16)
        beat()
        counts = {"steps": self.steps, "games": self._games}
        return safetensors.numpy.save({NUMBERS: rounded}), {"trainer": counts}

    def _restore(self, files: Files, state: dict[str, Any]) -> None:
        """With the checkpoint's own buckets, which another machine might not have found."""
        self._build(ModelFile(files[MODEL_FILE]).tensors)
        stored = safetensors.numpy.load(files[TENSORS_FILE])[NUMBERS]
        if stored.shape != self._solver.numbers.shape:
            raise DamagedError("the checkpoint's table does not fit the run's abstraction")
        self._solver.numbers[:] = stored.view(ml_dtypes.bfloat16)
        self.steps, self._games = state["trainer"]["steps"], state["trainer"]["games"]
