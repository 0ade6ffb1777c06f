"""Which rated checkpoint is best, and whom it is weak against."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from sparring.evaluator.ladder.ratings import Fit
from sparring.evaluator.ladder.results import name_of, number_of
from sparring.evaluator.ladder.upsets import WINDOWS, Record, Series
from sparring.run.evaluations import Exploitability

# In standard errors. It is high because the comparison is with the luckiest of many checkpoints.
CLEARLY_WORSE = 2.5
UPSET_PENALTY = 150  # Elo that it is worth giving up, to be rid of a blind spot
NO_GAMES = Record(0, 0, 0, 0)


@dataclass(frozen=True)
class Weakness:
    """An opponent that has beaten the checkpoint at least once. Games are distinct ones."""

    opponent: str
    games: int
    losses: int
    expected: float  # losses, by the ratings
    upset: bool  # whether that alarm holds
    policy_only: bool  # these games were played with no search; they are listed only for an upset


def rank(league: Fit, series: list[Series], tolerance: float = 0) -> list[int]:
    """Those not clearly below the top come first, newest first: a longer run is usually better, and
    the top score is usually luck. The rest follow by their Elo. Within `tolerance`, none is below.
    """
    prone = {number for each in series for number in _prone_to_upsets(each)}
    rated = [number for number in map(number_of, league.index) if number is not None]

    def lead(a: int, b: int) -> tuple[float, float]:
        elo, error = league.lead(name_of(a), name_of(b))
        return elo - UPSET_PENALTY * ((a in prone) - (b in prone)), error

    top = max(rated, key=lambda number: -lead(rated[0], number)[0], default=0)

    def place(number: int) -> tuple[bool, float]:
        behind, error = lead(top, number)
        contender = behind <= max(CLEARLY_WORSE * error, tolerance)
        return contender, number if contender else -behind

    return sorted(rated, key=place, reverse=True)


def least_exploitable_first(ranked: list[int], figures: Mapping[int, Exploitability]) -> list[int]:
    """An exact figure has no luck in it. A low lower bound may only mean a weak exploiter."""
    exact = {number: each.exploitability for number, each in figures.items() if each.exact}
    return sorted(ranked, key=lambda number: exact.get(number, math.inf))


def weaknesses(league: Fit, series: list[Series], number: int) -> tuple[Weakness, ...]:
    found = []
    for each in series:
        own, upset = each.met.get(number, NO_GAMES), number in each.upsets
        if own.losses and each.opponent in league.index and (upset or not each.policy_only):
            counts = own.games, own.losses, own.expected
            found.append(Weakness(each.opponent, *counts, upset, each.policy_only))
    return tuple(sorted(found, key=lambda each: league.ratings[league.index[each.opponent]]))


def _prone_to_upsets(series: Series) -> set[int]:
    """Those with the alarm, and those that lose to its opponent about as often without one. These
    are only too weak for it to be a surprise, or have had too few games.
    """
    if not (prone := set(series.upsets)):
        return prone
    upset = sum((series.met[number] for number in prone), NO_GAMES)
    others, most = [number for number in series.met if number not in prone], max(WINDOWS)
    for i, number in enumerate(others):
        around = others[max(0, i - most) : i + most]
        nearest = sorted(around, key=lambda other: abs(other - number))[:most]
        near = sum((series.met[other] for other in nearest), NO_GAMES)
        if near.losses / near.games >= upset.losses / upset.games / 2:
            prone.add(number)
    return prone
