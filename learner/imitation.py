"""Fits a network to people's moves, for as long as it gets better on games that are set aside."""

import copy
import time
from collections.abc import Callable, Sequence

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
from sparring.learner.window import Samples, Window
from sparring.models.networks.skilled import SkilledNetwork
from sparring.replay.people import PlayedGames

CHECKS_IN_A_PASS, FEWEST_STEPS, MOST_STEPS = 2, 10, 2000  # between checks
PATIENCE = 3  # checks without a gain
CHECKED_POSITIONS, ROWS_AT_ONCE = 40_000, 4000


def banded_window(game: Game, games: PlayedGames, bands: Bands, device: str) -> Window:
    """People's moves, each with the skill of its player's band."""
    skills = np.array([level.skill for level in bands.levels().levels if level.fitted], np.float32)
    # Someone with too few games to be rated is most often a newcomer.
    of_player = skills[np.where(bands.of_player == UNRATED, 0, bands.of_player)]
    size = int(games.choices().sum())
    whole = ReplayConfig(window_positions=size, window_fraction=1, min_positions=1)
    window = Window(game, whole, 0, choose_device(device))
    for part in games.parts():
        kept = part.choices()
        window.add(part.batch.only(kept), of_player[part.movers()[kept]])
    return window


def fit(
    network: SkilledNetwork,
    config: Config,
    training: Window,
    validation: Window,
    deadline: float,
    on_progress: Callable[[str], None],
) -> None:
    """Leaves in `network` the weights that did best, which may be those that it came with."""
    trainer, rng = Trainer(network, config.learner), np.random.default_rng(config.seed)
    batch_size = config.learner.batch_size
    size = min(CHECKED_POSITIONS, 4 * len(validation))
    checked = [validation.sample(ROWS_AT_ONCE, rng) for _ in range(1 + size // ROWS_AT_ONCE)]
    a_pass = len(training) / batch_size
    stretch = int(np.clip(a_pass / CHECKS_IN_A_PASS, FEWEST_STEPS, MOST_STEPS))
    best, kept, waited = _policy_loss(trainer, checked), _weights(trainer), 0
    while waited < PATIENCE and time.monotonic() < deadline:
        goal = trainer.steps + stretch
        with without_denormals():
            while trainer.steps < goal and time.monotonic() < deadline:
                trainer.step(training, joined_steps(config.learner, trainer.steps), draw_seed(rng))
        if not np.isfinite(loss := _policy_loss(trainer, checked)):
            raise DivergedError(f"the loss is NaN or infinite at step {trainer.steps}")
        best, kept, waited = (
            (loss, _weights(trainer), 0) if loss < best else (best, kept, waited + 1)
        )
        on_progress(f"{trainer.steps / a_pass:.1f} passes over the games, loss {loss:.4f}")
    network.cpu().load_state_dict(kept)


def _policy_loss(trainer: Trainer, batches: Sequence[Samples]) -> float:
    return float(np.mean([float(trainer.measure(each, averaged=True)[0]) for each in batches]))


def _weights(trainer: Trainer) -> dict[str, torch.Tensor]:
    return copy.deepcopy(trainer.averaged.state_dict())
