"""Builds endgame tables, a slice at a time, so that a kill loses no finished one."""

import shutil
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from sparring.cpus import usable_cpus
from sparring.errors import UsageError
from sparring.games import GameSpec, named_game
from sparring.games.tables import (
    FEWEST_PIECES,
    INDEX_FILE,
    Index,
    Material,
    Tables,
    file_name,
    read_index,
    slices,
)
from sparring.signals import Stopped, keeping
from sparring.storage.disk import Disk
from sparring.storage.storage import LOCK_FILE, Storage
from sparring.text import user_path, writing


@dataclass(frozen=True)
class BuiltTables:
    path: str
    pieces: int
    positions: int  # with so many pieces or fewer
    positions_by_pieces: dict[int, int]


def tables(
    game: GameSpec,
    out: str | Path,
    *,
    pieces: int,
    on_progress: Callable[[int, int], None] | None = None,
) -> BuiltTables:
    """Solves every position with so many pieces or fewer. What the folder has already is kept.

    `on_progress` is given the positions that are done, and how many there are.
    """
    built, folder = Tables(named_game(game)), user_path(out)
    if not FEWEST_PIECES <= pieces <= (most := built.game.most_table_pieces):
        raise UsageError(f"pieces must be from {FEWEST_PIECES} to {most}, not {pieces}")
    is_begun = (folder / INDEX_FILE).exists()
    if folder.is_file() or (not is_begun and {*folder.glob("[!.]*")} - {folder / LOCK_FILE}):
        raise UsageError(f"{folder} holds something else; name a new folder, or one of tables")
    counts = range(FEWEST_PIECES, pieces + 1)
    sizes = {count: sum(map(built.native.size, slices(count))) for count in counts}
    storage, done = Disk(folder), 0
    total = sum(sizes.values())

    def stopped() -> Stopped:
        return Stopped(f"{folder} keeps {done:,} of {total:,} positions; the same command goes on")

    with keeping(stopped), writing(folder), storage.locked():
        _check_room(built, folder, counts)
        index = read_index(built.game, folder) if is_begun else Index(game=built.game.id)
        _save(storage, index)  # which marks the folder as one of tables
        for count in counts:
            for material in slices(count):
                if not built.add(folder, material, index):
                    _solve(built, material, storage, index)
                    built.add(folder, material, index)
                done += built.native.size(material)
                if on_progress:
                    on_progress(done, total)
            index.pieces = max(index.pieces, count)
            _save(storage, index)
    return BuiltTables(str(folder), pieces, total, sizes)


def _check_room(built: Tables, folder: Path, counts: range) -> None:
    missing = (
        each for n in counts for each in slices(n) if not (folder / file_name(each)).exists()
    )
    needed, free = sum(map(built.native.size, missing)), shutil.disk_usage(folder).free
    if needed > free:
        raise UsageError(
            f"cannot write {folder}: the tables need {needed / 1e6:,.1f} MB more, "
            f"and its disk has {free / 1e6:,.1f} MB free"
        )


def _solve(built: Tables, material: Material, storage: Storage, index: Index) -> None:
    """With the slice in which the sides are exchanged, since each one's moves lead to the other."""
    turned = (*material[2:], *material[:2])
    entries = {each: np.zeros(built.native.size(each), np.uint8) for each in (material, turned)}
    built.native.fill(material, entries[material], entries[turned], usable_cpus())
    for each, solved in entries.items():
        storage.write(file_name(each), solved.tobytes())
        index.checksums[file_name(each)] = zlib.crc32(solved.data)
    _save(storage, index)


def _save(storage: Storage, index: Index) -> None:
    storage.write(INDEX_FILE, index.model_dump_json(indent=1).encode())
