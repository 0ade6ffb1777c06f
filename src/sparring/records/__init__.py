"""Reads people's games: transcripts, PGN, GGF and WTHOR. The content tells which."""

import re
from collections.abc import Iterator
from pathlib import Path

from sparring.errors import UsageError
from sparring.games import Game
from sparring.records import ggf, wthor
from sparring.records.record import Record
from sparring.text import decode, read_bytes

MAX_FILE_BYTES = 2**25
# A comment, a move's number, or a score after moves that are written together.
_NOT_COLUMNS = re.compile(r"#.*|\b\d\d?[.)]|(?<=\d{3})\s+[+-]?\d\d?\s*(#.*)?$")


def read_records(game: Game, path: Path) -> Iterator[Record]:
    data = read_bytes(path, MAX_FILE_BYTES)
    if path.suffix.lower() == ".wtb" or wthor.is_wthor(data):
        return wthor.read(game, path, data)
    text = decode(data)
    if "\0" in text:
        raise UsageError(f"{path} is neither text nor a WTHOR file of games (.wtb)")
    if all(name.isdecimal() for name in game.action_names):  # the other readers skip numbers
        lines = (re.findall(r"\w", _NOT_COLUMNS.sub("", line)) for line in text.split("\n"))
        return (Record(tuple(moves)) for moves in lines if moves)
    return ggf.read(game, text)
