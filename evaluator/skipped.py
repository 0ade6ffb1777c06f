"""Rates the checkpoints that a run's evaluator had no time for."""

import logging
from collections.abc import Callable
from pathlib import Path

from sparring.config.loading import override
from sparring.errors import DamagedError, UsageError
from sparring.evaluator.assignment import assign
from sparring.evaluator.evaluator import Evaluator, gather_league
from sparring.evaluator.ladder.analysis import Ladder
from sparring.evaluator.ladder.report import ladder, review
from sparring.run.arena import read_evaluations, write_evaluation
from sparring.run.folder import RunFolder

_warn = logging.getLogger("sparring").warning


def evaluate(
    run: str | Path, *, again: bool = False, on_progress: Callable[[int, int], None] | None = None
) -> Ladder:
    """Rates each kept checkpoint that has no rating, and brings the run's page and best up to date.

    With `again`, the others are rated anew too. `on_progress` gets the number of the checkpoint
    that is about to play, and how many are left. Each result is saved as it comes.
    """
    folder = RunFolder.existing(run)
    with folder.storage.locked():
        if not (numbers := folder.checkpoints.numbers()):
            raise UsageError(f"{run} has no checkpoint yet")
        done = {each.checkpoint: each for each in read_evaluations(folder.storage, _warn)}
        wanted = [number for number in numbers if again or number not in done]
        config = override(folder.config(), {"evaluator.workers": 1})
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
                    done[number] = evaluator.evaluate(job)
                    write_evaluation(folder.storage, done[number])
                    for problem in done[number].problems:
                        _warn(problem)
        finally:
            review(folder, live=False)
    return ladder(run)
