"""An actor's rate beside the bare network's and the bare search's, and the learner's."""

import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from sparring.actors.base import new_actor
from sparring.actors.timing import WARM_UP_SHARE, NoNetwork, self_play_pace
from sparring.cluster.placement import learner_threads, prepare_here
from sparring.config.loading import (
    DEFAULT_PRESET,
    PRESETS,
    Overrides,
    load_config,
    override,
    resolve,
)
from sparring.config.schema import Config
from sparring.errors import UsageError
from sparring.games import GameSpec, States, get_game
from sparring.learner.base import new_learner
from sparring.learner.dry_run import dry_run, learner_speed
from sparring.learner.precision import on_threads
from sparring.models.inference.kernel import Kernel
from sparring.models.inference.model import Model
from sparring.models.inference.weights import Weights, load_checked
from sparring.run.folder import RunFolder
from sparring.storage import is_remote
from sparring.text import user_path

TURN_SECONDS = 0.25
APART_SHARE = 0.2  # of the time, for each of the bare search and the learner
BARE_BATCHES = 16
MAX_SECONDS = 3600


@dataclass(frozen=True)
class Speed:
    """Evaluations are the rows that pass through the network, and none that is reused.

    Self-play with no tree search has no batches of leaves, and so only its games are counted.
    """

    selfplay_evals_per_second: float | None
    network_evals_per_second: float | None
    games_per_second: float
    ratio: float | None
    batch_size: int
    int8: bool
    search_leaves_per_second: float | None  # on one core, with no network
    learner_samples_per_second: float  # at its largest batch, on a GPU or on `learner.threads`
    learner_device: str


def bench(
    source: str | Path = DEFAULT_PRESET,
    *,
    overrides: Overrides | None = None,
    seconds: float = 10,
    game: GameSpec | None = None,
) -> Speed:
    """A preset or a file is timed with untrained weights, and a run with its newest checkpoint.

    Self-play and the network take turns, so that a change in the machine's load reaches both.
    """
    if not 0 < seconds <= MAX_SECONDS:
        raise UsageError(f"seconds must be above 0 and at most {MAX_SECONDS}, not {seconds:g}")
    config, weights = config_and_weights(source, overrides or {}, game)
    if not config.recipe.actor:
        alone = override(config, {"learner.threads": config.learner.threads or 1})
        learner, started = new_learner(alone), time.perf_counter()
        rate = learner.train(sys.maxsize, seconds).games / (time.perf_counter() - started)
        return Speed(None, None, rate, None, 1, False, None, rate, learner.hardware().device)
    with on_threads(learner_threads(config, 1)):
        learner = dry_run(config)
        learning = learner_speed(learner, config, APART_SHARE * seconds), learner.hardware().device
    actor = new_actor(config, weights, np.random.SeedSequence(0))
    if not config.recipe.simulates:
        started = time.perf_counter()
        rate = actor.play(seconds, sys.maxsize)[0].games / (time.perf_counter() - started)
        return Speed(None, None, rate, None, 1, False, None, *learning)
    size = actor.play(max(WARM_UP_SHARE * seconds, 1), sys.maxsize)[0].games_in_flight
    bare, rng = load_checked(weights, config.actors.int8_tolerance), np.random.default_rng(0)
    rules, games, played, calls = get_game(config.game), 0, 0, 0
    batches = [_bare(bare.model, rules.random_positions(size, rng)) for _ in range(BARE_BATCHES)]
    playing = evaluating = 0.0
    while playing + evaluating < seconds:
        started = time.perf_counter()
        report, _ = actor.play(TURN_SECONDS, sys.maxsize)
        games, played = games + report.games, played + report.evaluations
        playing += time.perf_counter() - started

        started = time.perf_counter()
        while time.perf_counter() - started < TURN_SECONDS:
            batches[(calls := calls + 1) % BARE_BATCHES]()
        evaluating += time.perf_counter() - started
    selfplay, network = played / playing, calls * size / evaluating
    int8 = config.actors.int8 and not bare.fallback
    bare_search = override(config, {"actors.lost_starts": 0})  # whose quick games have no search
    search = self_play_pace(bare_search, NoNetwork(config), APART_SHARE * seconds).leaves
    rates = selfplay, network, games / playing, selfplay / network
    return Speed(*rates, size, int8, search, *learning)


def _bare(model: Model | Kernel, states: States) -> Callable[[], object]:
    """ONNX Runtime is handed its inputs ready made. The kernel reads the positions itself."""
    if isinstance(model, Kernel):
        return partial(model.evaluate, states)
    return partial(model.session.run, None, model.feed(states))


def config_and_weights(
    source: str | Path, overrides: Overrides, game: GameSpec | None = None
) -> tuple[Config, Weights]:
    is_run = source not in PRESETS and (is_remote(source) or user_path(source).is_dir())
    run = RunFolder.existing(source) if is_run else None
    if run:
        run.game(game)
        config = override(stored := run.config(), overrides, ("game",))
        if config.network.model_copy(update={"module": stored.network.module}) != stored.network:
            raise UsageError("a run is timed with its own network; time a preset to try another")
    else:
        config = load_config(source, overrides, game=game)
    prepare_here(config := resolve(config), lambda _: None)
    learner = new_learner(override(config, {"learner.device": "cpu"}))
    if run:
        _, files = next(run.checkpoints.intact(lambda _: None), (None, None))
        if files is None:
            raise UsageError(f"{run.location} has no usable checkpoint yet")
        learner.restore(files)
    return config, learner.weights(0)
