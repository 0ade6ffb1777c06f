"""Which checkpoint came from which, and going back to an earlier one."""

from collections.abc import Iterator
from dataclasses import replace

from sparring.errors import DamagedError
from sparring.run.checkpoints import Checkpoints, Lineage, Warn
from sparring.run.folder import RunFolder


def ancestors(checkpoints: Checkpoints, number: int) -> Iterator[int]:
    """Nearest first. A checkpoint whose manifest is damaged is taken to follow the one before."""
    while True:
        try:
            parent = checkpoints.manifest(number).lineage.parent or 0
        except DamagedError:
            parent = number - 1
        if not 0 < parent < number:
            return
        yield (number := parent)


def roll_back(run: RunFolder, number: int, games: int, positions: int, warn: Warn) -> int:
    """Saves that checkpoint again as the newest, and returns its new number. Nothing is deleted.

    `games` and `positions` are the run's totals. Those played since the checkpoint stay in the
    store, but the learner no longer samples them.
    """
    checkpoints = run.checkpoints
    old, files = checkpoints.load(number)
    newest, _ = next(checkpoints.intact(warn))
    counters = replace(
        newest.counters,
        step=old.counters.step,
        games=games,
        positions=positions,
        positions_used=positions,
    )
    abandoned = (*old.lineage.abandoned, (old.counters.positions, positions))
    lineage = Lineage(number, abandoned)
    return checkpoints.write(checkpoints.next_number(), counters, files, lineage).number
