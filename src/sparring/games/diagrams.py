"""How a game describes a position for a page to draw. Lengths are in cells, and y runs down."""

from collections.abc import Sequence
from typing import NamedTuple

SQUARE = "M-.5 -.5h1v1h-1z"


class Square(NamedTuple):
    name: str  # as squares_of() gives it. Of several with one name, a move's mark goes on the last
    x: float
    y: float
    side: int = 0  # +1 for player 0's piece, -1 for player 1's, and 0 for nobody's
    piece: str = ""  # a character or a short label, in place of a plain stone
    outline: str = SQUARE  # an SVG path around (x, y)
    is_dark: bool = False


class Label(NamedTuple):
    text: str
    x: float
    y: float
    size: float = 0.32


class Diagram(NamedTuple):
    squares: Sequence[Square] = ()  # on a grid, row by row from the top
    labels: Sequence[Label] = ()
    text: str | None = None  # of what the squares do not show


def with_coordinates(squares: Sequence[Square], columns: int) -> Diagram:
    """For squares that are named by a letter for the column and a number for the row."""
    above = [Label(each.name[0], each.x, each.y - 0.8) for each in squares[:columns]]
    beside = [Label(each.name[1:], each.x - 0.8, each.y) for each in squares[::columns]]
    return Diagram(squares, above + beside)


def moved(before: Sequence[Square], after: Sequence[Square]) -> list[str]:
    """The square that a move fills, after the one that its piece left. Empty if that is unclear."""
    if len(before) != len(after):
        return []
    changed = [(old, new) for old, new in zip(before, after, strict=True) if old != new]
    filled = [new for old, new in changed if not (old.side or old.piece)]
    arrived = filled or [new for _, new in changed if new.side or new.piece]
    if len(arrived) != 1:
        return [new.name for _, new in changed] if len(changed) == 1 else []
    piece = arrived[0].side, arrived[0].piece
    left = [old for old, new in changed if (old.side, old.piece) == piece]
    return [each.name for each in (*left[:1], *arrived)]
