"""The board that a game starts from: a diagram before its moves, or PGN's FEN tag."""

import re

from sparring.games import Game, States
from sparring.games.records import grammar
from sparring.games.stones import parse_diagram


def tag_diagrams(game: Game, text: str) -> str:
    """Writes each diagram as a FEN tag, so that a game has one way to name its start."""

    def tag(found: re.Match[str]) -> str:
        letters = "".join(found[1].lower().split())
        kinds, fits = set(letters), len(letters) - game.cells in (0, 1)
        # A rule across the page is no board.
        is_board = kinds >= set("xo") or (fits and len(kinds) > 1 and kinds & set("xo"))
        return f'[FEN "{letters[:100]}{found[2]}"] ' if is_board else found[0]

    return grammar.DIAGRAM.sub(tag, text)


def parse_board(game: Game, text: str) -> States:
    """A diagram, or FEN as Edax writes it: the last row first, and `p` for a black disc."""
    if fen := grammar.FEN.fullmatch(text):
        squares = "".join(reversed(fen[1].split("/"))).replace("p", "x").replace("P", "o")
        text = re.sub(r"\d", lambda count: "-" * int(count[0]), squares) + fen[2]
    return parse_diagram(game, text)
