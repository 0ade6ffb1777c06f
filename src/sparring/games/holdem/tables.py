"""Strategies as tables over an abstraction: how one is learnt, and how it plays."""

import numpy as np

from sparring.errors import UsageError
from sparring.games.abstraction import DISCOUNTED, LEAST_UCB, Show, Shrinking, Solving, Tensors
from sparring.games.core import Floats, States
from sparring.games.holdem import buckets
from sparring.games.holdem.limit import ROUNDS, Limit
from sparring.games.holdem.native import native

LOSSLESS_ROWS = (169, 1_286_792)
FLOPS = 1755
CELL_BYTES, LANES, LINES_TO_THE_FLOP = 8, 8, 7
DEALS_FOR_A_BOARD = 256  # that take about as long
UCB_DECAY = 5e-5  # of Smooth UCT, as in SmooCT
VALUE_DEALS = 256


def table_name(round_number: int) -> str:
    return f"{ROUNDS[round_number]}.strategy"


class Table:
    def __init__(self, limit: Limit, shrinking: Shrinking, model: Tensors, stake: float) -> None:
        tables = tuple(model[table_name(number)] for number in range(limit.rounds))
        self.native = native.Strategy(buckets.abstraction_of(limit, shrinking, model), tables)
        self._limit, self._stake = limit, stake

    def chances(self, states: States) -> Floats:
        return self.native.chances(states)

    def values(self, states: States) -> Floats:
        """A table has none, so these are what the hand would win if it were checked down."""
        values = self.native.checked_down(states, VALUE_DEALS) / np.float32(self._stake)
        return values[:, 0] if self._limit.players == 2 else values


class TableSolver:
    def __init__(
        self, limit: Limit, shrinking: Shrinking, solving: Solving, threads: int, centres: Tensors
    ) -> None:
        self._rounds, self._centres = limit.rounds, centres
        in_lanes = _is_in_lanes(limit, shrinking, solving)
        self._is_full_width = in_lanes and limit.rounds == 2
        self._deals_for_a_game = DEALS_FOR_A_BOARD if in_lanes else 1
        game = buckets.abstraction_of(limit, shrinking, centres)
        if self._is_full_width:
            self._native = native.discounted_cfr(game, threads, *DISCOUNTED)
        elif in_lanes:
            self._native = native.board_cfr(game, threads)
        elif solving.method in ("cfr", "mccfr"):
            self._native = native.monte_carlo_cfr(game, threads)
        else:
            least = 1 if solving.method == "uct" else LEAST_UCB
            self._native = native.smooth_uct(game, threads, solving.exploration, least, UCB_DECAY)
        self.numbers = self._native.numbers()

    def step(self, done: int, deals: int, seed: int) -> int:
        count = 1 if self._is_full_width else max(1, deals // self._deals_for_a_game)
        self._native.run(done // FLOPS if self._is_full_width else done, count, seed)
        return FLOPS if self._is_full_width else count

    def opening(self) -> Floats:
        return self._native.table(0).astype(np.float32) / np.float32(255)

    def tensors(self) -> Tensors:
        tables = {table_name(number): self._native.table(number) for number in range(self._rounds)}
        return {**self._centres, **tables}


class Tables:
    def __init__(self, limit: Limit, stake: float) -> None:
        """`stake` is the most that a player can win."""
        self._limit, self._stake = limit, stake

    def bytes_needed(self, shrinking: Shrinking, solving: Solving) -> int:
        limit = self._limit
        if limit.players > 2 and shrinking.recall is None:
            raise UsageError(
                "config key abstraction.recall: three players have far too many ways to bet for a "
                "table to recall them all; set it to a number from 0 to 3"
            )
        slots = limit.native.table_shape(buckets.whole_recall_as_number(shrinking))[1]
        rows = [count or LOSSLESS_ROWS[i] for i, count in enumerate((None, *shrinking.buckets))]
        first, *later = (each * count for each, count in zip(slots, rows, strict=True))
        if _is_in_lanes(limit, shrinking, solving):
            return CELL_BYTES * LANES * (first + sum(later) // LINES_TO_THE_FLOP)
        return CELL_BYTES * (first + sum(later))

    def prepare(self, shrinking: Shrinking, threads: int, show: Show) -> None:
        buckets.build(self._limit, shrinking, threads, show)
        buckets.forget()  # the learner maps them from the cache

    def solver(
        self, shrinking: Shrinking, solving: Solving, threads: int, model: Tensors | None
    ) -> TableSolver:
        centres = buckets.build(self._limit, shrinking, threads, lambda _: None, model)
        return TableSolver(self._limit, shrinking, solving, threads, centres)

    def strategy(self, shrinking: Shrinking, model: Tensors) -> Table:
        return Table(self._limit, shrinking, model, self._stake)


def _is_in_lanes(limit: Limit, shrinking: Shrinking, solving: Solving) -> bool:
    """Whether it goes over many hands at once, and not over one deal at a time."""
    return solving.method == "cfr" and limit.players == 2 and shrinking.recall is None
