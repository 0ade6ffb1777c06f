"""Everything that a History shows."""

from dataclasses import dataclass

from sparring.evaluator.ladder.alarms import find_alarms, outgrown
from sparring.evaluator.ladder.cycles import find_cycles
from sparring.evaluator.ladder.nash import nash_mixture, payoffs
from sparring.evaluator.ladder.ratings import Fit, Rating, fit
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
class Trend:
    """The change in league Elo over the newer half of the checkpoints, with a 95% interval."""

    since: int
    elo: float
    low: float
    high: float


@dataclass(frozen=True)
class Ladder:
    players: tuple[Rung, ...]  # strongest first
    cycles: tuple[tuple[str, ...], ...]  # each beats the next, and the last beats the first
    alarms: tuple[Alarm, ...]
    checkpoints: tuple[Point, ...]
    trend: Trend | None
    preference: tuple[int, ...]  # checkpoints, best first, on league games alone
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
    scores, preference = history.league_scores(), _preference(league)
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
        for number in sorted({*history.line, *scores})
    ]
    anchored = any(name in games for name in history.anchors)
    return Ladder(
        players=tuple(rungs),
        cycles=tuple(map(tuple, find_cycles(history.pairings))),
        alarms=tuple(find_alarms(history, league)),
        checkpoints=tuple(points),
        trend=_trend(history.line, league),
        preference=preference,
        best=preference[0] if preference else None,
        league_outgrown=bool(scores) and outgrown(scores[max(scores)]),
        anchor=min(history.anchors, key=lambda n: abs(history.anchors[n])) if anchored else None,
        unconnected=unconnected,
    )


def _preference(league: Fit) -> tuple[int, ...]:
    """Those not clearly below the top come first, newest first: a longer run is usually better, and
    the top score is usually luck. The rest follow by their Elo.
    """
    rated = [number for number in map(number_of, league.index) if number is not None]
    top = max(map(name_of, rated), key=lambda name: league.ratings[league.index[name]], default="")

    def rank(number: int) -> tuple[bool, float]:
        behind, error = league.lead(top, name_of(number))
        contender = behind <= CLEARLY_WORSE * error
        return contender, number if contender else -behind

    return tuple(sorted(rated, key=rank, reverse=True))


def _trend(line: list[int], league: Fit) -> Trend | None:
    rated = [number for number in line if name_of(number) in league.index]
    if len(rated) < 2:
        return None
    since = rated[(len(rated) - 1) // 2]
    change, error = league.lead(name_of(rated[-1]), name_of(since))
    return Trend(since, change, change - Z95 * error, change + Z95 * error)
