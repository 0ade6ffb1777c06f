"""Everything that a History shows."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace

from sparring.evaluator.ladder.alarms import find_alarms
from sparring.evaluator.ladder.climbs import has_outgrown
from sparring.evaluator.ladder.cycles import find_cycles
from sparring.evaluator.ladder.doubling import last_doubling
from sparring.evaluator.ladder.humans import HumanLevel, human_levels
from sparring.evaluator.ladder.nash import nash_shares
from sparring.evaluator.ladder.preference import Weakness, rank, weaknesses
from sparring.evaluator.ladder.ratings import Rating, fit
from sparring.evaluator.ladder.results import History, name_of, players_of
from sparring.evaluator.ladder.trends import Trend, trends
from sparring.evaluator.ladder.upsets import all_series
from sparring.run.best import choose_best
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


@dataclass(frozen=True)
class Ladder:
    players: tuple[Rung, ...]  # strongest first
    cycles: tuple[tuple[str, ...], ...]  # each beats the next, and the last beats the first
    alarms: tuple[Alarm, ...]
    checkpoints: tuple[Point, ...]
    trend: Trend | None  # over the newer half of the checkpoints, or since a clear peak
    preference: tuple[int, ...]  # checkpoints, best first, by league games and upsets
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


def analyse(history: History, kept: Collection[int] = ()) -> Ladder:
    """`kept` are a run's checkpoints. One that thinning has deleted cannot be the best."""
    overall = fit(history.pairings, history.anchors)
    league = fit(history.league(), history.anchors)
    shares = nash_shares(history.pairings, overall)
    nash = [None] * len(overall.ratings) if shares is None else shares.tolist()
    games = dict.fromkeys(players_of(history.pairings), 0)
    for pairing in history.pairings:
        games[pairing.a] += pairing.games
        games[pairing.b] += pairing.games
    rungs = [
        Rung(name, **vars(overall.rating(name)), nash=nash[i], games=games[name])
        for name, i in sorted(overall.index.items(), key=lambda entry: -overall.ratings[entry[1]])
    ]
    unconnected = tuple(name for name in games if name not in overall.index)
    rungs += [Rung(name, None, None, None, 0.0, games[name]) for name in unconnected]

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
    ranked = rank(league, series)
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
        )
        for number in sorted({*history.line, *scores})
    ]
    anchored = any(name in games for name in history.anchors)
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
        unconnected=unconnected,
        overall=whole,
        weaknesses=weaknesses(league, series, preference[0]) if preference else (),
        unrated=tuple(sorted({*kept} - {*ranked})),
        human_levels=human_levels(scores[preference[0]].values()) if preference else (),
        doubling=doubling,
        standing=standing,
    )
