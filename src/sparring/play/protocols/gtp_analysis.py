"""Leela Zero's `lz-analyze`, by which Sabaki and Lizzie show a search while it runs."""

import math
import re
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from sparring.errors import SparringError, UsageError
from sparring.play.analysis import Analysis, SearchInfo, SearchListener
from sparring.play.clocks import LONGEST
from sparring.play.protocols.table import Table

COLOURS = {"b": 0, "black": 0, "w": 1, "white": 1}
WHOLE = 10_000  # win rates and priors are in hundredths of a percent


@dataclass(frozen=True)
class Request:
    side: int
    interval: float  # seconds between reports
    allowed: frozenset[int] | None  # the only actions to search, if it names any
    avoided: frozenset[int]

    @classmethod
    def parse(cls, table: Table, words: Sequence[str]) -> "Request":
        """`allow` and `avoid` hold for the first move only, however many they name."""
        side, interval, rest = table.mover, 1.0, list(words)
        named: dict[tuple[str, int], frozenset[int]] = {}
        while rest:
            match rest:
                case [colour, *rest] if colour in COLOURS:
                    side = COLOURS[colour]
                case ["allow" | "avoid" as key, colour, moves, until, *rest] if (
                    colour in COLOURS and until.isdecimal()
                ):
                    whose = key, COLOURS[colour]
                    named[whose] = named.get(whose, frozenset()) | _actions(table, moves)
                case ["interval", number, *rest] | [number, *rest] if re.fullmatch(
                    "[0-9]{1,9}", number
                ):
                    interval = int(number) / 100
                case _:
                    raise UsageError("syntax error")
        return cls(
            side, interval, named.get(("allow", side)), named.get(("avoid", side), frozenset())
        )

    def analysis(self, table: Table) -> Analysis:
        legal = np.flatnonzero(table.game.legal(table.state)[0]).tolist()
        among = (set(legal) if self.allowed is None else self.allowed & {*legal}) - self.avoided
        if legal and not among:
            raise UsageError("no legal move is allowed")
        return Analysis(tuple(sorted(among)) if len(among) < len(legal) else (), len(legal))


def _actions(table: Table, moves: str) -> frozenset[int]:
    actions = [table.game.action_named(name) for name in moves.split(",") if name != "resign"]
    if None in actions:
        raise UsageError("syntax error")
    return frozenset(each for each in actions if each is not None)


class Reports:
    """Sends a line about the table's present position at each interval."""

    def __init__(self, table: Table, request: Request, send: Callable[[str], None]) -> None:
        self._table, self._interval, self._send = table, request.interval, send
        self._analysis = request.analysis(table)
        self._due = 0.0
        self._unsent: SearchInfo | None = None
        self.is_stopped = False

    def listener(self, seconds: float | None = None) -> SearchListener:
        return SearchListener(self._tell, seconds, self._analysis)

    def flush(self) -> None:
        """What the search has found since the last line."""
        unsent, self._unsent = self._unsent, None
        if unsent is None:
            return
        said = []
        for order, each in enumerate(unsent.variations):
            line = [spelled(name) for name in self._table.spelled(each.line)]
            said.append(
                f"info move {line[0]} visits {each.visits} "
                f"winrate {round(WHOLE * (1 + math.tanh(each.score)) / 2)} "
                f"prior {round(WHOLE * each.prior)} order {order} pv {' '.join(line)}"
            )
        self._send(" ".join(said) + "\n")

    def _tell(self, so_far: SearchInfo) -> bool:
        self._unsent = so_far
        if (now := time.perf_counter()) >= self._due:
            self._due = now + self._interval
            self.flush()
        return not self.is_stopped


class Analyser(threading.Thread):
    """Searches until the next command, on a table that nothing else uses."""

    def __init__(self, table: Table, request: Request, send: Callable[[str], None]) -> None:
        super().__init__(daemon=True)
        self._table, self._send, self._reports = table, send, Reports(table, request, send)

    def run(self) -> None:
        try:
            self._table.choose(None, self._reports.listener(LONGEST))
            self._reports.flush()
        except SparringError as error:
            self._send(f"error: {' '.join(str(error).split())}\n")

    def finish(self) -> None:
        """An empty line ends the answer."""
        self._reports.is_stopped = True
        self.join()
        self._send("\n")


def spelled(move: str) -> str:
    return move if move in ("pass", "resign") else move.upper()
