"""Games of checkers are kept in PDN."""

from sparring.games.records.pgn import Pgn


class Pdn(Pgn):
    suffix, telling_suffixes = ".pdn", (".pdn",)
