"""One player's results against another in a game that is no duel, summed up.

Such games are short and noisy, so there are too many to keep.
"""

import math
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Mean:
    count: int
    mean: float
    variance: float  # of one value

    @classmethod
    def of(cls, values: NDArray[np.float64]) -> "Mean":
        return cls(len(values), float(values.mean()), float(values.var()))

    def __add__(self, more: "Mean") -> "Mean":
        count, gap = self.count + more.count, more.mean - self.mean
        share = more.count / count
        variance = (1 - share) * (self.variance + share * gap**2) + share * more.variance
        return Mean(count, self.mean + share * gap, variance)


@dataclass(frozen=True)
class Deals:
    """A's results against B, in the game's own units. Each deal gives one value, its mean."""

    points: Mean  # A's return
    lead: Mean  # the same, less what B makes in its place
    wins: int  # A's games, by the sign of that lead
    draws: int
    losses: int
    unit: float  # the usual size of a lead in this game
    most: float  # that a lead can be
    is_contest: bool  # whether A and B sat at one table, and not each at its own
    distinct: tuple[int, ...] | None = None  # each different deal's CRC, if repeats tell nothing

    @property
    def samples(self) -> int:
        return self.lead.count if self.distinct is None else len(self.distinct)

    def __add__(self, more: "Deals") -> "Deals":
        return replace(
            self,
            points=self.points + more.points,
            lead=self.lead + more.lead,
            wins=self.wins + more.wins,
            draws=self.draws + more.draws,
            losses=self.losses + more.losses,
            distinct=self.distinct and tuple(sorted({*self.distinct, *(more.distinct or ())})),
        )

    def turned(self) -> "Deals":
        """For B, whose `points` are then what it makes in A's place."""
        lead = replace(self.lead, mean=-self.lead.mean)
        points = replace(self.points, mean=self.points.mean - self.lead.mean)
        return replace(self, points=points, lead=lead, wins=self.losses, losses=self.wins)

    def score(self, lead: float) -> float:
        """From 0 to 1, rising with a mean lead.

        Where two players win, draw or lose, it is the usual score. Elsewhere a small lead is worth
        as much as in such a game with a stake of one unit, and only the largest lead scores 1.
        """
        lead = min(self.most, max(-self.most, lead))
        return (1 + lead / self._scale(lead)) / 2

    def score_variance(self) -> float:
        """Of one deal, by the slope of the score at the mean lead."""
        slope = self.unit**2 / self._scale(self.lead.mean) ** 3 / 2
        return slope**2 * self.lead.variance

    def _scale(self, lead: float) -> float:
        return math.sqrt(lead**2 + self.unit**2 * max(0, 1 - (lead / self.most) ** 2))
