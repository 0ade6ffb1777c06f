"""Time controls, and how much of its clock a player spends on a move."""

import math
import re
from dataclasses import dataclass, replace

from sparring.errors import UsageError

LONGEST = 86_400  # seconds
_SECONDS = r"\s*(\d{1,5}(?:\.\d*)?|\.\d+)\s*"

# What is never planned to be spent, because a busy machine may stop a process at any moment.
RESERVE_SHARE, MOST_RESERVE = 0.5, 0.15  # of the time left; seconds
# A move costs time beyond its search: in pipes, in the other program, and in a search's last step.
MOVE_OVERHEAD = 0.01  # seconds
LONG_GAME = 2  # times the moves that are expected, for all of which that is kept back
LEAST_SHARE = 0.2  # of the time left, which is planned with even if the overhead would take it all
LONGEST_SHARE = 0.5  # of the rest, for one move


@dataclass(frozen=True)
class Clock:
    """One side's, in seconds."""

    left: float
    increment: float = 0.0  # added after each move
    moves: int = 0  # to be made in the time left, after which it is renewed; 0 is the whole game
    overhead: float = MOVE_OVERHEAD

    @classmethod
    def parse(cls, text: str) -> "Clock":
        """BASE or BASE+INCREMENT"""
        found = re.fullmatch(rf"{_SECONDS}(?:\+{_SECONDS})?", str(text))
        base, increment = (float(each or 0) for each in found.groups()) if found else (0, 0)
        if not (0 < base <= LONGEST and increment <= LONGEST):
            raise UsageError(
                "a clock is BASE+INCREMENT in seconds, as in 60+0.5, with a base above 0 and "
                f"neither above {LONGEST:,}, not {str(text)[:40]!r}"
            )
        return cls(base, increment)

    def after(self, seconds: float) -> "Clock":
        """After a move that took so long."""
        return replace(self, left=self.left - seconds + self.increment, moves=0)

    def allot(self, moves_to_come: float) -> tuple[float, float]:
        """The usual time for this move, and the most. It counts among the moves to come."""
        unusual = self.overhead - MOVE_OVERHEAD  # which this very move will lose too
        reserve = max(unusual, min(MOST_RESERVE, RESERVE_SHARE * self.left))
        spare = max(0.0, self.left - reserve)
        ahead = min(LONG_GAME * moves_to_come, self.moves or math.inf)
        spare = max(LEAST_SHARE * spare, spare - ahead * max(0.0, self.overhead - self.increment))
        moves = max(1.0, min(moves_to_come, self.moves or moves_to_come))
        most = spare if self.moves == 1 else LONGEST_SHARE * spare
        earned = (moves - 1) * max(0.0, self.increment - self.overhead)
        return min(most, (spare + earned) / moves), most
