"""Chess as people write it: SAN, FEN, and a diagram with White at the bottom."""

import itertools
import re

import numpy as np

from sparring.errors import UsageError
from sparring.games.core import States
from sparring.games.diagrams import Diagram, Square, with_coordinates
from sparring.games.game import Game

SQUARES, QUIET_PLIES = 64, 100
GLYPHS = " ♟♞♝♜♛♚"
PIECES = "PNBRQK"  # 1 to 6 in a layout, where Black's are negative
FIRST_COUNTS = (8, 2, 2, 2, 1, 1)
CASTLING = "KQkq"
LETTERS = {0: "."} | {
    s * n: c if s > 0 else c.lower() for s in (1, -1) for n, c in enumerate(PIECES, 1)
}
NUMBERS = {letter: number for number, letter in LETTERS.items()}

_IS_FEN = re.compile(r'(?:\[? ?FEN )?"? ?(\w+(?:/\w+){2}/\w.*)', re.IGNORECASE)
_FIELDS = re.compile(
    r"(?: ([wbWB])(?: (-|[KQkq]{1,4})(?: (-|[a-hA-H][36])(?: ([0-9]{1,3})(?: ([0-9]{1,4}))?)?"
    r"(?: [a-z]\w* .*;)?)?)?)?;?"  # EPD has operations in place of the counts
)
# A move's number, a result, or a comment on a move's worth.
_NO_MOVE = re.compile(
    r"(?<![\w-])(?:\d+\s?[.…]+|[.…]+|(?:1-0|0-1|1/2-1/2|½-½)(?![\w-]))|e\.p\.|[!?*,;]|\$\d+"
    r"|(?<!\S)(?!--\s)[-+=/±∓∞⩱⩲]+(?!\S)"
)
_PLAIN_LETTERS = str.maketrans("♔♕♖♗♘♚♛♜♝♞\u2013\u2011\u00d7", "KQRBNKQRBN--x", "♙♟")


class Chess(Game):
    good_bot = "alphabeta:depth=3"
    record_format = "sparring.games.chess.records:ChessPgn"
    protocols = ("uci",)
    first_spread = 0.01
    usual_plies = usual_decisions = 100
    usual_depth, style_depth, judging_depth = 4, 2, 3

    def split(self, text: str) -> list[str]:
        return _NO_MOVE.sub(" ", text.translate(_PLAIN_LETTERS)).split()

    def first_move_number(self, start: States) -> int:
        return self.layout(start)[-1]

    def position(self, text: str) -> States | None:
        if not (found := _IS_FEN.fullmatch(" ".join(text.split()).rstrip(' "]'))):
            return None
        placement, *rest = found[1].split()
        if not (fields := _FIELDS.fullmatch("".join(f" {each}" for each in rest))):
            raise UsageError(
                "after its pieces a FEN has the mover, castling, en passant and two counts, as in "
                f"w KQkq - 0 1, and not {' '.join(rest)[:40]!r}"
            )
        turn, castling, passed, quiet, number = fields.groups(default="")
        squares, mover = _squares(placement), int(turn.lower() == "b")
        if self.is_forcing(self.arranged([*squares, 1 - mover, 0, -1, 0, 1]))[0]:
            raise UsageError(f"in the FEN {self.sides[mover]} could take the king")
        rights = sum(1 << i for i, letter in enumerate(CASTLING) if letter in castling)
        square = "abcdefgh".index(passed[0].lower()) + 8 * int(passed[1]) - 8 if passed[1:] else -1
        counts = int(quiet or 0), max(1, int(number or 1))
        return self.arranged([*squares, mover, rights, square, *counts])

    def notation(self, state: States) -> str:
        *squares, mover, rights, passed, quiet, number = self.layout(state)
        placement = re.sub(r"\.+", lambda gap: str(len(gap[0])), "/".join(_ranks(squares)))
        castling = "".join(letter for i, letter in enumerate(CASTLING) if rights >> i & 1) or "-"
        square = _name(passed) if passed >= 0 else "-"
        return f"{placement} {'wb'[mover]} {castling} {square} {quiet} {number}"

    def resumed(self, state: States) -> States:
        *rest, quiet, number = self.layout(state)
        return self.arranged([*rest, quiet % QUIET_PLIES, number])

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
        return "\n".join([*lines, "  a b c d e f g h", self.notation(state)])


def _name(square: int) -> str:
    return f"{'abcdefgh'[square % 8]}{square // 8 + 1}"


def _ranks(squares: list[int]) -> list[str]:
    """From the eighth down."""
    return ["".join(map(LETTERS.__getitem__, squares[i : i + 8])) for i in range(56, -1, -8)]


def _squares(placement: str) -> list[int]:
    ranks = [re.sub("[1-8]", lambda n: "." * int(n[0]), rank) for rank in placement.split("/")]
    if len(ranks) != 8:
        raise UsageError(f"the FEN has {len(ranks)} ranks, and not 8")
    for number, rank in zip(range(8, 0, -1), ranks, strict=True):
        if len(rank) != 8 or not NUMBERS.keys() >= set(rank):
            raise UsageError(f"rank {number} of the FEN is not 8 squares with pieces from {PIECES}")
    if "p" in (ranks[0] + ranks[-1]).lower():
        raise UsageError("the FEN has a pawn on the first or the last rank")
    squares = [NUMBERS[letter] for letter in itertools.chain(*reversed(ranks))]
    for sign, side in ((1, "white"), (-1, "black")):
        pawns, *others, kings = (squares.count(sign * n) for n in range(1, len(PIECES) + 1))
        if kings != 1:
            raise UsageError(f"the FEN gives {side} {kings} kings")
        promoted = sum(
            max(0, n - first) for n, first in zip(others, FIRST_COUNTS[1:], strict=False)
        )
        if pawns + promoted > FIRST_COUNTS[0]:
            raise UsageError(f"the FEN gives {side} more pieces than its pawns could have become")
    return squares
