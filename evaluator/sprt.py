"""Wald's sequential test between two Elo differences, with the pair as the unit."""

import math
from dataclasses import dataclass

from sparring.errors import UsageError

ERROR_RATE = 0.05  # of each kind
BOUND = math.log((1 - ERROR_RATE) / ERROR_RATE)
MAX_ELO = 1000


@dataclass(frozen=True)
class Sprt:
    elo0: float
    elo1: float
    llr: float  # the log-likelihood ratio, which decides on leaving (-bound, bound)
    bound: float
    accepted: str | None  # H0 (elo0 or less), H1 (elo1 or more), or None if the games ran out


def check_hypotheses(elo0: float, elo1: float) -> None:
    if not -MAX_ELO <= elo0 < elo1 <= MAX_ELO:
        raise UsageError(
            f"an SPRT needs LO below HI, both within {MAX_ELO} Elo of 0, not {elo0:g},{elo1:g}"
        )


def sprt(score: float, flips: float, elo0: float, elo1: float) -> Sprt:
    """`flips` is how many independent wins and losses the games are worth."""
    p0, p1 = (1 / (1 + 10 ** (-elo / 400)) for elo in (elo0, elo1))
    llr = flips * (score * math.log(p1 / p0) + (1 - score) * math.log((1 - p1) / (1 - p0)))
    return Sprt(elo0, elo1, llr, BOUND, "H1" if llr >= BOUND else "H0" if llr <= -BOUND else None)
