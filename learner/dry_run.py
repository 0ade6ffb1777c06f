"""Real training on random games, to time a device, or find that it does not work, before a run."""

import sys
import time
from typing import Any

import numpy as np

from sparring.config.loading import override
from sparring.config.schema import Config
from sparring.games import get_game
from sparring.gpu.device import choose_device
from sparring.gpu.streams import WARM_UP
from sparring.learner.base import BaseLearner, new_learner
from sparring.learner.distillation import self_played
from sparring.play.players.spec import open_player

GAMES = 16
FEWEST_POSITIONS = 2000
SETTINGS = {"replay.window_fraction": 1, "replay.min_positions": 1, "growth.times": 0}


def dry_run(config: Config) -> BaseLearner[Any]:
    """At the config's largest batch, so that a GPU that is too small fails here."""
    batch = config.learner.batch_size
    room = {"replay.window_positions": max(FEWEST_POSITIONS, batch)}
    learner = new_learner(override(config, SETTINGS | room))
    teacher = open_player("random", get_game(config.game))
    games = self_played(teacher, np.random.default_rng(0), GAMES)
    while len(learner.window) < batch:  # or a step through whole games would be a short one
        learner.window.add(games)
    learner.steps = config.learner.max_joined_steps**2 * config.learner.decay_steps
    updates = WARM_UP + 1 if learner.hardware().device == "cuda" else 1  # the last is a graph
    learner.train(updates * (config.learner.max_joined_steps if config.recipe.joins_steps else 1))
    return learner


def learner_speed(learner: BaseLearner[Any], config: Config, seconds: float) -> float:
    """Samples a second."""
    started = time.perf_counter()
    steps = learner.train(sys.maxsize, seconds).steps
    return steps * config.learner.batch_size / (time.perf_counter() - started)


def on_a_working_device(config: Config) -> tuple[Config, str | None]:
    """With `learner.device: auto`, a GPU that fails gives way to the CPU. Also says why."""
    if config.learner.device == "auto" and choose_device("auto").type == "cuda":
        try:
            dry_run(config)
        except Exception as error:  # drivers and kernels raise all kinds
            problem = f"the GPU failed a training step, so the learner uses the CPU: {gist(error)}"
            return override(config, {"learner.device": "cpu"}), problem
    return config, None


def gist(error: Exception) -> str:
    return str(error).strip().partition("\n")[0][:300] or repr(error)
