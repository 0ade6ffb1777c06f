"""Going back to an earlier checkpoint."""

from dataclasses import replace

from sparring.run.checkpoints import Warn
from sparring.run.folder import RunFolder
from sparring.run.numbering import next_number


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
        games=max(games, old.counters.games),  # a table's are not stored
        positions=positions,
        positions_used=positions,
    )
    new = next_number(run.storage)
    abandoned = (*old.lineage.abandoned, (old.counters.positions, positions))
    lineage = replace(old.lineage_of_child(new), abandoned=abandoned)
    return checkpoints.write(new, counters, files, lineage).number
