"""The classic learners. Their update rules are in native/models/classic/rules.hpp."""

from typing import Any

import numpy as np
import safetensors.numpy

from sparring.config.schema import ReplayConfig
from sparring.errors import DivergedError
from sparring.games.encoding import Encoding
from sparring.games.tables import open_tables
from sparring.heartbeat import beat, beating
from sparring.learner.base import BaseLearner
from sparring.learner.publishing import Snapshot
from sparring.learner.reports import Hardware, LearnerReport
from sparring.learner.schedule import averaging_rate, learning_rate
from sparring.migrations.models import with_later_features
from sparring.models.classic import Classic
from sparring.models.export import to_onnx
from sparring.models.spec import CLASSIC_WEIGHTS, Spec
from sparring.replay.held_out import Losses
from sparring.replay.window import GameWindow
from sparring.run.checkpoints import TENSORS_FILE
from sparring.storage.storage import Files

GAMES_AT_ONCE = 1024  # and a quarter as many for each ply of depth


class ValueLearner(BaseLearner[GameWindow]):
    """A step goes through `learner.batch_size` positions, one update at a time."""

    steps = 0
    held_out_updates = 8  # and a held-out batch is as many times smaller

    def hardware(self) -> Hardware:
        return Hardware("cpu", "fp32", len(self._trained.weights), None, self._config.network.title)

    def snapshot(self, seed: int, *, search_only: bool = True) -> Snapshot:
        if not np.isfinite(self._averaged.weights).all():
            raise DivergedError(f"the weights are NaN or infinite at step {self.steps}")
        encoding, weights = self._averaged.encoding, {CLASSIC_WEIGHTS: self._averaged.weights}
        model = to_onnx(Spec.of(encoding, self._config.network), encoding, weights)
        legal = self._game.legal(self._probed)
        return Snapshot(self.steps, model, self._probed, legal, int8=False)

    def _build(self) -> None:
        game, network = self._game, self._config.network
        encoding = Encoding(game, network.architecture.patterns(game))
        self._trained, self._averaged = (
            Classic(encoding, network.stages, network.architecture.hidden) for _ in range(2)
        )
        self._trained.randomise(self._rng)
        self._averaged.weights[:] = self._trained.weights
        if tables := self._config.tables:
            self._trained = self._trained.informed_by(open_tables(game, tables))
        self._probed = game.random_positions(1, np.random.default_rng(0))

    def _new_window(self, part: ReplayConfig) -> GameWindow:
        return GameWindow(self._game, part)

    def _train(self, steps: int, seconds: float, steps_per_second: float) -> LearnerReport:
        config, average, errors = self._config.learner, self._averaged.weights, []
        for _ in beating(steps, seconds):
            self.steps += 1
            rate = learning_rate(config, self.steps)
            errors.append(self._learn(self.window.training, config.batch_size, self._rng, rate))
            average += averaging_rate(config, self.steps) * (self._trained.weights - average)
        return LearnerReport(len(errors), {"value": float(np.mean(errors))})

    def _measure(self, window: GameWindow, rng: np.random.Generator) -> Losses:
        count = max(1, self._config.learner.batch_size // self.held_out_updates)
        return {"value": self._learn(window, count, rng, rate=0)}

    def _learn(
        self, window: GameWindow, count: int, rng: np.random.Generator, rate: float
    ) -> float:
        config, linear = self._config.learner, self._config.linear
        games, ends = window.sample(count, rng)
        # With a deep search a step is long, so it goes a few games at a time.
        errors = []
        for part in np.split(games, ends[:-1][:: max(1, GAMES_AT_ONCE >> 2 * linear.depth)]):
            errors.append(
                self._trained.native.learn(
                    part, linear.rule, linear.depth, config.value_lambda, rate
                )
            )
            beat()
        return float(np.mean(errors))

    def _save(self) -> tuple[bytes, dict[str, Any]]:
        tensors = {"network": self._trained.weights, "averaged": self._averaged.weights}
        return safetensors.numpy.save(tensors), {"trainer": {"steps": self.steps}}

    def _restore(self, files: Files, state: dict[str, Any]) -> None:
        tensors, self.steps = safetensors.numpy.load(files[TENSORS_FILE]), state["trainer"]["steps"]
        for name, model in (("network", self._trained), ("averaged", self._averaged)):
            stored = tensors[name]
            model.weights[:] = with_later_features(stored, self._game, model.stages, model.hidden)
