"""Trains a small, fast network to imitate a player, and measures what was kept."""

import logging
import math
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np
import torch

from sparring.config.loading import DEFAULT_PRESET, Overrides, load_config, override, resolve
from sparring.config.schema import MAX_SIMULATIONS, Config
from sparring.errors import UsageError
from sparring.evaluator.match import check_games, match
from sparring.evaluator.scores import MatchResult
from sparring.games import Game, GameSpec, chosen_game
from sparring.learner.distillation import GAMES_AT_ONCE, ROWS_AT_ONCE, relabelled, self_played
from sparring.learner.dry_run import on_a_working_device
from sparring.learner.finding import with_patterns_of
from sparring.learner.learner import Learner
from sparring.learner.precision import on_threads
from sparring.models.inference.model import Model
from sparring.models.inference.quantise import halve
from sparring.models.inference.weights import Evaluates, Probe, load_checked
from sparring.models.networks.reading import read_network
from sparring.play.players.cost import Cost, measure_cost
from sparring.play.players.network import (
    DEFAULT_SIMULATIONS,
    LONGEST_MOVE,
    SHORTEST_MOVE,
)
from sparring.play.players.player import Player
from sparring.play.players.spec import bare, is_model, open_player, pinned, read_model, run_of
from sparring.replay.batch import GameBatch
from sparring.replay.segments import Segments
from sparring.replay.store import read_games
from sparring.run.folder import RunFolder
from sparring.serving.in_process import ServedNetwork
from sparring.serving.lane import FULL_BATCH
from sparring.signals import Stopped, keeping, nothing_written
from sparring.text import new_path, room_for, write_new

STUDENT = {"growth.times": 0, "pacing.reuse": 4, "replay.window_fraction": 1}
DENSE_WIDTH = 128  # at most; on equal time that beats a student as wide as the presets' networks
BOT_GAMES_AT_ONCE = 4  # it may be slow, and the clock is read between batches
POLICY_NUMBERS = 2**26  # that the teacher's unfinished games may hold, beside a GPU
DEFAULT_MINUTES, DEFAULT_MOVE_SECONDS = 2, 0.005
FEWEST_SIMULATIONS = 16  # with time for fewer, a slow teacher would overrun at every move

_log = logging.getLogger("sparring")


@dataclass(frozen=True)
class Distilled:
    path: str
    int8: bool  # false if the quantised student strayed, was not asked for, or has no such form
    replay_positions: int
    selfplay_positions: int
    teacher: Cost
    student: Cost
    move_agreement: float  # how often both like the same move best, in games not trained on
    value_error: float | None  # the mean difference between their values there
    move_seconds: float  # for each move of either side
    match: MatchResult  # for the student
    winner: Literal["student", "teacher"] | None  # None if the match's interval includes a draw
    device: str  # on which it learnt


@keeping(nothing_written)
def distill(
    player: str | Path,
    out: str | Path,
    *,
    minutes: float | None = None,
    positions: int | None = None,
    games: int = 200,
    move_seconds: float | None = None,
    overrides: Overrides | None = None,
    game: GameSpec | None = None,
    on_progress: Callable[[str], None] | None = None,
) -> Distilled:
    """Writes a student of `player` to the new file `out`.

    It learns for `minutes` or from `positions`, whichever ends first; with neither, two minutes.
    `overrides` are config keys for the student, such as `network.width`.
    Ctrl-C writes the student as it is by then.
    """
    if not all(limit is None or 0 < limit < math.inf for limit in (minutes, positions)):
        raise UsageError("minutes and positions must be above 0")
    if move_seconds is not None and not SHORTEST_MOVE <= move_seconds <= LONGEST_MOVE:
        raise UsageError(f"a move must take from {SHORTEST_MOVE} to {LONGEST_MOVE} seconds")
    seconds = 60 * (minutes or (math.inf if positions else DEFAULT_MINUTES))
    check_games(games)
    on_progress = on_progress or (lambda _: None)
    spec, path = pinned(str(player)), new_path(out)
    if is_model(spec) and bare(spec) != spec.strip():
        raise UsageError(f"a network teaches with no options; name {bare(spec)} alone")
    rules = chosen_game(game)
    with open_player(spec, rules) as teacher:
        teacher.game.require_duel("distill")
        model = (
            Model(read_model(spec, teacher.game), spec, teacher.game) if is_model(spec) else None
        )
        if model and model.linear and teacher.game.feature_count:
            model = None  # such features are made for a deep search, so it teaches as a bot does
        source, data = model or teacher, model.data if model else None
        config = _student_config(teacher.game, overrides or {}, has_values=bool(model))
        config = with_patterns_of(model.encoding, config) if model else config
        config, problem = on_a_working_device(config)
        if problem:
            _log.warning(problem)
        rng, learner = np.random.default_rng(config.seed), Learner(config)
        counts = {"replay": 0, "selfplay": 0}

        def stopped() -> Stopped:
            if not learner.steps:
                return nothing_written()
            if not path.exists():
                _write_student(learner, config, path)
            learnt = sum(counts.values())
            return Stopped(f"wrote {path}, the student after {learnt:,} positions, untested")

        with keeping(stopped):
            with room_for(path, len(learner.snapshot(0).model)):
                on_progress("the teacher plays the games that the student will be tested on")
                labels = _served(model, config, learner.trainer.device) if model else teacher
                exam = self_played(labels, rng, GAMES_AT_ONCE if data else 4 * BOT_GAMES_AT_ONCE)
                on_gpu = isinstance(labels, ServedNetwork) and learner.trainer.device.type == "cuda"
                batches = _teaching_data(labels, run_of(spec), rng, on_gpu=on_gpu)
                _train(learner, config, batches, counts, seconds, positions, on_progress)
            stored, student, int8 = _write_student(learner, config, path)

            on_progress("timing")
            choices, actions = exam.legal_count > 1, teacher.game.actions
            seen = Probe.of(student, exam.state[choices], exam.legal_mask(actions)[choices])
            liked = exam.dense_policy(actions)[choices].argmax(axis=1)
            teacher_cost = measure_cost(source, data, exam)

    if model:
        shortest = FEWEST_SIMULATIONS * teacher_cost.seconds_per_move / DEFAULT_SIMULATIONS
        move_seconds = move_seconds or max(DEFAULT_MOVE_SECONDS, round(shortest, 3))
        spec = f"{spec}:{_timed(model, move_seconds)}"
    else:  # a bot keeps its own pace, and the student gets as long
        move_seconds = min(max(SHORTEST_MOVE, teacher_cost.seconds_per_move), LONGEST_MOVE)
    try:
        student_cost = measure_cost(written := Model(stored), stored, exam)
        played = match(
            f"{path.absolute()}:{_timed(written, move_seconds)}",
            spec,
            games=games,
            on_progress=lambda so_far: on_progress(f"{so_far.games} games played"),
        )
    except KeyboardInterrupt:
        raise stopped() from None
    return Distilled(
        path=str(path),
        int8=int8,
        replay_positions=counts["replay"],
        selfplay_positions=counts["selfplay"],
        teacher=teacher_cost,
        student=student_cost,
        move_agreement=float((seen.policy.argmax(axis=1) == liked).mean()),
        value_error=float(np.abs(seen.value - exam.value[choices]).mean()) if data else None,
        move_seconds=move_seconds,
        match=played,
        winner="student"
        if played.score_low > 0.5
        else "teacher"
        if played.score_high < 0.5
        else None,
        device=learner.trainer.device.type,
    )


