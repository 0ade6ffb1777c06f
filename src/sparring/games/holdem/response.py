"""Best responses in the real heads-up game. native/games/holdem/response.hpp does each flop."""

from __future__ import annotations

import itertools
import math
import time
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from typing import TYPE_CHECKING

import numpy as np

from sparring.cpus import usable_cpus
from sparring.games.abstraction import Gains, Show, TableStrategy
from sparring.games.charts import Chances
from sparring.games.core import Floats
from sparring.games.holdem.limit import CARDS, Limit
from sparring.games.holdem.native import native
from sparring.games.holdem.tables import Table
from sparring.heartbeat import beat

if TYPE_CHECKING:
    from sparring._holdem import Response

PREFLOP, FLOP, TURN, NEVER = 0, 1, 2, 4  # the first round in which a player responds
ALL_FLOPS = 22_100
FEWEST_BOARDS = 4
FLOP_SECONDS = 25  # that one core takes over all the turns and rivers of a flop
TRIAL_FLOPS = 16  # after which it knows how long all would take


class HeadsUp:
    def __init__(self, limit: Limit) -> None:
        self._limit = limit

    def exact(self, player: TableStrategy | Chances, seconds: float, show: Show) -> float | None:
        payoffs = self.payoffs(player, PREFLOP, seconds, show)
        return None if payoffs is None else max(0.0, sum(payoffs) / 2)

    def payoffs(
        self, player: TableStrategy | Chances, first: int, seconds: float, show: Show
    ) -> list[float] | None:
        """Each seat's, over every flop, if it responds from the round `first`."""
        if self._limit.rounds > 2 or not (response := self._response(player)):
            return None
        boards, copies = native.boards(FLOP)
        sums, started = np.zeros(()), time.monotonic()
        for done, values in enumerate(_on_flops(response, boards.tolist(), first), start=1):
            sums = sums + copies[done - 1] * values.astype(float)
            show(f"responded on {done:,} of {len(boards):,} flops")
            is_slow = (time.monotonic() - started) * len(boards) / done > seconds
            if done == TRIAL_FLOPS and is_slow and not isinstance(player, Table):
                return None
        return response.payoffs(sums, first)

    def sampled(
        self, player: TableStrategy | Chances, seconds: float, rng: np.random.Generator, show: Show
    ) -> Gains | None:
        """Before the flop it plays as the player does, so it cannot exploit the luck of the sample.

        With little time, it does so on the flop as well, and samples the turn too.
        """
        if not (response := self._response(player)):
            return None
        needed = FLOP_SECONDS * (self._limit.rounds > 2)
        first = FLOP if seconds >= needed * math.ceil(FEWEST_BOARDS / usable_cpus()) else TURN
        deadline, found = time.monotonic() + seconds - needed * (first == FLOP), list[Floats]()

        def boards() -> Iterator[list[int]]:
            for drawn in itertools.count():
                if drawn >= FEWEST_BOARDS and time.monotonic() > deadline:
                    return
                yield rng.choice(len(CARDS), 5, replace=False).tolist()

        for values in _on_flops(response, boards(), first):
            found.append(ALL_FLOPS * values)
            show(f"responded on {len(found):,} flops")
        each = np.array([np.mean(response.payoffs(values, first)) for values in found])
        overfitted = np.mean(response.payoffs(np.mean(found, axis=0), PREFLOP))
        return Gains(each, float(overfitted) if first == FLOP else None)

    def _response(self, player: TableStrategy | Chances) -> Response | None:
        if isinstance(player, Table):
            return native.Response(player.native)
        if self._limit.rounds == 2 and callable(player):
            return native.Response(self._limit.native, player)
        return None


def _on_flops(response: Response, boards: Iterable[list[int]], first: int) -> Iterator[Floats]:
    """In order, on all the cores. It takes a board only when a core is free for it."""
    threads, boards = usable_cpus(), iter(boards)
    with ThreadPoolExecutor(threads) as pool:
        futures = (pool.submit(response.on_flop, board, first) for board in boards)
        running = list(itertools.islice(futures, threads))
        try:
            while running:
                while wait(running[:1], timeout=1).not_done:
                    beat()
                beat()
                done, running = running[0], [*running[1:], *itertools.islice(futures, 1)]
                yield done.result()
        except BaseException:
            response.stop()
            raise
