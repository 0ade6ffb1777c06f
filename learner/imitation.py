"""Fits a network to people's moves, for as long as it gets better on games that are set aside."""

import copy
import itertools
import math
import time
from collections.abc import Callable
from functools import partial

import numpy as np
import torch

from sparring.config.schema import Config, ReplayConfig
from sparring.errors import DivergedError
from sparring.games import Game, draw_seed
from sparring.gpu.device import choose_device
from sparring.learner.bands import UNRATED, Bands
from sparring.learner.precision import without_denormals
from sparring.learner.schedule import joined_steps
from sparring.learner.trainer import Trainer
from sparring.learner.window import Window
from sparring.models.networks.skilled import SkilledNetwork
from sparring.replay.people import PlayedGames

CHECKS_IN_A_PASS, FEWEST_STEPS, MOST_STEPS = 2, 10, 2000  # between checks
PATIENCE = 3  # checks without a gain
CHECKED_POSITIONS, ROWS_AT_ONCE = 40_000, 2000
# A window takes twice its bytes for a moment, when a position needs wider rows than the others.
TRAINING_BYTES, VALIDATION_BYTES = 700e6, 100e6
REUSE = 2  # samples for each position that passes through a window too small for them all


class Examples:
    """People's moves, each with the skill of its player's band, in a window of bounded size."""

    def __init__(
        self, game: Game, games: PlayedGames, bands: Bands, config: Config, most_bytes: float
    ) -> None:
        skills = np.array([each.skill for each in bands.levels().levels if each.fitted], np.float32)
        # Someone with too few games to be rated is most often a newcomer.
        self._skills = skills[np.where(bands.of_player == UNRATED, 0, bands.of_player)]
        self.count, self._owed = int(games.choice_counts.sum()), 0.0
        whole = ReplayConfig(window_positions=self.count, window_fraction=1, min_positions=1)
        self.window = Window(game, whole, 0, choose_device(config.learner.device), most_bytes)
        rng = np.random.default_rng(config.seed)
        self._parts = (part for _ in itertools.count() for part in games.choices(game, rng))
        while self.window.added < self.window.capacity:
            self._add_part()

    def move_on(self, samples: int) -> None:
        """After so many were drawn. If the window cannot hold all the games, they take turns."""
        self._owed += samples / REUSE
        while self._owed > 0 and self.window.capacity < self.count:
            self._owed -= self._add_part()

    def _add_part(self) -> int:
        part = next(self._parts)
        self.window.add(part.batch, self._skills[part.player])
        return len(part.player)


class Fit:
    """Trains a network, and remembers the weights that did best, which may be its first."""

    def __init__(self, network: SkilledNetwork, config: Config) -> None:
        self._network, self._config = network, config
        self._trainer = Trainer(network, config.learner)
        self._kept = _weights(self._trainer)
        self._best = math.inf
        self.passes = 0.0  # over the games

    def run(
        self,
        training: Examples,
        validation: Window,
        seconds: float,
        on_progress: Callable[[str], None],
    ) -> None:
        trainer, config, deadline = self._trainer, self._config.learner, time.monotonic() + seconds
        rng, a_pass = np.random.default_rng(self._config.seed), training.count / config.batch_size
        stretch = int(np.clip(a_pass / CHECKS_IN_A_PASS, FEWEST_STEPS, MOST_STEPS))
        check, waited = partial(self._check, validation, draw_seed(rng)), 0
        check()
        while waited < PATIENCE and time.monotonic() < deadline:
            goal, best = trainer.steps + stretch, self._best
            try:
                with without_denormals():
                    while trainer.steps < goal and time.monotonic() < deadline:
                        joined = joined_steps(config, trainer.steps)
                        trainer.step(training.window, joined, draw_seed(rng))
                        self.passes = trainer.steps / a_pass
                        training.move_on(joined * config.batch_size)
            finally:  # after Ctrl-C too, or the steps since the last check would be lost
                loss = check()
            if not np.isfinite(loss):
                raise DivergedError(f"the loss is NaN or infinite at step {trainer.steps}")
            waited = 0 if loss < best else waited + 1
            on_progress(f"{self.passes:.1f} passes over the games, loss {loss:.4f}")

    def best_model(self) -> bytes:
        self._network.cpu().load_state_dict(self._kept)
        return self._network.to_onnx()

    def _check(self, validation: Window, seed: int) -> float:
        """The policy's loss. The seed draws the same positions each time."""
        rng, size = np.random.default_rng(seed), min(CHECKED_POSITIONS, 4 * len(validation))
        batches = (validation.sample(ROWS_AT_ONCE, rng) for _ in range(1 + size // ROWS_AT_ONCE))
        loss = np.mean([float(self._trainer.measure(each, averaged=True)[0]) for each in batches])
        if loss < self._best:
            self._kept, self._best = _weights(self._trainer), float(loss)
        return float(loss)


def _weights(trainer: Trainer) -> dict[str, torch.Tensor]:
    return copy.deepcopy(trainer.averaged.state_dict())