def _timed(model: Model, seconds: float) -> str:
    """Options for the search that it plays best by, of those with no solver to help them."""
    by_alpha_beta = model.lookahead and not model.game.solver
    return f"seconds={seconds}" if by_alpha_beta else f"sims={MAX_SIMULATIONS},seconds={seconds}"


def _student_config(game: Game, overrides: Overrides, *, has_values: bool) -> Config:
    """The game's own preset has the kind of network that suits a CPU."""
    # A network's values are worth more than the results of its games. A bot has no values.
    fixed = {"game": game.id, "learner.value_lambda": 0 if has_values else 1}
    student = load_config(DEFAULT_PRESET, STUDENT | {"game": game.id})
    if student.network.architecture.is_dense:
        student = override(student, {"network.width": min(student.network.width, DENSE_WIDTH)})
    fixed |= {"actors.device": "cpu", "replay.held_out": 0}
    student = resolve(override(override(student, overrides), fixed))
    if not student.recipe.simulates:
        raise UsageError(f"a student needs a policy, and a {student.network.kind} model has none")
    return student


def _write_student(learner: Learner, config: Config, path: Path) -> tuple[bytes, Evaluates, bool]:
    """The file's bytes, the model in them, and whether it is in int8."""
    weights = learner.snapshot(0).weights(0, kernel=False)  # an int8 file, which is the smaller
    if not config.network.architecture.quantises:
        write_new(path, stored := halve(weights.float_model))
        return stored, Model(stored), False
    loaded = load_checked(weights, config.actors.int8_tolerance)
    int8 = None if loaded.fallback else weights.int8_model
    write_new(path, stored := int8 or weights.float_model)
    return stored, loaded.model, bool(int8)


def _served(model: Model, config: Config, device: torch.device) -> Evaluates:
    """A classic model has no torch form, and a user's own network has none without its code."""
    if model.linear or model.spec.network.architecture.needs_module:
        return model
    served = ServedNetwork(read_network(model), config, device)
    if served.notice:
        _log.warning(served.notice)
    return served


def _teaching_data(
    teacher: Evaluates | Player, run: RunFolder | None, rng: np.random.Generator, *, on_gpu: bool
) -> Iterator[tuple[str, GameBatch]]:
    """The teacher's replay, newest first, and when that runs out its self-play."""
    game, rows = teacher.game, FULL_BATCH if on_gpu else ROWS_AT_ONCE
    games_at_once = BOT_GAMES_AT_ONCE if isinstance(teacher, Player) else GAMES_AT_ONCE
    if on_gpu:
        fitting = POLICY_NUMBERS // (game.actions * game.typical_length)
        games_at_once = min(max(games_at_once, fitting), FULL_BATCH)
    if run and not isinstance(teacher, Player):
        numbers = reversed(Segments(run.storage).numbers())
        for games in read_games(run.storage, numbers, _log.warning):
            yield from (("replay", batch) for batch in relabelled(teacher, games, rows))
    while True:
        yield "selfplay", self_played(teacher, rng, games_at_once)


def _train(
    learner: Learner,
    config: Config,
    batches: Iterator[tuple[str, GameBatch]],
    counts: dict[str, int],
    seconds: float,
    positions: int | None,
    on_progress: Callable[[str], None],
) -> None:
    """Adds to `counts` the positions that it learns from, by their origin."""
    deadline, most = time.monotonic() + seconds, positions or math.inf
    with on_threads(config.learner.threads or 1):
        for origin, batch in batches:
            learner.window.add(batch)
            counts[origin] += batch.positions
            learner.train(round(config.pacing.reuse * batch.positions / config.learner.batch_size))
            if (learnt := sum(counts.values())) >= most or time.monotonic() > deadline:
                break
            on_progress(f"{learnt:,} positions learnt")
