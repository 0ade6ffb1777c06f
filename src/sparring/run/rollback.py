"""Going back to an earlier checkpoint."""

from dataclasses import replace

from sparring.run.checkpoints import Checkpoints, Warn


def roll_back(checkpoints: Checkpoints, number: int, games: int, positions: int, warn: Warn) -> int:
    """Saves that checkpoint again as the newest, and returns its new number. Nothing is deleted.

    `games` and `positions` are the run's totals. Those played since the checkpoint stay in the
    store, but the learner no longer samples them.
    """
    old, files = checkpoints.load(number)
    newest, _ = next(checkpoints.intact(warn))
    counters = replace(
        newest.counters,
        step=old.counters.step,
        games=games,
        positions=positions,
        positions_used=positions,
    )
    new = checkpoints.next_number()
    abandoned = (*old.lineage.abandoned, (old.counters.positions, positions))
    lineage = replace(old.lineage_of_child(new), abandoned=abandoned)
    return checkpoints.write(new, counters, files, lineage).number
