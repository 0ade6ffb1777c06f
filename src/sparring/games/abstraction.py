"""What a game offers if it can be shrunk to fit a table, or has a best response of its own."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from sparring.games.charts import Chances
from sparring.games.core import Floats, States

Tensors = Mapping[str, NDArray[Any]]
Show = Callable[[str], None]
Powers = tuple[float, float, float]

# The settings that `equilibrium` shares with the tables. native/tabular explains them.
DISCOUNTED: Powers = (1.5, 0, 6)
LEAST_UCB = 0.1


class Shrinking(Protocol):
    """The config's section `abstraction`."""

    @property
    def method(self) -> str: ...
    @property
    def buckets(self) -> tuple[int | None, ...]: ...
    @property
    def recall(self) -> int | None: ...


class Solving(Protocol):
    """The config's section `solver`."""

    @property
    def method(self) -> str: ...
    @property
    def exploration(self) -> float: ...


class Solver(Protocol):
    numbers: Floats  # all that it has learnt, which may be written to

    def step(self, done: int, deals: int, seed: int) -> int:
        """The work of so many deals, after `done` games. Returns its games: deals, or boards."""

    def opening(self) -> Floats:
        """Some chances of the average strategy, from which to see how fast it changes."""

    def tensors(self) -> Tensors:
        """A model's: the abstraction, and the average strategy."""


class TableStrategy(Protocol):
    def chances(self, states: States) -> Floats: ...

    def values(self, states: States) -> Floats:
        """As a network's."""


class Abstractor(Protocol):
    def bytes_needed(self, shrinking: Shrinking, solving: Solving) -> int:
        """By the tables. It is quick, and raises a UsageError if the settings do not suit."""

    def prepare(self, shrinking: Shrinking, threads: int, show: Show) -> None:
        """Builds the abstraction, unless it is in the cache."""

    def solver(
        self, shrinking: Shrinking, solving: Solving, threads: int, model: Tensors | None
    ) -> Solver:
        """With nothing learnt. It has the abstraction of the `model`, if there is one."""

    def strategy(self, shrinking: Shrinking, model: Tensors) -> TableStrategy:
        """Raises a ValueError if the tensors do not fit."""


@dataclass(frozen=True)
class Gains:
    """What a response gains, averaged over the seats, on each of some sampled boards."""

    each: NDArray[np.float64]  # whose expectation is at most the exploitability
    overfitted: float | None  # whose expectation is at least that, if the response was whole


class Responder(Protocol):
    """A player is given as its table, or else as its chances."""

    def exact(self, player: TableStrategy | Chances, seconds: float, show: Show) -> float | None:
        """None, soon, if the game is too large or that would take longer."""

    def sampled(
        self, player: TableStrategy | Chances, seconds: float, rng: np.random.Generator, show: Show
    ) -> Gains | None:
        """None if it cannot respond to such a player."""
