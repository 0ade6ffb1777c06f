"""Everything that a History shows."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field, replace

from sparring.evaluator.ladder.alarms import find_alarms
from sparring.evaluator.ladder.climbs import has_outgrown
from sparring.evaluator.ladder.cycles import find_cycles
from sparring.evaluator.ladder.doubling import last_doubling
from sparring.evaluator.ladder.falls import SMALLEST_FALL
from sparring.evaluator.ladder.humans import HumanLevel, human_levels
from sparring.evaluator.ladder.leads import Lead, find_lead
from sparring.evaluator.ladder.nash import nash_shares
from sparring.evaluator.ladder.preference import Weakness, least_exploitable_first, rank, weaknesses
from sparring.evaluator.ladder.ratings import Fit, Rating, fit
from sparring.evaluator.ladder.results import History, Pairing, both_ways, name_of, players_of
from sparring.evaluator.ladder.trends import Trend, trends
from sparring.evaluator.ladder.upsets import all_series
from sparring.run.best import choose_best
from sparring.run.evaluations import Exploitability
from sparring.run.stopping import Doubling, Standing
from sparring.run.verdict import Alarm


@dataclass(frozen=True)
class Rung:
    """A player's rating from all games. It has none if no games connect it to the rated ones."""

    name: str
    elo: float | None
    low: float | None
    high: float | None
    nash: float | None  # None if the mixture could not be found
    games: int
    score: float  # in those games, from 0 to 1
    league: Rating | None  # without the games between checkpoints


@dataclass(frozen=True)
class Point:
    """A checkpoint on the curves. `direct` and `home` start from the first one's league Elo."""

    checkpoint: int
    league: Rating | None  # from games against fixed opponents
    direct: Rating | None  # from games between checkpoints
    home: Rating | None  # the same, from the start position with self-play's settings
    variety: float | None
    endgame_error: float | None
    abandoned: bool  # not an ancestor of the newest checkpoint
    seconds: float | None  # that it had trained
    exploitability: Exploitability | None = None  # if it is not exact, it is a lower bound


@dataclass(frozen=True)
class Ladder:
    players: tuple[Rung, ...]  # strongest first
    cycles: tuple[tuple[str, ...], ...]  # each beats the next, and the last beats the first
    alarms: tuple[Alarm, ...]
    checkpoints: tuple[Point, ...]
    trend: Trend | None  # over the newer half of the checkpoints, or since a clear peak
    preference: tuple[int, ...]  # checkpoints, best first
    best: int | None
    league_outgrown: bool
    anchor: str | None  # the player rated 0; with none, the mean is 0
    unconnected: tuple[str, ...]
    overall: Trend | None = None  # since the first checkpoint
    weaknesses: tuple[Weakness, ...] = ()  # of the first in `preference`, weakest opponent first
    unrated: tuple[int, ...] = ()  # checkpoints that a run keeps and has not evaluated
    human_levels: tuple[HumanLevel, ...] = ()  # against the first in `preference`
    doubling: Doubling | None = None  # what the last doubling of training bought
    standing: Standing = field(default_factory=Standing)
    game: str | None = None  # a results file does not say
    lead: Lead | None = None  # among players with no checkpoints, as in a tournament


def analyse(history: History, kept: Collection[int] = (), game: str | None = None) -> Ladder:
    """`kept` are a run's checkpoints. One that thinning has deleted cannot be the best."""
    overall = fit(history.pairings, history.anchors)
    league = fit(history.league(), history.anchors)
    rungs = _rungs(history.pairings, overall, league)

    curves = []
    for pairings in (history.direct(), history.home_pairings):
        playing = set(players_of(pairings))
        first = next((name for name in map(name_of, history.line) if name in playing), "")
        start = league.rating(first)
        curves.append(fit(pairings, {first: start.elo if start else 0.0}))
    scores, series = history.league_scores(), all_series(history, league)
    alarms, line, kept = find_alarms(history, league, series), set(history.line), set(kept)
    if abandoned := sorted(scores.keys() - line):
        series += all_series(replace(history, line=abandoned), league)
    # On the way to an equilibrium, a player may come to win a little less from the bots.
    tolerance = SMALLEST_FALL * any(pairing.is_loose for pairing in history.pairings)
    ranked = least_exploitable_first(rank(league, series, tolerance), history.exploitability)
    preference = [number for number in ranked if number in kept] or ranked
    whole, lately = trends(history.line, league, overall)
    points = [
        Point(
            number,
            league.rating(name_of(number)),
            curves[0].rating(name_of(number)),
            curves[1].rating(name_of(number)),
            history.variety.get(number),
            history.endgame_error.get(number),
            abandoned=number not in line,
            seconds=history.seconds.get(number),
            exploitability=history.exploitability.get(number),
        )
        for number in sorted({*history.line, *scores})
    ]
    anchored = any(rung.name in history.anchors for rung in rungs)
    rated = [rung.name for rung in rungs if rung.elo is not None]
    newest = scores[max(scores)].values() if scores else ()
    doubling, standing = last_doubling(history, league)
    return Ladder(
        players=tuple(rungs),
        cycles=tuple(map(tuple, find_cycles(history.pairings))),
        alarms=tuple(alarms),
        checkpoints=tuple(points),
        trend=lately,
        preference=tuple(preference),
        best=choose_best(preference, ranked, kept),
        league_outgrown=has_outgrown(newest),
        anchor=min(history.anchors, key=lambda n: abs(history.anchors[n])) if anchored else None,
        unconnected=tuple(rung.name for rung in rungs if rung.elo is None),
        overall=whole,
        weaknesses=weaknesses(league, series, preference[0]) if preference else (),
        unrated=tuple(sorted({*kept} - {*ranked})),
        human_levels=human_levels(scores[preference[0]].values()) if preference else (),
        doubling=doubling,
        standing=standing,
        game=game,
        lead=None if points else find_lead(rated, overall.lead),
    )


def _rungs(pairings: list[Pairing], overall: Fit, league: Fit) -> list[Rung]:
    shares = nash_shares(pairings, overall)
    nash = [None] * len(overall.ratings) if shares is None else shares.tolist()
    games, won = Counter[str](), defaultdict[str, float](float)
    for met in both_ways(pairings).values():
        games[met.a] += met.games
        won[met.a] += met.games * met.score

    def rung(name: str) -> Rung:
        played = games[name], won[name] / games[name], league.rating(name)
        if (rating := overall.rating(name)) is None:
            return Rung(name, None, None, None, 0.0, *played)
        return Rung(name, rating.elo, rating.low, rating.high, nash[overall.index[name]], *played)

    return strongest_first([rung(name) for name in players_of(pairings)])


def strongest_first(rungs: list[Rung]) -> list[Rung]:
    return sorted(rungs, key=lambda rung: math.inf if rung.elo is None else -rung.elo)
