"""A match's score with its interval, and the same in Elo."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from sparring.run.arena import Games

Z95 = 1.959964
PRIOR_PAIRS = 2  # imagined pairs of the widest spread, so that few or equal pairs claim little


@dataclass(frozen=True)
class MatchResult:
    """For the first player. `low` and `high` bound `elo`; all intervals are 95%."""

    games: int
    distinct_games: int
    wins: int
    draws: int
    losses: int
    score: float
    score_low: float
    score_high: float
    elo: float
    low: float
    high: float


def summarise(games: Games) -> MatchResult:
    margins = np.array(games.margins)
    scores = games.pair_scores()
    # A pair that repeats another move for move is no new evidence.
    pairs = list(zip(games.transcripts[::2], games.transcripts[1::2], strict=True))
    score = float(scores.mean())
    low, high = score_interval(scores, len(set(pairs)))
    return MatchResult(
        games=len(margins),
        distinct_games=len(set(games.transcripts)),
        wins=int((margins > 0).sum()),
        draws=int((margins == 0).sum()),
        losses=int((margins < 0).sum()),
        score=score,
        score_low=low,
        score_high=high,
        elo=elo(score, len(margins)),
        low=elo(low, len(margins)),
        high=elo(high, len(margins)),
    )


def score_interval(pair_scores: NDArray[np.float64], independent: int) -> tuple[float, float]:
    """Wilson's interval, with the pair as the unit.

    Pairs spread less than coin flips with the same mean do, and count for that many more flips.
    """
    p = float(pair_scores.mean())
    prior = PRIOR_PAIRS / 4
    spread = (independent * pair_scores.var() + prior) / (independent * p * (1 - p) + prior)
    k = Z95**2 * float(spread) / independent
    centre, half = p + k / 2, math.sqrt(k * p * (1 - p) + k * k / 4)
    return max(0.0, min(p, (centre - half) / (1 + k))), min(1.0, max(p, (centre + half) / (1 + k)))


def elo(score: float, games: int) -> float:
    """Finite for a clean sweep, which counts as if one more game had been drawn."""
    edge = 0.5 / (games + 1)
    score = min(max(score, edge), 1 - edge)
    return 400 * math.log10(score / (1 - score))
