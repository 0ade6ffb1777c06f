"""From checking the stored games to recording how the run ended."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

import psutil
import torch

from sparring.cluster.footprint import check_memory
from sparring.cluster.placement import learner_threads
from sparring.commands.offline.loop import OfflineLoop
from sparring.errors import UsageError
from sparring.evaluator.assignment import assign
from sparring.evaluator.evaluator import Evaluator
from sparring.evaluator.ladder.report import review
from sparring.games import get_game
from sparring.gpu.device import choose_device
from sparring.learner.base import new_learner
from sparring.learner.dry_run import on_a_working_device
from sparring.learner.precision import on_threads
from sparring.monitoring.watchers import Watchers
from sparring.replay.sources import StoredGames
from sparring.run.evaluations import write_evaluation
from sparring.run.events import Notice, Observer, warning_once
from sparring.run.folder import State
from sparring.run.launching import Launch, launched
from sparring.run.origin import read_origin, write_origin
from sparring.signals import stopping_on_signals


def launch_offline(launch: Launch, sources: Sequence[str | Path]) -> None:
    run, config, stop = launch.run, launch.config, launch.stop
    game = get_game(config.game)
    if not config.recipe.actor:
        raise UsageError("a table learns from no stored games, so it cannot use --replay")
    if config.recipe.needs_own_games and not config.gradient.exact:
        raise UsageError(
            "a policy gradient learns only from the games that it has just played, so it cannot "
            "use --replay; go on from a run with --from"
        )
    with ExitStack() as stack:
        stack.enter_context(stopping_on_signals(stop))
        games = StoredGames(game, sources, finished_only=config.recipe.needs_endings)
        on_gpu = config.recipe.uses_gpu and choose_device(config.learner.device).type == "cuda"
        check_memory(config, psutil.virtual_memory().available, 0, on_gpu=on_gpu)
        threads = learner_threads(config, torch.get_num_threads(), on_gpu=on_gpu)
        stack.enter_context(on_threads(threads))
        working, problem = on_a_working_device(config) if on_gpu else (config, None)
        learner = new_learner(working)
        launch.prepare(stack)
        stack.enter_context(launched(launch, lambda: review(run, live=False)))
        write_origin(run.storage, replace(read_origin(run.storage), threads=threads))
        with Watchers(run, config, launch.observer) as emit:
            run.write_state(State("running", metrics_address=emit.endpoint))
            if problem:
                emit(Notice(problem))
            OfflineLoop(launch, learner, emit).run(games)
            emit.flush()  # the page is drawn from the metrics
            if launch.league and not stop.is_set():
                _evaluate_last(launch, emit)
            else:
                review(run, live=False)


def _evaluate_last(launch: Launch, emit: Observer) -> None:
    """Only the last, so that all the time until then goes to the learner."""
    run, warn = launch.run, warning_once(emit)
    last = run.checkpoints.manifest(run.checkpoints.numbers()[-1])
    if job := assign(run.checkpoints, last, (), (), warn):
        evaluation = Evaluator(launch.config, launch.league).evaluate(job)
        write_evaluation(run.storage, evaluation)
        for problem in evaluation.problems:
            warn(problem)
        emit(review(run, live=False).announcing(evaluation))
