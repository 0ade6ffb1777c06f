"""Spends a checkpoint's league games where the result is uncertain."""

from collections.abc import Sequence

import numpy as np

from sparring.run.arena import Evaluation

MIN_PAIRS = 2  # against everyone, or a new weakness against a long-beaten bot would go unseen
LOOK_BACK = 3  # evaluations


def recent_scores(evaluations: Sequence[Evaluation]) -> dict[str, float]:
    """A guess at the next checkpoint's scores, never quite 0 or 1."""
    played: dict[str, list[float]] = {}
    for evaluation in evaluations[-LOOK_BACK:]:
        for name, games in evaluation.league.items():
            played.setdefault(name, []).extend(games.pair_scores().tolist())
    return {name: (sum(scores) + 0.25) / (len(scores) + 0.5) for name, scores in played.items()}


def allocate(opponents: Sequence[str], expected: dict[str, float], pairs: int) -> dict[str, int]:
    """Pairs for each opponent, in proportion to p (1 - p), which is what a game tells of Elo.

    Only earlier checkpoints' results decide it, so this checkpoint's scores stay unbiased.
    """
    p = np.array([expected.get(name, 0.5) for name in opponents])
    spare = max(0, pairs - MIN_PAIRS * len(opponents))
    shares = np.cumsum(p * (1 - p)) / (p * (1 - p)).sum()
    counts = MIN_PAIRS + np.diff(np.round(spare * shares), prepend=0).astype(int)
    return dict(zip(opponents, counts.tolist(), strict=True))
