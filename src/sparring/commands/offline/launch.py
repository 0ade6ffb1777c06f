"""From checking the stored games to recording how the run ended."""

import threading
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

import psutil
import torch

from sparring.cluster.footprint import check_memory
from sparring.cluster.placement import learner_threads
from sparring.commands.offline.loop import OfflineLoop
from sparring.config.schema import Config, LimitConfig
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
from sparring.run.events import Evaluated, Notice, Observer
from sparring.run.folder import RunFolder, State
from sparring.run.launching import launched
from sparring.run.origin import read_origin, write_origin
from sparring.signals import stopping_on_signals


def launch_offline(
    run: RunFolder,
    config: Config,
    limit: LimitConfig,
    league: dict[str, bytes | None],
    sources: Sequence[str | Path],
    observer: Observer | None,
    prepare: Callable[[ExitStack], None],
) -> None:
    """`prepare` makes the folder, once nothing is left to refuse, and holds its lock."""
    game, stop = get_game(config.game), threading.Event()
    with ExitStack() as stack:
        stack.enter_context(stopping_on_signals(stop))
        games = StoredGames(game, sources, finished_only=config.recipe.needs_endings)
        on_gpu = config.recipe.uses_gpu and choose_device(config.learner.device).type == "cuda"
        check_memory(config, psutil.virtual_memory().available, 0, on_gpu=on_gpu)
        threads = learner_threads(config, torch.get_num_threads(), on_gpu=on_gpu)
        stack.enter_context(on_threads(threads))
        working, problem = on_a_working_device(config) if on_gpu else (config, None)
        learner = new_learner(working)
        prepare(stack)
        with launched(run, config, lambda: review(run, live=False)):
            write_origin(run.storage, replace(read_origin(run.storage), threads=threads))
            with Watchers(run, config, observer) as emit:
                run.write_state(State("running", metrics_address=emit.endpoint))
                if problem:
                    emit(Notice(problem))
                OfflineLoop(run, config, limit, learner, emit).run(games, stop)
                emit.flush()  # the page is drawn from the metrics
                if league and not stop.is_set():
                    _evaluate_last(run, config, league, emit)
                else:
                    review(run, live=False)
            run.write_state(State("stopped" if stop.is_set() else "finished"))


def _evaluate_last(
    run: RunFolder, config: Config, league: dict[str, bytes | None], emit: Observer
) -> None:
    """Only the last, so that all the time until then goes to the learner."""

    def warn(message: str) -> None:
        emit(Notice(message))

    last = run.checkpoints.manifest(run.checkpoints.numbers()[-1])
    if not (job := assign(run.checkpoints, last, (), (), warn)):
        return
    evaluation = Evaluator(config, league).evaluate(job)
    write_evaluation(run.storage, evaluation)
    for problem in evaluation.problems:
        warn(problem)
    verdict = review(run, live=False)
    elo = verdict.league_elo.get(last.number)
    evaluated = Evaluated(
        checkpoint=last.number,
        league_elo=elo,
        scores=evaluation.scores(),
        variety=evaluation.variety,
        endgame_error=evaluation.endgame_error,
        alarms=tuple(sorted({alarm.kind for alarm in verdict.alarms})),
        best=last.number,
        best_league_elo=elo,
    )
    emit(evaluated)
