"""Endgame tables on disk, and what they say of positions. docs/formats.md describes the folder."""

import functools
import itertools
import zlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ValidationError

from sparring.errors import DamagedError, UsageError
from sparring.games.core import Floats, States
from sparring.games.game import Game
from sparring.games.interface import mover_sign
from sparring.text import read_text, user_path
from sparring.versions import TABLES_FORMAT, check_format

INDEX_FILE, MAX_INDEX_BYTES = "tables.json", 2**20
FEWEST_PIECES = 2
RULED_OUT = 12.0  # taken from the logit of a move that the tables know to be worse than another

Material = tuple[int, int, int, int]  # the mover's men and kings, and the other side's


class Index(BaseModel):
    format: int = TABLES_FORMAT
    game: str
    pieces: int = 0  # the most for which every slice is there
    checksums: dict[str, int] = {}  # CRC-32, by file


@dataclass(frozen=True)
class Probed:
    known: NDArray[np.bool_]  # which a finished game always is
    score: NDArray[np.int32]  # for the mover. Its sign is the result, and a quicker win is higher
    distance: NDArray[np.int32]  # in plies, to a capture or a man's move; 0 unless someone wins


def with_tables(game: Game) -> Game:
    if not game.most_table_pieces:
        raise UsageError(f"endgame tables are for checkers, and not for {game.name}")
    return game


def slices(pieces: int) -> list[Material]:
    """Each comes after those that its moves lead to, but for the one with the sides exchanged."""
    every = itertools.product(range(pieces + 1), repeat=4)
    found = [(a, b, c, d) for a, b, c, d in every if a + b + c + d == pieces]
    return sorted(found, key=lambda each: each[0] + each[2])


def file_name(material: Material) -> str:
    return "{}m{}k-{}m{}k.bin".format(*material)


def read_index(game: Game, folder: Path) -> Index:
    if not (path := folder / INDEX_FILE).is_file():
        raise UsageError(f"{folder} holds no endgame tables; `sparring tables` builds them")
    try:
        index = Index.model_validate_json(read_text(path, MAX_INDEX_BYTES))
    except ValidationError:
        raise DamagedError(f"{path} is damaged; delete it, and build the tables again") from None
    check_format(str(path), index.format, TABLES_FORMAT)
    if index.game != game.id:
        raise UsageError(f"the tables in {folder} are for {index.game}, not for {game.name}")
    return index


class Tables:
    """The files are mapped into memory, so all the processes of a machine share one copy."""

    def __init__(self, game: Game) -> None:
        self.game = with_tables(game)
        self.native, self.pieces = game.new_tables(), 0

    def add(self, folder: Path, material: Material, index: Index) -> bool:
        """False if its file is missing or damaged."""
        path = folder / file_name(material)
        if not path.is_file() or path.stat().st_size != self.native.size(material):
            return False
        entries = np.memmap(path, np.uint8, "r")
        if zlib.crc32(entries.data) != index.checksums.get(path.name):
            return False
        self.native.add(material, entries)
        return True

    def probe(self, states: States) -> Probed:
        known, score, distance = self.native.probe(states).T
        return Probed(known > 0, score * mover_sign(self.game, states), distance)

    def best_moves(self, states: States) -> NDArray[np.bool_]:
        """[N, actions]: those that nothing is known to beat. Outside the tables that is all."""
        legal = self.game.legal(states)
        rows, actions = np.nonzero(legal & self.probe(states).known[:, None])
        after = self.game.play(states[rows], actions)
        signs = mover_sign(self.game, states[rows]) * mover_sign(self.game, after)
        scores = np.zeros(legal.shape) - np.where(legal, 0, np.inf)
        scores[rows, actions] = signs * self.probe(after).score
        return np.asarray(legal & (scores == scores.max(axis=1, keepdims=True)))

    def inform(self, states: States, logits: Floats, values: Floats) -> tuple[Floats, Floats]:
        """Puts the truth in place of a network's answers, wherever it is known."""
        if states.ndim == 2 and (known := (found := self.probe(states)).known).any():
            values[known] = np.sign(found.score[known])
            logits[known] -= RULED_OUT * ~self.best_moves(states[known])
        return logits, values


def open_tables(game: Game, folder: str | Path) -> Tables:
    """Every file is checked, once in each process."""
    index = read_index(with_tables(game), path := user_path(folder))
    return _opened(game, path.resolve(), index.model_dump_json())


@functools.lru_cache(4)
def _opened(game: Game, folder: Path, index_json: str) -> Tables:
    tables, index = Tables(game), Index.model_validate_json(index_json)
    if not FEWEST_PIECES <= index.pieces <= game.most_table_pieces:
        raise UsageError(f"the tables in {folder} are unfinished; `sparring tables` goes on")
    for tables.pieces in range(FEWEST_PIECES, index.pieces + 1):
        for material in slices(tables.pieces):
            if not tables.add(folder, material, index):
                raise DamagedError(
                    f"{folder / file_name(material)} is missing or damaged; to mend it, run "
                    f"`sparring tables {game.id} --pieces {index.pieces} --out {folder}`"
                )
    return tables
