"""How sure a test must be before it raises an alarm.

The tests are repeated at every checkpoint, so each has one budget of false alarms for a whole run,
however long, and spends a part of it at each look. docs/measurements.md has the measured rates.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from scipy import special

HALF_SPENT_LOOKS = 10  # half of a budget goes on this many first looks


@dataclass(frozen=True)
class Finding:
    """One test, of one checkpoint against one opponent."""

    sigmas: float  # how far its games are from those of a healthy run, in standard errors
    limit: float
    message: str

    @property
    def alarming(self) -> bool:
        return self.sigmas > self.limit


def threshold(risk: float, look: int, tests: int) -> float:
    """In standard errors. The shares of looks 1, 2, 3... add up to 1."""
    share = HALF_SPENT_LOOKS / ((HALF_SPENT_LOOKS + look - 1) * (HALF_SPENT_LOOKS + look))
    return float(-special.ndtri(risk * share / tests))


def name_range(numbers: Sequence[int]) -> str:
    if len(numbers) == 1:
        return f"checkpoint {numbers[0]}"
    return f"checkpoints {numbers[0]} to {numbers[-1]}"
