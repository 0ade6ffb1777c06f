"""Chess as people draw it, with White at the bottom."""

import itertools

import numpy as np

from sparring.games.core import States
from sparring.games.diagrams import Diagram, Square, with_coordinates
from sparring.games.game import Game

SQUARES = 64
GLYPHS = " ♟♞♝♜♛♚"
PIECES = "PNBRQK"  # 1 to 6 in a layout, where Black's are negative
LETTERS = {0: "."} | {
    s * n: c if s > 0 else c.lower() for s in (1, -1) for n, c in enumerate(PIECES, 1)
}


class Chess(Game):
    good_bot = "alphabeta:depth=3"
    protocols = ("uci",)
    first_spread = 0.01
    usual_plies = usual_decisions = 100
    usual_depth, style_depth, judging_depth = 4, 2, 3

    def first_move_number(self, start: States) -> int:
        return self.layout(start)[-1]

    def without_counts(self, states: States) -> States:
        """But for the last word, which says how often the position has come before."""
        bare = [self.arranged([*self.layout(state)[:-2], 0, 1]) for state in states[:, None]]
        return np.hstack([self.stored(np.concatenate(bare))[:, :-1], self.stored(states)[:, -1:]])

    def diagram(self, state: States) -> Diagram:
        pieces, squares = self.layout(state), []
        for y, x in itertools.product(range(8), repeat=2):
            piece = pieces[at := 56 - 8 * y + x]
            side, glyph = (piece > 0) - (piece < 0), GLYPHS[abs(piece)].strip()
            squares.append(Square(_name(at), x, y, side, glyph, is_dark=(x + y) % 2 == 1))
        return with_coordinates(squares, 8)

    def squares_of(self, state: States, action: int) -> list[str]:
        name = self.action_name(state, action)
        return [name[:2], name[2:4]]

    def text(self, state: States) -> str:
        ranks = _ranks(self.layout(state)[:SQUARES])
        lines = [f"{8 - i} {' '.join(rank)}" for i, rank in enumerate(ranks)]
        return "\n".join([*lines, "  a b c d e f g h", str(self.notation(state))])


def _name(square: int) -> str:
    return f"{'abcdefgh'[square % 8]}{square // 8 + 1}"


def _ranks(squares: list[int]) -> list[str]:
    """From the eighth down."""
    return ["".join(map(LETTERS.__getitem__, squares[i : i + 8])) for i in range(56, -1, -8)]
