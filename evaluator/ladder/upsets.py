"""Upsets: a checkpoint loses to an opponent far more often than their ratings allow."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass

from scipy import special

from sparring.evaluator.ladder.ratings import ELO, Fit, fit
from sparring.evaluator.ladder.results import History, Pairing, name_of
from sparring.evaluator.ladder.thresholds import Finding, name_range, threshold
from sparring.evaluator.scores import Z95
from sparring.heartbeat import beat
from sparring.run.verdict import Alarm

# Ratings never fit exactly, so a checkpoint may lose so many times its due, and so many more.
ALLOWED_FACTOR, ALLOWED_EXTRA = 3, 0.004
POLICY_EXTRA = 0.04  # with no search, even a sound network falls for a trick now and then
UPSET_RISK = 0.2  # for a run that is always at that limit; a healthy one is far inside it
WINDOWS = (1, 2, 4)  # checkpoints whose games are taken together
CLEARING_RISK = 0.1


@dataclass(frozen=True)
class Record:
    """Distinct games against one opponent, by one checkpoint or several.

    Where the score comes from points, the `losses` are those that would give the same score.
    """

    games: int
    losses: int
    expected: float  # losses, by the ratings
    allowed: float
    weight: float = 0  # of a score from points, as a Pairing has it

    @classmethod
    def of(cls, pairing: Pairing, league: Fit) -> "Record":
        return cls.given(pairing, *league.lead(pairing.a, pairing.b), ALLOWED_EXTRA)

    @classmethod
    def given(cls, pairing: Pairing, lead: float, error: float, extra: float) -> "Record":
        """`lead` is the first player's, in Elo, and `error` its standard error."""
        expected, at_most = (float(special.expit(x / ELO)) for x in (-lead, 2 * error - lead))
        return cls.by_shares(pairing, expected, ALLOWED_FACTOR * at_most + extra)

    @classmethod
    def by_shares(cls, pairing: Pairing, expected: float, allowed: float) -> "Record":
        """Of the games. By points, only an opponent that is ahead on average can be an upset."""
        games, allowed = pairing.distinct, min(1, allowed)
        if not pairing.by_points:
            return cls(games, pairing.losses, games * expected, games * allowed)
        losses = round(games * (1 - pairing.score))
        return cls(games, losses, games * expected, games * max(0.5, allowed), pairing.weight)

    def __add__(self, more: "Record") -> "Record":
        return Record(
            self.games + more.games,
            self.losses + more.losses,
            self.expected + more.expected,
            self.allowed + more.allowed,
            self.weight + more.weight,
        )

    def chance(self) -> float:
        """Of losing so many or more, for a player that loses as often as is allowed."""
        if self.losses <= self.allowed:
            return 0.5
        worth = self.weight / self.games or 1  # of one game
        rest = worth * (self.games - self.losses) + 1
        return float(special.betainc(worth * self.losses, rest, self.allowed / self.games))


@dataclass(frozen=True)
class Series:
    """A run's games against one opponent, by checkpoint, oldest first."""

    opponent: str
    policy_only: bool  # whether the checkpoints played with no search
    met: dict[int, Record]
    upsets: dict[int, str]  # the evidence, at each checkpoint where the alarm holds


def all_series(history: History, league: Fit) -> list[Series]:
    searching = {
        opponent: {n: Record.of(p, league) for n, p in met.items() if name_of(n) in league.index}
        for opponent, met in history.with_rematches().results_by_opponent().items()
        if opponent in league.index
    }
    policy: dict[str, dict[int, Record]] = {}
    scores = History(history.policy_pairings, []).league_scores()
    for number in history.line:
        for opponent, record in policy_records(scores.get(number, {}), history.anchors).items():
            policy.setdefault(opponent, {})[number] = record

    series = []
    for policy_only, by_opponent in ((False, searching), (True, policy)):
        for opponent, met in by_opponent.items():
            seen, upsets = [], {}
            for number in met:
                beat()
                seen.append(number)
                found = upset_test(opponent, seen, met, len(by_opponent), policy_only)
                if found.alarming:
                    upsets[number] = found.message
            series.append(Series(opponent, policy_only, met, upsets))
    return series


def upsets(by_opponent: list[Series]) -> Iterator[Alarm]:
    for series in by_opponent:
        for number, message in series.upsets.items():
            yield Alarm("upset", number, series.opponent, message, number)


def weaker_half(bots: Collection[str], anchors: Mapping[str, float]) -> list[str]:
    return sorted(bots, key=anchors.__getitem__)[: len(bots) // 2]


def policy_records(
    results: Mapping[str, Pairing], anchors: Mapping[str, float]
) -> dict[str, Record]:
    """Of one network's games with no search, those against the weaker bots.

    The stronger bots alone rate it, or else many upsets would just lower its rating.
    """
    weak = weaker_half(results, anchors)
    strong = [pairing for name, pairing in results.items() if name not in weak]
    if not weak or (rating := fit(strong, anchors).rating(strong[0].a)) is None:
        return {}
    error = (rating.high - rating.elo) / Z95
    return {
        name: Record.given(results[name], rating.elo - anchors[name], error, POLICY_EXTRA)
        for name in weak
    }


def upset_test(
    opponent: str,
    numbers: Sequence[int],
    met: Mapping[int, Record],
    opponents: int,
    policy_only: bool = False,
) -> Finding:
    """For the last of these checkpoints. It shares its predecessors' losses, unless its own
    games show that it does better."""
    own = worst = met[numbers[-1]]
    window = numbers[-1:]
    for size in WINDOWS[1:]:
        together = sum((met[number] for number in numbers[-size:-1]), own)
        if together.chance() < worst.chance() and not _cleared(own, together):
            worst, window = together, numbers[-size:]
    result = f"lost {worst.losses} of {worst.games} games"
    due = f"{worst.expected:.1f}"
    if worst.weight:
        result = f"scored {1 - worst.losses / worst.games:.2f} in {worst.games} games"
        due = f"{1 - worst.expected / worst.games:.2f}"
    message = (
        f"{'With no search, against' if policy_only else 'Against'} {opponent}, "
        f"{name_range(window)} {result}, where the ratings expect {due}. "
        "`sparring audit` shows how."
    )
    limit = threshold(UPSET_RISK, len(numbers), len(WINDOWS) * opponents)
    return Finding(-special.ndtri(worst.chance()), limit, message)


def _cleared(own: Record, together: Record) -> bool:
    rate = (together.losses - own.losses) / (together.games - own.games)
    return own.losses <= own.allowed and special.bdtr(own.losses, own.games, rate) < CLEARING_RISK
