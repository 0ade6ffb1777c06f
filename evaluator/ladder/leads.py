"""Who is the strongest of several players, and whether their games show it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from sparring.evaluator.pages.phrases import elo_gap, named
from sparring.evaluator.scores import Z95


@dataclass(frozen=True)
class Lead:
    """The highest-rated player's Elo over the next one's, with a 95% interval."""

    leader: str
    runner_up: str
    elo: float
    low: float
    high: float
    level_with: tuple[str, ...]  # those that the games cannot tell from the leader

    def describe(self, title: str) -> str:
        """The end of a sentence. `title` is what a clear leader is called, such as `winner`."""
        if self.level_with:
            return (
                f"there is no clear {title}: {self.leader} is rated highest, but these games "
                f"cannot tell it from {named(self.level_with)}."
            )
        gap = elo_gap(self.elo, self.low, self.high)
        return f"the {title} is {self.leader}, {gap} ahead of {self.runner_up}."


def find_lead(ranked: Sequence[str], gap: Callable[[str, str], tuple[float, float]]) -> Lead | None:
    """`ranked` is strongest first. `gap` is one's Elo less another's, and its standard error."""
    if len(ranked) < 2:
        return None
    gaps = {name: gap(ranked[0], name) for name in ranked[1:]}
    level = tuple(name for name, (elo, error) in gaps.items() if elo <= Z95 * error)
    elo, error = gaps[ranked[1]]
    return Lead(ranked[0], ranked[1], elo, elo - Z95 * error, elo + Z95 * error, level)
