"""Reads people's games: transcripts, links, PGN, GGF, SGF, JSON, WTHOR, PDN and .mat.

web/records.js does the same in the page. Both must pass the table in tests/games/records/cases.py.
"""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from sparring.errors import UsageError
from sparring.games import Game, has_stones, is_bundled, is_go
from sparring.games.records import columns, ggf, grammar, links, quest, sgf, wthor
from sparring.games.records.record import Record
from sparring.games.stones import StoneGame
from sparring.text import decode, read_bytes

if TYPE_CHECKING:
    from sparring.games.game import Game

MAX_FILE_BYTES = 2**25
GLANCE = 2**16  # letters, in which a file must show its game

# A piece's move or a capture, an opening on a square that Othello has filled, or a FEN.
_CHESS = re.compile(
    r"\d\.\s*(?:\S{1,12}\s+)?(?:[NBRQK][a-h]?x?[a-h][1-8]|[a-h]x[a-h][1-8]|O-O)|\b1\.\s*[de]4\b"
    r'|FEN\s+"[\w/]*(?:k[\w/]*K|K[\w/]*k)'
)
_SGF_GAMES = {"1": "go", "6": "backgammon"}


def read_records(game: Game, path: Path) -> Iterator[Record]:
    data = read_bytes(path, MAX_FILE_BYTES)
    if is_bundled(game):
        return parse_bundled(game, decode(data))
    if not has_stones(game):
        return _transcripts(decode(data))
    if path.suffix.lower() == ".wtb" or wthor.is_wthor(data):
        return wthor.read(game, path, data)
    text = decode(data)
    if "\0" in text:
        raise UsageError(f"{path} is neither text nor a WTHOR file of games (.wtb)")
    return parse_records(game, text)


def parse_bundled(game: "Game", text: str) -> Iterator[Record]:
    from sparring.games.records import (  # a game of stones starts sooner without
        go_sgf,
        matches,
        pgn,
    )

    if is_go(game) and grammar.SGF.search(text):
        return go_sgf.read(game, text)
    return (matches.read if game.record_suffix == ".mat" else pgn.read)(game, text)


def game_in(path: Path) -> str | None:
    """The game that a file shows itself to be of. Othello, the default, has PGN and SGF too."""
    if (suffix := path.suffix.lower()) not in (".pgn", ".sgf"):
        return {".pdn": "checkers", ".mat": "backgammon"}.get(suffix)
    text = decode(read_bytes(path, MAX_FILE_BYTES))[:GLANCE]
    if suffix == ".pgn":
        return "chess" if _CHESS.search(grammar.COMMENT.sub("", text)) else None
    if number := re.search(r"\bGM\[\s*(\d+)", text):
        return _SGF_GAMES.get(number[1])
    return "go" if re.search(r"SZ\[(9|13|19)\]", text) else None


def _transcripts(text: str) -> Iterator[Record]:
    """A plugin's games: one a line, with spaces between the moves."""
    lines = (line.split() for line in text.split("\n"))
    return (Record(tuple(moves)) for moves in lines if moves and not moves[0].startswith("#"))


def parse_records(game: StoneGame, text: str) -> Iterator[Record]:
    if grammar.QUEST.match(text):
        yield from quest.read(text)
    elif grammar.SGF.search(text) and not grammar.GGF.search(text):
        yield from sgf.read(game, text)
    else:
        in_digits = all(name.isdecimal() for name in game.action_names)
        for part in links.split(game, text):
            if isinstance(part, Record):
                yield part
            else:
                yield from columns.read(part) if in_digits else ggf.read(game, part)
