"""The writer of replay and checkpoints on Ray. Every call to it is safe to repeat."""

import itertools
import uuid
from dataclasses import dataclass
from typing import Any

from sparring.clock import awake
from sparring.cluster.ray.machines import beside_coordinator
from sparring.cluster.roles.packed import Packed, unpack
from sparring.cluster.roles.role import Role, Then
from sparring.cluster.roles.supervisor import Supervisor
from sparring.cluster.roles.worker import Worker
from sparring.config.schema import Config
from sparring.replay.segments import Segments, Totals
from sparring.run.checkpoints import Checkpoint, Checkpoints, Counters, Lineage
from sparring.run.numbering import next_number
from sparring.storage.storage import Files, Storage

SEGMENT_BYTES = 2**26  # before compression; a segment is closed once it has so many


@dataclass(frozen=True)
class RestorePoint:
    checkpoint: Checkpoint | None
    files: Files | None
    next_number: int
    totals: Totals
    segments: list[int]  # that fill the window, oldest first


@dataclass(frozen=True)
class Reply:
    value: Any
    messages: list[str]
    totals: Totals
    disk_bytes: int


class StoreActor(Worker):
    def start(self, storage: Storage, config: Config) -> Reply:
        from sparring.replay.store import ReplayStore

        self._storage, self._config = storage, config
        self._messages: list[str] = []
        self._checkpoints, self._segments = Checkpoints(storage), Segments(storage)
        self._replay = ReplayStore(storage, config, self._messages.append)
        return self._reply()

    def commit(self, games: list[Packed], name: str) -> Reply:
        self._replay.commit(unpack(games), name)
        return self._reply()

    def read(self, segment: int) -> Reply:
        from sparring.replay.store import read_games

        return self._reply(next(read_games(self._storage, [segment], self._messages.append), None))

    def save(self, number: int, counters: Counters, files: Files, lineage: Lineage) -> Reply:
        return self._reply(self._checkpoints.write(number, counters, files, lineage))

    def thin(self, keep: int, protected: set[int]) -> Reply:
        self._checkpoints.thin(keep, protected)
        return self._reply()

    def restore_point(self, preferred: list[int]) -> Reply:
        """The newest whole checkpoint among the preferred ones, or failing that among all."""
        warn = self._messages.append
        found = next(self._checkpoints.intact(warn, preferred), None)
        checkpoint, files = found or next(self._checkpoints.intact(warn), (None, None))
        abandoned = checkpoint.lineage.abandoned if checkpoint else ()
        segments = self._segments.covering(self._config.replay.window_positions, warn, abandoned)
        number = next_number(self._storage)
        return self._reply(RestorePoint(checkpoint, files, number, self._replay.totals, segments))

    def _reply(self, value: Any = None) -> Reply:
        reply = Reply(value, self._messages.copy(), self._replay.totals, self._replay.disk_bytes)
        self._messages.clear()
        return reply


class StoreRole(Role):
    """Gathers games into segments, since a Zarr write costs the same however small it is.

    The coordinator holds each game until its commit is confirmed, so no other death can lose it.
    """

    kind = "store"
    worker = StoreActor
    retries = True
    needs_game = False

    def __init__(self, supervisor: Supervisor, storage: Storage, config: Config) -> None:
        self._config = config
        self._batches: list[Packed] = []
        self._bytes = 0
        self._committed_at = awake()
        self.totals = Totals()
        self.disk_bytes = 0
        place = beside_coordinator()
        super().__init__(supervisor, "the replay store", 0, (storage, config), num_cpus=0, **place)

    def started(self, answer: Reply) -> None:
        self._note(answer)

    def call(self, method: str, *arguments: Any, then: Then = lambda _: None) -> None:
        def replied(reply: Reply) -> None:
            self.failures = 0
            then(reply.value)
            self._note(reply)

        super().call(method, *arguments, then=replied)

    @property
    def keeping_up(self) -> bool:
        return self._bytes < SEGMENT_BYTES or not self.busy

    def add(self, batch: Packed) -> None:
        self._batches.append(batch)
        self._bytes += batch.nbytes

    def dispatch(self) -> None:
        overdue = awake() - self._committed_at >= self._config.replay.commit_seconds
        if not self.busy and (overdue or self._bytes >= SEGMENT_BYTES):
            self.commit()

    def commit(self) -> None:
        while self._batches:
            sizes = itertools.accumulate(batch.nbytes for batch in self._batches)
            count = 1 + sum(size < SEGMENT_BYTES for size in sizes)
            segment, self._batches = self._batches[:count], self._batches[count:]
            self.call("commit", segment, uuid.uuid4().hex)
            self._bytes, self._committed_at = 0, awake()

    def _note(self, reply: Reply) -> None:
        self.totals, self.disk_bytes = reply.totals, reply.disk_bytes
        for message in reply.messages:
            self._supervisor.warn(message)
