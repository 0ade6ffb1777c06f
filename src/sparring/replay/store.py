"""The replay store's one writer: immutable Zarr groups of many games each."""

import math
import zlib
from collections import deque
from dataclasses import asdict
from typing import Any

import zarr
from zarr.codecs import BloscCodec
from zarr.storage import MemoryStore

from sparring.config.schema import Config
from sparring.errors import DamagedError
from sparring.replay.batch import COLUMNS, GameBatch
from sparring.replay.segments import Segment, Segments, Totals
from sparring.run.checkpoints import Warn
from sparring.run.files import Disk, Files
from sparring.versions import REPLAY_FORMAT

BLOCK_BYTES = 4096  # what a file system spends on a small file or a folder
CHUNK_ROWS = 2**18


class ReplayStore:
    def __init__(self, disk: Disk, config: Config, warn: Warn) -> None:
        self._disk = disk
        self._warn = warn
        self._budget = config.replay.disk_budget_gb * 1e9
        self._segments = Segments(disk.root)
        root: dict[str, Any] = {}
        zarr.create_group(
            MemoryStore(root), attributes={"format": REPLAY_FORMAT, "game": config.game}
        )
        disk.write(self._segments.folder / "zarr.json", _files(root)["zarr.json"])
        self.totals = self._segments.totals(warn)
        self._sizes = deque((n, self._size_of(n)) for n in self._segments.numbers())
        self.disk_bytes = sum(size for _, size in self._sizes)

    def commit(self, batch: GameBatch) -> None:
        """Returns once the games are durable."""
        number = self._sizes[-1][0] + 1 if self._sizes else 1
        totals = Totals(
            self.totals.games + batch.games,
            self.totals.positions + batch.positions,
            max(self.totals.version, int(batch.version.max())),
        )
        segment, files = _encode(batch, totals)
        self._disk.write_folder(self._segments.path(number), files)
        self.totals = totals
        self._sizes.append((number, segment.disk_bytes))
        self.disk_bytes += segment.disk_bytes
        self._evict()

    def read(self, number: int) -> GameBatch:
        path = self._segments.path(number)
        segment = self._segments.describe(number)
        columns: dict[str, Any] = {}
        for name in COLUMNS:
            try:
                array = zarr.open_array(path / name, mode="r")
                if array.shape[0] != segment.rows[name]:
                    raise ValueError(f"it has {array.shape[0]} rows, not {segment.rows[name]}")
                columns[name] = array[:]
            except Exception as error:  # a codec or a parser may raise anything on bad bytes
                raise DamagedError(f"cannot read {path / name}: {error}") from None
            # Zarr reads a missing chunk as zeros, so only the checksum can tell.
            if zlib.crc32(columns[name].tobytes()) != segment.crc32.get(name):
                raise DamagedError(f"{path / name} does not match its checksum")
        return GameBatch(**columns)

    def _evict(self) -> None:
        # The newest segment always stays, since it carries the totals.
        while self.disk_bytes > self._budget and len(self._sizes) > 1:
            number, size = self._sizes.popleft()
            self.disk_bytes -= size
            if self._segments.path(number).exists():
                self._disk.remove_folder(self._segments.path(number))
                self._warn(f"evicted replay segment {number} to stay within replay.disk_budget_gb")

    def _size_of(self, number: int) -> int:
        try:
            return self._segments.describe(number).disk_bytes
        except DamagedError:
            return sum(path.stat().st_size for path in self._segments.path(number).rglob("*"))


def _encode(batch: GameBatch, totals: Totals) -> tuple[Segment, Files]:
    stored: dict[str, Any] = {}
    group = zarr.create_group(MemoryStore(stored))
    columns = batch.columns()
    for name, column in columns.items():
        group.create_array(
            name,
            data=column,
            chunks=(min(len(column), CHUNK_ROWS), *column.shape[1:]),
            compressors=BloscCodec(cname="lz4", clevel=5),
            chunk_key_encoding={"name": "default", "separator": "."},
            config={"write_empty_chunks": True},
        )
    blocks = sum(math.ceil(len(data) / BLOCK_BYTES) for data in stored.values())
    segment = Segment(
        games=batch.games,
        positions=batch.positions,
        rows={name: len(column) for name, column in columns.items()},
        crc32={name: zlib.crc32(column.tobytes()) for name, column in columns.items()},
        disk_bytes=(blocks + len(columns) + 1) * BLOCK_BYTES,
        totals=totals,
    )
    group.attrs.put({"format": REPLAY_FORMAT, **asdict(segment)})
    return segment, _files(stored)


def _files(stored: dict[str, Any]) -> Files:
    return {name: buffer.to_bytes() for name, buffer in stored.items()}
