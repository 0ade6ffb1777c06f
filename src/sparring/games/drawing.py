"""How a position looks to a person: the grid and the text that its game declares."""

from __future__ import annotations

import re
import textwrap
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from sparring.games.core import States
from sparring.games.diagrams import Diagram, Square

if TYPE_CHECKING:
    from sparring.games.game import Board as Rows
    from sparring.games.game import Game

STONES = {"X": 0, "O": 1}
# These may also be counts or chessmen, so they are discs only on a board that holds nothing else.
OTHER_PAIRS = (("x", "o"), ("B", "W"), ("b", "w"), ("1", "-1"), ("1", "2"), ("1.0", "-1.0"))
ZEROS = {"0", "0.0", "-0.0"}
TEXT_WIDTH = 48
_COLOUR = re.compile(r"\x1b\[[\d;]*m")  # a terminal's

Board = tuple[tuple[str, ...], ...]  # rows of what stands on each cell; "" for nothing


@dataclass(frozen=True)
class Drawing:
    board: Board | None
    text: str | None
    discs: dict[str, int] = field(default_factory=STONES.copy)  # the player whose disc a label is

    @property
    def cells(self) -> list[str]:
        """Row by row. Among discs, a zero is an empty cell."""
        blanks = ZEROS if self.discs not in (STONES, {}) else ()
        return ["" if label in blanks else label for row in self.board or () for label in row]

    def diagram(self) -> Diagram:
        places = [(x, y) for y, row in enumerate(self.board or ()) for x in range(len(row))]
        squares = []
        for (x, y), label in zip(places, self.cells, strict=True):
            side = 1 - 2 * self.discs[label] if label in self.discs else 0
            squares.append(Square(f"row {y + 1}, column {x + 1}", x, y, side, label * (not side)))
        return Diagram(squares, text=self.text)

    def __str__(self) -> str:
        if self.text or not self.board:
            return self.text or ""
        width = max([1, *map(len, self.cells)])
        return "\n".join(" ".join((cell or ".").rjust(width) for cell in row) for row in self.board)


def draw(game: Game, state: States, player: int | None = None) -> Drawing:
    """`state` is a single row. With a `player`, only what that one may see is drawn."""
    player = player if game.hides else None
    rows, text = _shown(game, state, player)
    text = _COLOUR.sub("", text or "") or None
    if board := _labelled(rows):
        first = _labelled(_shown(game, game.start(1), player)[0])
        return Drawing(board, text, _discs(game, board + first))
    return Drawing(None, text or _bare_facts(game, state, player))


def _shown(game: Game, state: States, player: int | None) -> tuple[Rows | None, str | None]:
    if player is None:
        return game.own_board(state), game.text(state)
    return game.seen_by(state, player)


def _labelled(rows: Rows | None) -> Board:
    board = tuple(tuple(map(_label, row)) for row in rows or ())
    return board if any(board) else ()


def _label(cell: object) -> str:
    return "" if cell is None or str(cell).strip() in ("", ".") else str(cell)


def _discs(game: Game, board: Board) -> dict[str, int]:
    if game.players != 2:
        return {}
    labels = {label for row in board for label in row}
    for first, second in OTHER_PAIRS:
        if labels <= {first, second, "", *ZEROS}:
            swapped = second.lower() == "w" and game.sides[0].lower() == "white"
            return {first: int(swapped), second: int(not swapped)}
    return STONES


def _bare_facts(game: Game, state: States, player: int | None) -> str:
    """For a game that has no way to show itself."""
    is_private, moves = player is not None, game.mover(state)[0] == player
    parts = [f"This game has no text() or board(){' that takes a player' * is_private}."]
    if game.legal(state).any() and (not is_private or moves or game.observes_any):
        rows = game.observe(state, player).reshape(-1, game.columns).tolist()
        lines = [" ".join(f"{number + 0:.3g}" for number in row) for row in rows]
        planes = [lines[first : first + game.rows] for first in range(0, len(lines), game.rows)]
        parts += [f"The {'player' if is_private else 'mover'} observes:"]
        parts += [*map("  |  ".join, zip(*planes, strict=True))]
    elif game.source and not is_private:  # whose states remember them
        parts.append(f"Its actions so far: {' '.join(map(str, game.history(state))) or 'none'}")
    return "\n".join(textwrap.fill(part, TEXT_WIDTH) for part in parts)
