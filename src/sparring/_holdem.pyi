"""native/games/holdem/bindings.cpp. Round 0 is before the flop, and a recall of -1 is whole."""

from collections.abc import Callable, Sequence
from typing import Any, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

_States = NDArray[Any]
_Floats = NDArray[np.float32]
_Ints = NDArray[np.int32]
_Features = NDArray[np.int16]  # [N, FEATURES]

FEATURES: int

def worths(cards: ArrayLike, /) -> NDArray[np.uint32]:
    """Of the best five in each row of up to seven. The category is in the bits from 26."""

class Limit:
    def __init__(self, players: int, rounds: int, /) -> None: ...
    def table_shape(self, recall: int, /) -> tuple[list[int], list[int]]:
        """By round: the turns that a row has, and their actions."""
    def strengths(self, states: _States, deals: int, /) -> _Floats: ...
    def betting(self, states: _States, /) -> _Ints:
        """[N, 6]: the round, its raises, a bit for each seat that has folded, and the stakes."""

def boards(round: int, /) -> tuple[_Ints, _Ints]:
    """The cards of the canonical ones, and how many real ones each stands for."""

def features(rounds: int, round: int, means_only: bool, board: int, /) -> _Features: ...
def nearest(centres: _Features, points: _Features, /) -> _Ints:
    """[2, N]: the centre and the distance. The centres must be in the order of their sums."""

class Buckets:
    rows: int
    boards: int
    def __init__(
        self, rounds: int, round: int, means_only: bool, centres: _Features, /
    ) -> None: ...
    def fill(self, first_board: int, end: int, /) -> None: ...
    def table(self) -> NDArray[np.uint16]:
        """[boards, hands], as far as it has been filled."""
    def use(self, table: NDArray[np.uint16], /) -> None: ...
    def row(self, card: int, other: int, board: Sequence[int], /) -> int: ...

class Abstraction:
    def __init__(self, limit: Limit, recall: int, buckets: Sequence[Buckets], /) -> None: ...

class Solver:
    def numbers(self) -> _Floats: ...
    def run(self, done: int, count: int, seed: int, /) -> None: ...
    def table(self, round: int, /) -> NDArray[np.uint8]:
        """[rows, turns, 2]: the chances of a fold and of a raise, in 255ths."""

def discounted_cfr(
    game: Abstraction, threads: int, alpha: float, beta: float, gamma: float, /
) -> Solver: ...
def board_cfr(game: Abstraction, threads: int, /) -> Solver: ...
def monte_carlo_cfr(game: Abstraction, threads: int, /) -> Solver: ...
def smooth_uct(
    game: Abstraction, threads: int, exploration: float, least: float, decay: float, /
) -> Solver: ...

class Strategy:
    def __init__(self, game: Abstraction, tables: tuple[NDArray[np.uint8], ...], /) -> None: ...
    def chances(self, states: _States, /) -> _Floats: ...
    def checked_down(self, states: _States, deals: int, /) -> _Floats:
        """[N, players] in chips, the mover's first."""

class Response:
    @overload
    def __init__(self, strategy: Strategy, /) -> None: ...
    @overload
    def __init__(self, limit: Limit, chances: Callable[[_States], _Floats], /) -> None: ...
    def on_flop(self, board: Sequence[int], first_round: int, /) -> _Floats: ...
    def payoffs(self, flops: ArrayLike, first_round: int, /) -> list[float]: ...
    def stop(self) -> None: ...
