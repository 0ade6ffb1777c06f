"""The classic learners. Their update rules are in native/models/linear/rules.hpp."""

import json

import numpy as np
import safetensors.numpy

from sparring.config.schema import Config
from sparring.errors import DivergedError
from sparring.games import get_game, random_positions
from sparring.games.encoding import Encoding
from sparring.games.tables import open_tables
from sparring.heartbeat import beat, beating
from sparring.learner.reports import Hardware, LearnerReport
from sparring.learner.schedule import averaging_rate, learning_rate
from sparring.models.feature_value import FeatureValue
from sparring.models.inference.model import classic_model
from sparring.models.inference.weights import Probe, Weights
from sparring.models.export import to_onnx
from sparring.models.spec import CLASSIC_WEIGHTS, Spec
from sparring.replay.held_out import HeldOutLosses, Losses, SplitWindow
from sparring.replay.window import GameWindow
from sparring.run.checkpoints import MODEL_FILE, STATE_FILE, TENSORS_FILE
from sparring.storage.storage import Files

GAMES_AT_ONCE = 1024  # and a quarter as many for each ply of depth
HELD_OUT_STEPS = 8  # between held-out batches, which are an eighth of the size


class LinearLearner:
    """As a Learner. A step goes through `learner.batch_size` positions, one update at a time."""

    def __init__(self, config: Config) -> None:
        self._config = config
        game, network = get_game(config.game), config.network
        self._rng = np.random.default_rng(config.seed)
        encoding = Encoding(game, network.patterns or game.patterns)
        self._trained, self._averaged = (
            classic_model(encoding, network.stages, network.hidden) for _ in range(2)
        )
        if isinstance(self._trained, FeatureValue):
            self._trained.randomise(self._rng)
            self._averaged.weights[:] = self._trained.weights
            if config.tables:
                self._trained = self._trained.informed_by(open_tables(game, config.tables))
        self.window = SplitWindow(config.replay, lambda part: GameWindow(game, part))
        self._held_out = HeldOutLosses(HELD_OUT_STEPS, self.measure_held_out)
        self._probed = random_positions(game, 1, np.random.default_rng(0))
        self.steps = 0

    def hardware(self) -> Hardware:
        return Hardware("cpu", "fp32", len(self._trained.weights), None, self._config.network.title)

    def train(
        self, steps: int, seconds: float = float("inf"), steps_per_second: float = 0
    ) -> LearnerReport:
        """At least one step and at most `steps`, stopping early when the time is up."""
        errors = [self._step() for _ in beating(steps, seconds)]
        losses = {"value": float(np.mean(errors))}
        held_out = self._held_out.after(self.steps, len(errors))
        return LearnerReport(len(errors), losses, len(self.window), held_out)

    def measure_held_out(self, rng: np.random.Generator) -> Losses:
        """The rule's error on some held-out games, if there are any. Rate 0 learns nothing."""
        if not len(self.window.held_out):
            return {}
        count = max(1, self._config.learner.batch_size // HELD_OUT_STEPS)
        return {"value": self._learn(self.window.held_out, count, rng, 0)}

    def _step(self) -> float:
        config = self._config.learner
        self.steps += 1
        rate = learning_rate(config, self.steps)
        error = self._learn(self.window.training, config.batch_size, self._rng, rate)
        average = self._averaged.weights
        average += averaging_rate(config, self.steps) * (self._trained.weights - average)
        return error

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

    def weights(self, version: int) -> Weights:
        return Weights(version, self._export(), None, Probe.of(self._averaged, self._probed))

    def checkpoint(self) -> Files:
        tensors = {"network": self._trained.weights, "averaged": self._averaged.weights}
        state = {"trainer": {"steps": self.steps}, "sampler": self._rng.bit_generator.state}
        return {
            MODEL_FILE: self._export(),
            TENSORS_FILE: safetensors.numpy.save(tensors),
            STATE_FILE: json.dumps(state).encode(),
        }

    def restore(self, files: Files) -> None:
        state, tensors = json.loads(files[STATE_FILE]), safetensors.numpy.load(files[TENSORS_FILE])
        self._trained.weights[:], self._averaged.weights[:] = (
            tensors["network"],
            tensors["averaged"],
        )
        self.steps, self._rng.bit_generator.state = state["trainer"]["steps"], state["sampler"]

    def _export(self) -> bytes:
        if not np.isfinite(self._averaged.weights).all():
            raise DivergedError(f"the weights are NaN or infinite at step {self.steps}")
        encoding, weights = self._averaged.encoding, {CLASSIC_WEIGHTS: self._averaged.weights}
        return to_onnx(Spec.of(encoding, self._config.network), encoding, weights)
