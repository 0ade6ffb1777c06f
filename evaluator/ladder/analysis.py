"""Everything that a History shows."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from sparring.evaluator.ladder.alarms import find_alarms, outgrown
from sparring.evaluator.ladder.cycles import find_cycles
from sparring.evaluator.ladder.nash import nash_mixture, payoffs
from sparring.evaluator.ladder.ratings import Rating, fit
from sparring.evaluator.ladder.results import History, name_of, number_of, players_of
from sparring.evaluator.scores import Z95
from sparring.run.verdict import Alarm

# In standard errors. It is high because the comparison is with the luckiest of many checkpoints.
CLEARLY_WORSE = 2.5


@dataclass(frozen=True)
class Rung:
    """A player's rating from all games. It has none if no games connect it to the rated ones."""

    name: str
    elo: float | None
    low: float | None
    high: float | None
    nash: float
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
    best: int | None
    league_outgrown: bool
    anchor: str | None  # the player rated 0; with none, the mean is 0
    unconnected: tuple[str, ...]


def analyse(history: History) -> Ladder:
    overall = fit(history.pairings, history.anchors)
    league = fit(history.league(), history.anchors)
    nash = nash_mixture(payoffs(history.pairings, overall)) if overall.index else overall.ratings
    games = dict.fromkeys(players_of(history.pairings), 0)
    for pairing in history.pairings:
        games[pairing.a] += pairing.games
        games[pairing.b] += pairing.games
    rungs = [
        Rung(name, **vars(overall.rating(name)), nash=float(nash[i]), games=games[name])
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
    points = [
        Point(
            number,
            league.rating(name_of(number)),
            curves[0].rating(name_of(number)),
            curves[1].rating(name_of(number)),
            history.variety.get(number),
            history.endgame_error.get(number),
            abandoned=number not in history.line,
        )
        for number in sorted(n for n in map(number_of, games) if n is not None)
    ]
    anchored = any(name in games for name in history.anchors)
    scores = history.league_scores()
    return Ladder(
        players=tuple(rungs),
        cycles=tuple(map(tuple, find_cycles(history.pairings))),
        alarms=tuple(find_alarms(history, league)),
        checkpoints=tuple(points),
        best=next(iter(preference(points)), None),
        league_outgrown=bool(scores) and outgrown(scores[max(scores)]),
        anchor=min(history.anchors, key=lambda n: abs(history.anchors[n])) if anchored else None,
        unconnected=unconnected,
    )


def preference(points: Sequence[Point]) -> list[int]:
    """Checkpoints, best first, on league games alone.

    Those not clearly below the top come first, newest first: a longer run is usually better, and
    the top score is usually luck. The rest follow by their Elo.
    """
    rated = {point.checkpoint: point.league for point in points if point.league}
    top = max(rated.values(), key=lambda rating: rating.low, default=None)

    def rank(number: int) -> tuple[bool, float]:
        assert top is not None
        own = rated[number]
        error = math.hypot(top.high - top.elo, own.high - own.elo) / Z95
        contender = top.elo - own.elo <= CLEARLY_WORSE * error
        return contender, number if contender else own.elo

    return sorted(rated, key=rank, reverse=True)
