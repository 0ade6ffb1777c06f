"""One `go` of UCI. It has its own thread, so that `stop` and `ponderhit` are heard."""

import itertools
import math
import re
import threading
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from sparring.errors import SparringError
from sparring.play.analysis import Analysis, SearchInfo, SearchListener, Variation
from sparring.play.clocks import LONGEST, MOVE_OVERHEAD, Clock
from sparring.play.engine import moves_to_come
from sparring.play.protocols.table import Protocol, Table

CENTIPAWNS = 400  # for a score of 1, which is a win chance of 88%
NO_MOVE = "0000"
_COUNTS = ("wtime", "btime", "winc", "binc", "movestogo", "movetime", "depth", "nodes", "mate")
_KEYWORDS = (*_COUNTS, "infinite", "ponder")
_TIMES = {"movetime", "wtime", "btime"}


@dataclass(frozen=True)
class Go:
    counts: Mapping[str, int]
    searchmoves: list[str]
    infinite: bool
    ponder: bool

    @classmethod
    def parse(cls, words: Sequence[str]) -> "Go":
        counts = {
            key: max(0, int(value))
            for key, value in itertools.pairwise(words)
            if key in _COUNTS and re.fullmatch(r"-?[0-9]{1,15}", value)
        }
        listed = words[words.index("searchmoves") + 1 :] if "searchmoves" in words else []
        moves = list(itertools.takewhile(lambda word: word not in _KEYWORDS, listed))
        return cls(counts, moves, "infinite" in words, "ponder" in words)


def clock_of(side: str, counts: Mapping[str, int], overhead: float = MOVE_OVERHEAD) -> Clock:
    """What `go` gives "w" or "b"."""
    left, increment = (min(counts.get(side + key, 0) / 1000, LONGEST) for key in ("time", "inc"))
    return Clock(left, increment, counts.get("movestogo", 0), overhead)


class Search(threading.Thread):
    def __init__(
        self, table: Table, go: Go, analysis: Analysis, overhead: float, uci: Protocol
    ) -> None:
        super().__init__(daemon=True)
        self._table, self._go, self._analysis = table, go, analysis
        self._overhead, self._uci = overhead, uci
        self._began, self._shown = time.perf_counter(), SearchInfo(0, 0, [])
        self._is_stopped, self._is_pondering = False, go.ponder
        self._woken = threading.Event()  # by `stop` or `ponderhit`
        self._deadline = math.inf  # after `ponderhit`
        self._depth = go.counts.get("depth", 0)

    @property
    def is_timed(self) -> bool:
        go = self._go
        return not (go.infinite or self._is_pondering) and bool(go.counts.keys() & _TIMES)

    def stop(self) -> None:
        self._is_stopped = True
        self._woken.set()

    def hit(self) -> None:
        """The opponent has made the move on which it ponders, so its own time runs from now."""
        if not self._is_pondering:
            return
        table, (seconds, clock) = self._table, self._times()
        if clock and not seconds:
            seconds = clock.allot(moves_to_come(table.game, table.state, len(table.line.moves)))[0]
        if seconds is not None or not (self._depth or self._go.counts.get("nodes")):
            self._deadline = time.perf_counter() + (seconds or 0)
        self._is_pondering = False
        self._woken.set()

    def run(self) -> None:
        move, is_endless = NO_MOVE, self._go.infinite or self._go.ponder
        try:
            move = self._choose(LONGEST) if is_endless else self._within_limits()
        except SparringError as error:
            self._uci.send(self._uci.refusal(str(error)))
        finally:
            if is_endless:
                self._woken.wait()
            line = self._table.spelled(self._shown.variations[0].line) if self._shown.depth else []
            expected = f" ponder {line[1]}" if len(line) > 1 and line[0] == move else ""
            self._uci.send(f"bestmove {move}{expected}\n")

    def _times(self) -> tuple[float | None, Clock | None]:
        """The seconds for this move, and the mover's clock."""
        counts, side = self._go.counts, "wb"[self._table.mover]
        clock = clock_of(side, counts, self._overhead) if f"{side}time" in counts else None
        seconds = min(max(1, counts["movetime"]) / 1000, LONGEST) if "movetime" in counts else None
        if seconds and clock:
            seconds = min(seconds, clock.allot(1)[1]) or None
        return seconds, clock

    def _within_limits(self) -> str:
        counts, (seconds, clock) = self._go.counts, self._times()
        if seconds or clock:
            return self._choose(seconds, clock)
        if counts.get("mate"):
            return self._find_mate(2 * counts["mate"])
        return self._choose(LONGEST if self._depth or counts.get("nodes") else None)

    def _find_mate(self, plies: int) -> str:
        """The selective search finds most mates at once, and the exhaustive one finds them all."""
        given = self._depth or plies
        self._depth = given
        move = self._choose(LONGEST)
        if self._has_mate(self._shown) or self._is_stopped:
            return move
        self._depth, self._analysis = (
            min(given, plies - 1),
            replace(self._analysis, exhaustive=True),
        )
        return self._choose(LONGEST)

    def _has_mate(self, so_far: SearchInfo) -> bool:
        """As short as `go mate` has asked for."""
        moves = _moves_to_mate(so_far.variations[0]) if so_far.depth else None
        return 0 < (moves or 0) <= self._go.counts.get("mate", 0)

    def _choose(self, seconds: float | None, clock: Clock | None = None) -> str:
        table, listener = self._table, SearchListener(self._tell, seconds, self._analysis)
        chosen = "resign" if table.over else table.choose(clock, listener)
        return NO_MOVE if chosen == "resign" else chosen

    def _tell(self, so_far: SearchInfo) -> bool:
        if not so_far.depth:
            return True
        if so_far.depth != self._shown.depth or _lines(so_far) != _lines(self._shown):
            self._shown = so_far
            self._uci.send("".join(self._info(so_far, i) for i in range(len(so_far.variations))))
        nodes = self._go.counts.get("nodes", 0)
        is_done = 0 < self._depth <= so_far.depth or 0 < nodes <= so_far.nodes
        is_late = self._is_stopped or time.perf_counter() > self._deadline
        return not (is_done or is_late or self._has_mate(so_far))

    def _info(self, so_far: SearchInfo, rank: int) -> str:
        variation = so_far.variations[rank]
        moves = _moves_to_mate(variation)
        score = f"cp {round(CENTIPAWNS * variation.score)}" if moves is None else f"mate {moves}"
        seconds = time.perf_counter() - self._began
        return (
            f"info depth {so_far.depth} multipv {rank + 1} score {score} nodes {so_far.nodes} "
            f"time {round(1000 * seconds)} pv {' '.join(self._table.spelled(variation.line))}\n"
        )


def _lines(so_far: SearchInfo) -> list[tuple[list[int], int | None]]:
    return [(each.line, each.plies_left) for each in so_far.variations]


def _moves_to_mate(variation: Variation) -> int | None:
    """Negative if it is the mover that is mated."""
    if variation.plies_left is None:
        return None
    return (variation.plies_left + 1) // 2 * (1 if variation.score > 0 else -1)
