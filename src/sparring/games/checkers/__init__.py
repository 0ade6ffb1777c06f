"""Checkers as people write it: square numbers, FEN, and a diagram with White at the bottom."""

import re

import numpy as np

from sparring.errors import UsageError
from sparring.games.core import States
from sparring.games.diagrams import Diagram, Label, Square
from sparring.games.game import Game

SQUARES, MOST_PIECES = 32, 12
MAN, KING = 1, 2  # in a layout, where White's are negative
LETTERS = {MAN: "b", KING: "B", -MAN: "w", -KING: "W"}
CROWN = "\N{BLACK CHESS QUEEN}"
SIGNS = {"B": 1, "R": 1, "W": -1}  # Black is also called Red
KING_ROWS = {1: range(29, 33), -1: range(1, 5)}

_IS_FEN = re.compile(r'(?:\[FEN)?"?([BRW]:.*)')
_PIECES = re.compile(r"(K?)(\d\d?)(?:-(\d\d?))?")
# A move's number, a result, or a comment on a move's worth.
_NO_MOVE = re.compile(
    r"(?<!\d)\d+\.+|(?<![\w-])(?:[012]-0|0-[12]|1-1|1/2-1/2|½-½)(?![\w-])|[!?*,;]|\$\d+"
)


class Checkers(Game):
    good_bot = "alphabeta:depth=3"
    record_format = "sparring.games.checkers.records:Pdn"
    usual_plies, usual_decisions = 80, 60
    usual_depth, style_depth, judging_depth = 8, 3, 6

    def split(self, text: str) -> list[str]:
        return re.sub(r"(?<=\d) ?([-xX]) ?(?=\d)", r"\1", _NO_MOVE.sub(" ", text)).split()

    def first_move_number(self, start: States) -> int:
        return 1

    def position(self, text: str) -> States | None:
        if not (found := _IS_FEN.fullmatch("".join(text.upper().split()).rstrip('."]'))):
            return None
        turn, *sides = found[1].split(":")
        lists = [each for each in sides if each[:1] not in ("H", "F")]  # PDN 3 counts the moves too
        if sorted(SIGNS.get(each[:1], 0) for each in lists) != [-1, 1]:
            raise UsageError(
                "a FEN has the side to move and both sides' pieces, as in B:W21,K22:B1"
            )
        squares = [0] * SQUARES
        for listed in lists:
            for item in filter(None, listed[1:].split(",")):
                _place(squares, item, SIGNS[listed[0]])
        for sign, side in zip((1, -1), self.sides, strict=True):
            if sum(piece * sign > 0 for piece in squares) > MOST_PIECES:
                raise UsageError(f"the FEN gives {side} more than {MOST_PIECES} pieces")
        return self.arranged([*squares, int(turn == "W")])

    def notation(self, state: States) -> str:
        *squares, mover = self.layout(state)
        white, black = (
            ",".join(
                f"{'K' * (abs(p) == KING)}{n}" for n, p in enumerate(squares, 1) if p * sign > 0
            )
            for sign in (-1, 1)
        )
        return f"{'BW'[mover]}:W{white}:B{black}"

    def without_counts(self, states: States) -> States:
        """But for the last word, which says how often the position has come before."""
        bare = [self.resumed(state) for state in states[:, None]]
        return np.hstack([self.stored(np.concatenate(bare))[:, :-1], self.stored(states)[:, -1:]])

    def diagram(self, state: States) -> Diagram:
        squares, numbers = [Square("", at % 8, at // 8) for at in range(64)], []
        for number, piece in enumerate(self.layout(state)[:SQUARES], 1):
            y, x = place_of(number)
            side, crown = (piece > 0) - (piece < 0), CROWN * (abs(piece) == KING)
            squares[8 * y + x] = Square(str(number), x, y, side, crown, is_dark=True)
            numbers.append(Label(str(number), x - 0.34, y - 0.36, 0.24))
        return Diagram(squares, numbers)

    def squares_of(self, state: States, action: int) -> list[str]:
        return re.findall(r"\d+", self.action_name(state, action))

    def text(self, state: States) -> str:
        """An empty square shows its number."""
        rows = [["  "] * 8 for _ in range(8)]
        for square, piece in enumerate(self.layout(state)[:SQUARES]):
            row, column = place_of(square + 1)
            rows[row][column] = LETTERS.get(piece, str(square + 1)).rjust(2)
        return "\n".join([*(" ".join(row).rstrip() for row in rows), self.notation(state)])


def place_of(square: int) -> tuple[int, int]:
    """Its row and column in a diagram."""
    row, within = divmod(square - 1, 4)
    return row, 2 * within + 1 - row % 2


def _place(squares: list[int], item: str, sign: int) -> None:
    found = _PIECES.fullmatch(item)
    first, last = (int(found[2]), int(found[3] or found[2])) if found else (0, 0)
    if not found or not 1 <= first <= last <= SQUARES:
        raise UsageError(f"{item[:20]!r} in the FEN is no square from 1 to {SQUARES}")
    for square in range(first, last + 1):
        if squares[square - 1]:
            raise UsageError(f"the FEN has two pieces on square {square}")
        if square in KING_ROWS[sign] and not found[1]:
            raise UsageError(f"the FEN has a man on {square}, where it would be a king: K{square}")
        squares[square - 1] = sign * (KING if found[1] else MAN)
