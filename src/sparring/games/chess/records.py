"""Games of chess are kept in PGN, which some use for Othello too."""

import re

from sparring.games.records import grammar
from sparring.games.records.pgn import Pgn

# A piece's move or a capture, an opening on a square that Othello has filled, or a FEN.
_CHESS = re.compile(
    r"\d\.\s*(?:\S{1,12}\s+)?(?:[NBRQK][a-h]?x?[a-h][1-8]|[a-h]x[a-h][1-8]|O-O)|\b1\.\s*[de]4\b"
    r'|FEN\s+"[\w/]*(?:k[\w/]*K|K[\w/]*k)'
)


class ChessPgn(Pgn):
    telling_suffixes = (".pgn",)

    def is_own(self, suffix: str, text: str) -> bool:
        return bool(_CHESS.search(grammar.COMMENT.sub("", text)))
