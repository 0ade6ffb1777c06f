"""A match's score with its interval, and the same in Elo."""

import math
from dataclasses import dataclass, replace

import numpy as np

from sparring.evaluator.sprt import Sprt, sprt
from sparring.run.blinds import mbb
from sparring.run.deals import Deals, Mean
from sparring.run.evaluations import Games

Z95 = 1.959964
PRIOR_FLIPS = 2  # imagined scores of the widest spread, so that few or equal ones claim little


@dataclass(frozen=True)
class Effort:
    """One player's, over a match."""

    moves: int  # that it was asked for, which forced ones are not
    cpu_seconds: float
    time_losses: int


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
    sprt: Sprt | None
    time_losses: int = 0  # by either player
    efforts: tuple[Effort, ...] = ()  # A's and B's, if a clock or a player counts time
    points: float | None = None  # won in a game on average, where a win may count for more than 1
    points_low: float | None = None
    points_high: float | None = None
    lead: float | None = None  # those points less what B makes in A's place, unless it is a duel
    lead_low: float | None = None
    lead_high: float | None = None
    mbb_per_game: float | None = None  # the points in thousandths of a big blind, if there is one
    mbb_low: float | None = None
    mbb_high: float | None = None


def summarise(games: Games, hypotheses: tuple[float, float] | None = None) -> MatchResult:
    margins = np.array(games.margins)
    score, distinct = float(games.pair_scores().mean()), int(games.firsts().sum())
    # Repeats weigh in the score, as they would in more games, but make it no surer.
    flips = coin_flips(score, float(games.pair_scores().var()), distinct / 2)
    low, high = score_interval(score, flips)
    return MatchResult(
        games=len(margins),
        distinct_games=len(set(games.transcripts)),
        wins=int((margins > 0).sum()),
        draws=int((margins == 0).sum()),
        losses=int((margins < 0).sum()),
        score=score,
        score_low=low,
        score_high=high,
        elo=elo(score, distinct),
        low=elo(low, distinct),
        high=elo(high, distinct),
        sprt=sprt(score, flips, *hypotheses) if hypotheses else None,
    )


def summarise_deals(
    games: Games, distinct: int, max_return: float, hypotheses: tuple[float, float] | None = None
) -> MatchResult:
    """`distinct` counts A's games that differ, which the deals do not know."""
    deals = games.deals
    assert deals
    points, points_low, points_high = mean_interval(deals, deals.points)
    lead, lead_low, lead_high = mean_interval(deals, deals.lead)
    score, low, high = map(deals.score, (lead, lead_low, lead_high))
    counted = deals.samples * games.count // games.pairs
    return MatchResult(
        games=games.count,
        distinct_games=distinct,
        wins=deals.wins,
        draws=deals.draws,
        losses=deals.losses,
        score=score,
        score_low=low,
        score_high=high,
        elo=elo(score, counted),
        low=elo(low, counted),
        high=elo(high, counted),
        sprt=sprt(*evidence(games), *hypotheses) if hypotheses else None,
        points=points,
        points_low=max(-max_return, points_low),
        points_high=min(max_return, points_high),
        lead=lead,
        lead_low=lead_low,
        lead_high=lead_high,
    )


def mean_interval(deals: Deals, values: Mean) -> tuple[float, float, float]:
    """The mean of the deals' points or lead, and its bounds."""
    count = deals.samples
    variance = (count * values.variance + PRIOR_FLIPS * deals.unit**2) / count
    student = Z95 * (1 + (Z95**2 + 1) / (4 * count))  # his t, to the first order
    half = student * math.sqrt(variance / count)
    return values.mean, max(-deals.most, values.mean - half), min(deals.most, values.mean + half)


def with_points(result: MatchResult, games: Games) -> MatchResult:
    """The two games of a pair have the same dice, so they count as one sample."""
    pairs = np.reshape(games.margins, (-1, 2)).mean(axis=1)
    variance = (len(pairs) * pairs.var() + PRIOR_FLIPS) / len(pairs)
    mean, half = float(pairs.mean()), Z95 * math.sqrt(variance / len(pairs))
    return replace(result, points=mean, points_low=mean - half, points_high=mean + half)


def with_mbb(result: MatchResult, big_blind: int) -> MatchResult:
    points = result.points, result.points_low, result.points_high
    mean, low, high = (mbb(each, big_blind) for each in points)
    return replace(result, mbb_per_game=mean, mbb_low=low, mbb_high=high)


def evidence(games: Games) -> tuple[float, float]:
    """A's score with each repeat of a game left out, and how many coin flips that is worth."""
    if deals := games.deals:
        return games.score(), coin_flips(games.score(), deals.score_variance(), deals.samples)
    firsts = games.firsts().reshape(-1, 2)
    scores = (1 + np.sign(games.margins).reshape(-1, 2)) / 2
    shares = firsts.mean(axis=1)  # how much of each pair is new
    pair_scores = (scores * firsts).sum(axis=1) / np.maximum(1, firsts.sum(axis=1))
    score = float(np.average(pair_scores, weights=shares))
    variance = float(np.average((pair_scores - score) ** 2, weights=shares))
    return score, coin_flips(score, variance, shares.sum())


def coin_flips(mean: float, variance: float, count: float) -> float:
    """How many independent wins and losses would pin the mean down as well as these scores do.

    Scores with draws among them, or those of pairs, spread less than coin flips and count for more.
    """
    prior = PRIOR_FLIPS / 4
    return float(count * (count * mean * (1 - mean) + prior) / (count * variance + prior))


def score_interval(p: float, flips: float) -> tuple[float, float]:
    """Wilson's."""
    k = Z95**2 / flips
    centre, half = p + k / 2, math.sqrt(k * p * (1 - p) + k * k / 4)
    return (centre - half) / (1 + k) if p else 0.0, (centre + half) / (1 + k) if p < 1 else 1.0


def elo(score: float, games: int) -> float:
    """Finite for a clean sweep, which counts as if one more game had been drawn."""
    if not 0 < score < 1:
        score = abs(score - 0.5 / (games + 1))
    return 400 * math.log10(score / (1 - score))
