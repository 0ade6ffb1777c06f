"""Upsets: a checkpoint loses to an opponent far more often than their ratings allow."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from scipy import special

from sparring.evaluator.ladder.ratings import ELO, Fit
from sparring.evaluator.ladder.results import History, Pairing, name_of
from sparring.evaluator.ladder.thresholds import Finding, name_range, threshold
from sparring.run.verdict import Alarm

# Ratings never fit exactly, so a checkpoint may lose so many times its due, and so many more.
ALLOWED_FACTOR, ALLOWED_EXTRA = 3, 0.004
UPSET_RISK = 0.2  # for a run that is always at that limit; a healthy one is far inside it
WINDOWS = (1, 2, 4)  # checkpoints whose games are taken together
CLEARING_RISK = 0.1


@dataclass(frozen=True)
class Record:
    """Distinct games against one opponent, by one checkpoint or several."""

    games: int
    losses: int
    expected: float  # losses, by the ratings
    allowed: float

    @classmethod
    def of(cls, pairing: Pairing, league: Fit) -> "Record":
        lead, error = league.lead(pairing.a, pairing.b)
        expected, at_most = (float(special.expit(x / ELO)) for x in (-lead, 2 * error - lead))
        allowed = min(1, ALLOWED_FACTOR * at_most + ALLOWED_EXTRA)
        games = pairing.distinct
        return cls(games, pairing.losses, games * expected, games * allowed)

    def __add__(self, more: "Record") -> "Record":
        return Record(
            self.games + more.games,
            self.losses + more.losses,
            self.expected + more.expected,
            self.allowed + more.allowed,
        )

    def chance(self) -> float:
        """Of losing so many or more, for a player that loses as often as is allowed."""
        if self.losses <= self.allowed:
            return 0.5
        rest = self.games - self.losses + 1
        return float(special.betainc(self.losses, rest, self.allowed / self.games))


def records(history: History, league: Fit) -> dict[str, dict[int, Record]]:
    """By opponent and checkpoint, where both are rated."""
    return {
        opponent: {n: Record.of(p, league) for n, p in met.items() if name_of(n) in league.index}
        for opponent, met in history.results_by_opponent().items()
        if opponent in league.index
    }


def upsets(history: History, league: Fit) -> Iterator[Alarm]:
    by_opponent = records(history, league)
    for opponent, met in by_opponent.items():
        numbers = list(met)
        for end, number in enumerate(numbers, start=1):
            found = upset_test(opponent, numbers[:end], met, len(by_opponent))
            if found.alarming:
                yield Alarm("upset", number, opponent, found.message, number)


def upset_test(
    opponent: str, numbers: Sequence[int], met: Mapping[int, Record], opponents: int
) -> Finding:
    """For the last of these checkpoints. It shares its predecessors' losses, unless its own
    games show that it does better."""
    own = worst = met[numbers[-1]]
    window = numbers[-1:]
    for size in WINDOWS[1:]:
        together = sum((met[number] for number in numbers[-size:-1]), own)
        if together.chance() < worst.chance() and not _cleared(own, together):
            worst, window = together, numbers[-size:]
    message = (
        f"Against {opponent}, {name_range(window)} lost {worst.losses} of {worst.games} games, "
        f"where the ratings expect {worst.expected:.1f}. `sparring audit` shows how."
    )
    limit = threshold(UPSET_RISK, len(numbers), len(WINDOWS) * opponents)
    return Finding(-special.ndtri(worst.chance()), limit, message)


def _cleared(own: Record, together: Record) -> bool:
    rate = (together.losses - own.losses) / (together.games - own.games)
    return own.losses <= own.allowed and special.bdtr(own.losses, own.games, rate) < CLEARING_RISK
