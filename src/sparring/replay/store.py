"""The replay store's one writer: immutable Zarr groups of many games each."""

import math
import zlib
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from typing import Any

import numpy as np
import zarr
from zarr.buffer.cpu import Buffer
from zarr.codecs import BloscCodec
from zarr.storage import MemoryStore

from sparring.config.schema import Config
from sparring.errors import DamagedError
from sparring.replay.batch import GameBatch
from sparring.replay.formats import from_arrays, to_arrays
from sparring.replay.segments import GROUP_FILE, REPLAY_FOLDER, Segment, Segments, Totals
from sparring.run.checkpoints import Warn
from sparring.storage.records import read_json
from sparring.storage.storage import Files, Storage
from sparring.versions import REPLAY_FORMAT, check_format

BLOCK_BYTES = 4096  # what a file system spends on a small file or a folder
CHUNK_BYTES = 2**25
ROOT = f"{REPLAY_FOLDER}/{GROUP_FILE}"


class ReplayStore:
    """It reads only the oldest and the newest segment, so a long run costs no more than a short."""

    def __init__(self, storage: Storage, config: Config, warn: Warn) -> None:
        self._storage = storage
        self._warn = warn
        self._budget = config.replay.disk_budget_gb * 1e9
        self._segments = Segments(storage)
        self._game = config.game
        self._format = self._stored_format()
        if self._format is None:
            self._write_root()
        self._numbers = deque(self._segments.numbers())
        _, newest = next(self._segments.newest_first(warn), (0, None))
        self.totals = newest.totals if newest else Totals()
        self._last_commit = newest.commit if newest else None
        self._evicted_bytes = self._bytes_before_oldest()

    @property
    def disk_bytes(self) -> int:
        return self.totals.disk_bytes - self._evicted_bytes

    def commit(self, batch: GameBatch, name: str) -> None:
        """Returns once the games are durable. Repeating the last commit's name stores nothing."""
        if name != self._last_commit:
            number = self._numbers[-1] + 1 if self._numbers else 1
            segment, files = _encode(batch, name, self.totals)
            if self._format != REPLAY_FORMAT:
                self._write_root()
            self._storage.write_folder(self._segments.key(number), files, GROUP_FILE)
            self.totals, self._last_commit = segment.totals, name
            self._numbers.append(number)
        self._evict()

    def _stored_format(self) -> int | None:
        """The root's, which is that of its newest segment. A later one is refused."""
        try:
            attributes = read_json(self._storage, ROOT).get("attributes")
            found = attributes.get("format") if isinstance(attributes, dict) else None
            check_format(self._storage.describe(ROOT), found, REPLAY_FORMAT)
        except DamagedError:
            return None
        return found

    def _write_root(self) -> None:
        root: dict[str, Any] = {}
        zarr.create_group(
            MemoryStore(root), attributes={"format": REPLAY_FORMAT, "game": self._game}
        )
        self._storage.write(ROOT, _files(root)[GROUP_FILE])
        self._format = REPLAY_FORMAT

    def _evict(self) -> None:
        # The newest segment always stays, since it carries the totals.
        while self.disk_bytes > self._budget and len(self._numbers) > 1:
            number = self._numbers.popleft()
            self._storage.remove_folder(self._segments.key(number), GROUP_FILE)
            self._evicted_bytes = self._bytes_before_oldest()
            self._warn(f"evicted replay segment {number} to stay within replay.disk_budget_gb")

    def _bytes_before_oldest(self) -> int:
        for number in self._numbers:
            try:
                oldest = self._segments.describe(number)
            except DamagedError:
                continue
            return oldest.totals.disk_bytes - oldest.disk_bytes
        return 0


def read_games(storage: Storage, numbers: Iterable[int], warn: Warn) -> Iterator[GameBatch]:
    """A batch for each of these segments that is whole, with each game in one orientation."""
    for number in numbers:
        try:
            yield read_segment(storage, number).once_each()
        except DamagedError as error:
            warn(f"skipping damaged segment {number}: {error}")


def read_segment(storage: Storage, number: int) -> GameBatch:
    segments = Segments(storage)
    key = segments.key(number)
    segment = segments.describe(number)
    files = storage.read_folder(key)
    stored = MemoryStore({name: Buffer.from_bytes(data) for name, data in files.items()})
    columns: dict[str, Any] = {}
    for name in segment.rows:
        path = storage.describe(f"{key}/{name}")
        try:
            array = zarr.open_array(stored, path=name, mode="r")
            if array.shape[0] != segment.rows[name]:
                raise ValueError(f"it has {array.shape[0]} rows, not {segment.rows[name]}")
            columns[name] = array[:]
        except Exception as error:  # a codec or a parser may raise anything on bad bytes
            raise DamagedError(f"cannot read {path}: {error}") from None
        # Zarr reads a missing chunk as zeros, so only the checksum can tell.
        if _checksum(columns[name]) != segment.crc32.get(name):
            raise DamagedError(f"{path} does not match its checksum")
    try:
        return from_arrays(columns, segment.format)
    except KeyError as missing:
        raise DamagedError(f"{storage.describe(key)} has no array {missing}") from None


def _checksum(column: Any) -> int:
    return zlib.crc32(np.ascontiguousarray(column).data)


def _encode(batch: GameBatch, commit: str, before: Totals) -> tuple[Segment, Files]:
    stored: dict[str, Any] = {}
    group = zarr.create_group(MemoryStore(stored))
    columns = to_arrays(batch)
    for name, column in columns.items():
        group.create_array(
            name,
            data=column,
            chunks=(min(len(column), CHUNK_BYTES // column[:1].nbytes), *column.shape[1:]),
            compressors=BloscCodec(cname="lz4", clevel=5),
            chunk_key_encoding={"name": "default", "separator": "."},
            config={"write_empty_chunks": True},
        )
    blocks = sum(math.ceil(len(data) / BLOCK_BYTES) for data in stored.values())
    size = (blocks + len(columns) + 1) * BLOCK_BYTES
    segment = Segment(
        format=REPLAY_FORMAT,
        commit=commit,
        games=batch.games,
        positions=batch.positions,
        rows={name: len(column) for name, column in columns.items()},
        crc32={name: _checksum(column) for name, column in columns.items()},
        disk_bytes=size,
        totals=Totals(
            before.games + batch.games,
            before.positions + batch.positions,
            max(before.version, int(batch.version.max())),
            before.disk_bytes + size,
        ),
    )
    group.attrs.put(asdict(segment))
    return segment, _files(stored)


def _files(stored: dict[str, Any]) -> Files:
    return {name: buffer.to_bytes() for name, buffer in stored.items()}
