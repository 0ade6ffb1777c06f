"""Which checkpoint a run's name stands for."""

import numpy as np

from sparring.errors import DamagedError
from sparring.run.arena import Evaluation, read_evaluations
from sparring.run.checkpoints import MODEL_FILE, Warn
from sparring.run.folder import RunFolder

# In standard errors. It is high because the comparison is with the luckiest of many checkpoints.
CLEARLY_WORSE = 3.0


def best_checkpoint(run: RunFolder, warn: Warn) -> int | None:
    """The newest evaluated checkpoint that is not clearly worse than the top scorer.

    Without evaluations it is the newest checkpoint. One whose model is damaged is passed over.
    """
    numbers = run.checkpoints.numbers()
    evaluations = read_evaluations(run.disk, warn)
    while numbers:
        evaluations = [each for each in evaluations if each.checkpoint in numbers]
        choice = choose(evaluations) if evaluations else numbers[-1]
        try:
            run.checkpoints.read(choice, MODEL_FILE)
        except DamagedError as error:
            warn(f"skipping damaged checkpoint {choice}: {error}")
            numbers.remove(choice)
        else:
            return choice
    return None


def choose(evaluations: list[Evaluation]) -> int:
    newest = evaluations[-1]
    scores = {
        each.checkpoint: np.concatenate([games.pair_scores() for games in each.games.values()])
        for each in evaluations
        if each.games.keys() == newest.games.keys() and each.simulations == newest.simulations
    }
    top = max(scores.values(), key=np.mean)
    return max(
        number
        for number, own in scores.items()
        if top.mean() - own.mean()
        <= CLEARLY_WORSE * np.sqrt(top.var() / len(top) + own.var() / len(own))
    )
