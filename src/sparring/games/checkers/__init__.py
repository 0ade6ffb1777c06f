"""Checkers as people draw it, with numbered squares and White at the bottom."""

import re

import numpy as np

from sparring.games.core import States
from sparring.games.diagrams import Diagram, Label, Square
from sparring.games.game import Game

SQUARES = 32
MAN, KING = 1, 2  # in a layout, where White's are negative
LETTERS = {MAN: "b", KING: "B", -MAN: "w", -KING: "W"}
CROWN = "\N{BLACK CHESS QUEEN}"


class Checkers(Game):
    good_bot = "alphabeta:depth=3"
    usual_plies, usual_decisions = 80, 60
    usual_depth, style_depth, judging_depth = 8, 3, 6

    def first_move_number(self, start: States) -> int:
        return 1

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
        return "\n".join([*(" ".join(row).rstrip() for row in rows), str(self.notation(state))])


def place_of(square: int) -> tuple[int, int]:
    """Its row and column in a diagram."""
    row, within = divmod(square - 1, 4)
    return row, 2 * within + 1 - row % 2
