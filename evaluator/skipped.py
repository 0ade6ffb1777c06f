"""Rates the checkpoints that a run's evaluator had no time for."""

import logging
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from sparring.config.loading import override
from sparring.errors import DamagedError, UsageError
from sparring.evaluator.assignment import assign
from sparring.evaluator.evaluator import Evaluator, gather_league
from sparring.evaluator.ladder.analysis import Ladder
from sparring.evaluator.ladder.report import ladder, review
from sparring.games import GameSpec
from sparring.run.evaluations import Evaluation, read_evaluations, write_evaluation
from sparring.run.folder import RunFolder

_warn = logging.getLogger("sparring").warning


def evaluate(
    run: str | Path,
    *,
    game: GameSpec | None = None,
    again: bool = False,
    on_progress: Callable[[int, int], None] | None = None,
) -> Ladder:
    """Rates each kept checkpoint that has no rating, and brings the run's page and best up to date.

    With `again`, the others are rated anew too. `on_progress` gets the number of the checkpoint
    that is about to play, and how many are left. Each result is saved as it comes.
    """
    folder = RunFolder.existing(run)
    folder.game(game)
    with folder.storage.locked():
        if not (numbers := folder.checkpoints.numbers()):
            raise UsageError(f"{run} has no checkpoint yet")
        done = {each.checkpoint: each for each in read_evaluations(folder.storage, _warn)}
        config = override(folder.config(), {"evaluator.workers": 1})
        simulations = config.evaluator.simulations
        done = {number: each for number, each in done.items() if each.simulations == simulations}
        wanted = [n for n in numbers if again or n not in done or not done[n].league]
        try:
            evaluator = Evaluator(config, gather_league(config))
        except UsageError as error:
            raise UsageError(f"among the evaluator's opponents: {error}") from None
        try:
            for i, number in enumerate(wanted):
                if on_progress:
                    on_progress(number, len(wanted) - i)
                try:
                    checkpoint = folder.checkpoints.manifest(number)
                except DamagedError as error:
                    _warn(f"skipping damaged checkpoint {number}: {error}")
                    continue
                if job := assign(folder.checkpoints, checkpoint, done, [*done.values()], _warn):
                    done[number] = _renewed(done.get(number), evaluator.evaluate(job))
                    write_evaluation(folder.storage, done[number])
                    for problem in done[number].problems:
                        _warn(problem)
        finally:
            review(folder, live=False)
    return ladder(run)


def _renewed(old: Evaluation | None, new: Evaluation) -> Evaluation:
    """Games that cannot be played again stay: a rival may be deleted, or an engine may fail."""
    if old is None:
        return new
    unrated = {name: games for name, games in old.league.items() if name not in old.anchors}
    return replace(
        new,
        league=unrated | new.league,
        direct=old.direct | new.direct,
        home=old.home | new.home,
        halfway=new.halfway or old.halfway,
    )
