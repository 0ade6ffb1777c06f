"""A strategy as a table that a person can learn, for a game that has such a table."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from sparring.games.core import Floats, States

Chances = Callable[[States], Floats]  # a mixed strategy: the chance of each move, [N, actions]


@dataclass(frozen=True)
class Chart:
    value: float  # the exact mean return of the whole strategy, of which the table is a summary
    columns: tuple[str, ...]
    sections: dict[str, dict[str, tuple[str, ...]]]  # each has rows by name, with a mark a column
    legend: dict[str, str]  # what each mark means


class Charter(Protocol):
    """Of a game for one player, which is small enough to be solved."""

    def chart(self, chances: Chances) -> Chart: ...

    def exploitability(self, chances: Chances) -> float:
        """How much more the best strategy returns, in the game's units."""

    def best(self, states: States) -> Floats:
        """The best strategy's chances."""
