"""The French Othello Federation's WTHOR files: games in a .wtb, and their players in a .jou."""

import struct
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from sparring.errors import UsageError
from sparring.games import Game
from sparring.games.records.record import Record
from sparring.text import read_bytes

HEADER = struct.Struct("<4BIHH4B")
GAME = struct.Struct("<HHHBB60s")
NAME_BYTES = 20
MAX_NAMES_BYTES = HEADER.size + NAME_BYTES * 2**16
CENTURIES = (19, 20)


def is_wthor(data: bytes) -> bool:
    """It opens with the date on which it was written, which no text does."""
    return len(data) >= HEADER.size and data[0] in CENTURIES and data[2] <= 12 and data[3] <= 31


def read(game: Game, path: Path, data: bytes) -> Iterator[Record]:
    if not is_wthor(data):
        raise UsageError(f"{path} does not start as a WTHOR file does")
    _, _, _, _, count, names, _, size, puzzles, _, _ = HEADER.unpack_from(data)
    if puzzles or (names and not count):
        raise UsageError(f"{path} holds WTHOR's {'puzzles' if puzzles else 'names'}, not games")
    if (size := size or 8) != game.rows:
        raise UsageError(f"{path}: cannot play {size}x{size} Othello as {game.name}")
    return _games(game, data[HEADER.size :], count, _players(path.parent))


def _games(game: Game, data: bytes, count: int, players: dict[int, str]) -> Iterator[Record]:
    whole, left_over = divmod(len(data), GAME.size)
    for _, black, white, discs, _, codes in GAME.iter_unpack(data[: whole * GAME.size]):
        yield Record(
            moves=tuple(f"{chr(ord('a') - 1 + c % 10)}{c // 10}" for c in codes.rstrip(b"\0")),
            black=players.get(black),
            white=players.get(white),
            margin=2 * discs - game.cells,
        )
    if left_over or whole < count:
        yield Record(problem=f"the file is cut short; its header promises {count} games")


def _players(folder: Path) -> dict[int, str]:
    """From a .jou beside the games, if there is one."""
    with suppress(OSError, UsageError):
        for path in sorted(folder.glob("*.[jJ][oO][uU]")):
            data = read_bytes(path, MAX_NAMES_BYTES)
            starts = range(HEADER.size, len(data), NAME_BYTES)
            names = (data[start : start + NAME_BYTES].partition(b"\0")[0] for start in starts)
            return {number: name.decode("latin-1").strip() for number, name in enumerate(names)}
    return {}
