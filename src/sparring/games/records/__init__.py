"""Reads people's games: transcripts, links, PGN, GGF, SGF, JSON, WTHOR, PDN and .mat.

web/records.js does the same in the page. Both must pass the table in tests/games/records/cases.py.
"""

from collections.abc import Iterator
from pathlib import Path

from sparring.games import BUILT_IN, Game, get_game
from sparring.games.records.record import Record
from sparring.text import decode, read_bytes

MAX_FILE_BYTES = 2**25
GLANCE = 2**16  # letters, in which a file must show its game


def read_records(game: Game, path: Path) -> Iterator[Record]:
    return game.records.read(path, read_bytes(path, MAX_FILE_BYTES))


def game_in(path: Path) -> str | None:
    """The game that a file shows itself to be of. Othello, the default, has PGN and SGF too."""
    suffix = path.suffix.lower()
    formats = [get_game(name).records for name in BUILT_IN]
    if not (formats := [each for each in formats if suffix in each.telling_suffixes]):
        return None
    text = decode(read_bytes(path, MAX_FILE_BYTES))[:GLANCE]
    return next((each.game.name for each in formats if each.is_own(suffix, text)), None)
