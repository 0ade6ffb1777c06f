"""Which rated checkpoint is best, and whom it is weak against."""

from collections.abc import Sequence
from dataclasses import dataclass

from sparring.evaluator.ladder.ratings import Fit
from sparring.evaluator.ladder.results import History, name_of, number_of
from sparring.evaluator.ladder.upsets import WINDOWS, Record, records
from sparring.run.verdict import Alarm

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


def rank(history: History, league: Fit, alarms: Sequence[Alarm]) -> list[int]:
    """Those not clearly below the top come first, newest first: a longer run is usually better, and
    the top score is usually luck. The rest follow by their Elo.
    """
    prone = _prone_to_upsets(history, league, alarms)
    rated = [number for number in map(number_of, league.index) if number is not None]

    def lead(a: int, b: int) -> tuple[float, float]:
        elo, error = league.lead(name_of(a), name_of(b))
        return elo - UPSET_PENALTY * ((a in prone) - (b in prone)), error

    top = max(rated, key=lambda number: lead(number, rated[0])[0], default=0)

    def place(number: int) -> tuple[bool, float]:
        behind, error = lead(top, number)
        contender = behind <= CLEARLY_WORSE * error
        return contender, number if contender else -behind

    return sorted(rated, key=place, reverse=True)


def weaknesses(
    history: History, league: Fit, alarms: Sequence[Alarm], number: int
) -> tuple[Weakness, ...]:
    met = records(history.with_rematches(), league)
    return tuple(
        Weakness(name, own.games, own.losses, own.expected, _upset(alarms, name, number))
        for name in sorted(met, key=lambda name: league.ratings[league.index[name]])
        if (own := met[name].get(number, NO_GAMES)).losses
    )


def _prone_to_upsets(history: History, league: Fit, alarms: Sequence[Alarm]) -> set[int]:
    """Those with the alarm, and those that lose to its opponent about as often without one. These
    are only too weak for it to be a surprise, or have had too few games.
    """
    prone = set()
    for opponent, met in records(history.with_rematches(), league).items():
        if flagged := {number for number in met if _upset(alarms, opponent, number)}:
            upset = sum((met[number] for number in flagged), NO_GAMES)
            others = [number for number in met if number not in flagged]
            prone |= flagged
            for number in others:
                nearest = sorted(others, key=lambda other: abs(other - number))[: max(WINDOWS)]
                near = sum((met[other] for other in nearest), NO_GAMES)
                if near.losses / near.games >= upset.losses / upset.games / 2:
                    prone.add(number)
    return prone


def _upset(alarms: Sequence[Alarm], opponent: str, number: int) -> bool:
    return any(
        (alarm.kind, alarm.opponent) == ("upset", opponent)
        and alarm.checkpoint <= number <= alarm.until
        for alarm in alarms
    )
