"""How a run's strength has changed: over all of it, and lately."""

from dataclasses import dataclass

from sparring.evaluator.ladder.ratings import Fit
from sparring.evaluator.ladder.results import name_of
from sparring.evaluator.scores import Z95

PAST_A_PEAK = 3.5  # standard errors; the highest of many ratings is mostly luck


@dataclass(frozen=True)
class Trend:
    """The change in Elo from one checkpoint to the newest rated one, with a 95% interval."""

    since: int
    elo: float
    low: float
    high: float
    until: int
    league: bool  # or else games between checkpoints count too, for want of league games


def trends(line: list[int], league: Fit, overall: Fit) -> tuple[Trend | None, Trend | None]:
    """Over the whole run, and now. Games between checkpoints can show a fall, but never a gain."""
    whole, lately = _trends(line, league, by_league=True)
    if lately is None or lately.until != line[-1]:
        fallback = _trends(line, overall, by_league=False)
        if fallback[1] and fallback[1].high < 0:
            return fallback
    return whole, lately


def _trends(line: list[int], ratings: Fit, by_league: bool) -> tuple[Trend | None, Trend | None]:
    """Now is the newer half of the run. A clear peak in that half is where it starts."""
    rated = [number for number in line if name_of(number) in ratings.index]
    if len(rated) < 2:
        return None, None

    def since(number: int) -> Trend:
        change, error = ratings.lead(name_of(rated[-1]), name_of(number))
        half = Z95 * error
        return Trend(number, change, change - half, change + half, rated[-1], by_league)

    newer = [since(number) for number in rated[(len(rated) - 1) // 2 : -1]]
    peak = min(newer, key=lambda trend: trend.elo)
    has_fallen = -peak.elo > PAST_A_PEAK / Z95 * (peak.high - peak.elo)
    return since(rated[0]), peak if has_fallen else newer[0]
