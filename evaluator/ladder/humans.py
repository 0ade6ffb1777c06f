"""Which level of human-like play a player beats, and how often it still loses to it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from sparring.evaluator.ladder.results import Pairing
from sparring.evaluator.scores import score_interval
from sparring.games.leagues import HUMAN, human_level


@dataclass(frozen=True)
class HumanLevel:
    """The player's distinct games against one level of `human`."""

    level: int
    games: int
    losses: int
    score: float
    low: float  # the ends of the score's 95% interval
    high: float
    beaten: bool  # all of that interval is above a half
    draws: int


def human_levels(pairings: Iterable[Pairing]) -> tuple[HumanLevel, ...]:
    """Weakest first, from one player's pairings, in each of which it is A."""
    found = []
    for met in pairings:
        if (level := human_level(met.b)) is not None:
            low, high = score_interval(met.score, met.weight)
            figures = met.distinct, met.losses, met.score, low, high
            found.append(HumanLevel(level, *figures, low > 0.5, met.draws))
    return tuple(sorted(found, key=lambda each: each.level))


def against_humans(who: str, levels: Sequence[HumanLevel]) -> str:
    beaten = [each for each in levels if each.beaten]
    lowest, highest = levels[0], beaten[-1] if beaten else None
    if highest is None:
        return (
            f"{who} does not clearly beat any level of {HUMAN}. "
            f"It lost {_losses(lowest)} to level {lowest.level}, the lowest that it met."
        )
    top = ", the highest that it met" if highest is levels[-1] else ""
    text = f"{who} beats {HUMAN} level {highest.level}{top}, and lost {_losses(highest)} to it."
    if highest is not levels[-1]:
        above = levels[levels.index(highest) + 1]
        text += f" Against level {above.level} it scores {above.score:.0%} in {above.games} games."
    if highest is not lowest:
        text += f" It lost {_losses(lowest)} to level {lowest.level}."
    return text


def _losses(level: HumanLevel) -> str:
    share = [f"{level.losses / level.games:.0%}"] * (100 * level.losses >= level.games)
    notes = "; ".join(share + [f"{level.draws:,} drawn"] * bool(level.draws))
    return f"{level.losses or 'none'} of {level.games:,} games{f' ({notes})' * bool(notes)}"
