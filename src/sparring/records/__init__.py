"""Reads people's games: transcripts, PGN, GGF and WTHOR. The content tells which."""

from collections.abc import Iterator
from pathlib import Path

from sparring.errors import UsageError
from sparring.games import Game
from sparring.records import columns, ggf, wthor
from sparring.records.record import Record
from sparring.text import decode, read_bytes

MAX_FILE_BYTES = 2**25


def read_records(game: Game, path: Path) -> Iterator[Record]:
    data = read_bytes(path, MAX_FILE_BYTES)
    if path.suffix.lower() == ".wtb" or wthor.is_wthor(data):
        return wthor.read(game, path, data)
    text = decode(data)
    if "\0" in text:
        raise UsageError(f"{path} is neither text nor a WTHOR file of games (.wtb)")
    if all(name.isdecimal() for name in game.action_names):  # the other readers skip numbers
        return columns.read(text)
    return ggf.read(game, text)
