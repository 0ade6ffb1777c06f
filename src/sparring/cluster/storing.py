"""The writer of replay and checkpoints on Ray. It runs beside the coordinator, with the disk."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import ray

from sparring.cluster.role import Ref, Role, beside_coordinator
from sparring.config.schema import Config
from sparring.errors import DamagedError
from sparring.replay.batch import GameBatch, concatenate
from sparring.run.checkpoints import Checkpoints, Counters, Lineage, Warn
from sparring.run.files import Disk, Files

MAX_SEGMENT_ROWS = 500_000  # about 85 MB in the object store


class StoreActor:
    """A method that may have something to report returns the messages first."""

    def start(self, root: Path, config: Config) -> list[str]:
        from sparring.replay.store import ReplayStore

        self._messages: list[str] = []
        self._checkpoints = Checkpoints(Disk(root))
        self._replay = ReplayStore(Disk(root), config, self._messages.append)
        return self._take_messages()

    def commit(self, batches: list[Ref]) -> list[str]:
        arrived: list[Any] = []
        for batch in batches:
            try:
                arrived.append(ray.get(batch))
            except ray.exceptions.RayError:
                self._messages.append("some games were lost with their machine before their commit")
        if arrived:
            self._replay.commit(concatenate(arrived))
        return self._take_messages()

    def read(self, segment: int) -> tuple[int | str, GameBatch | None]:
        """The segment's positions and its games, or what is wrong with it."""
        try:
            batch = self._replay.read(segment).once_each()
        except DamagedError as error:
            return f"skipping damaged segment {segment}: {error}", None
        return batch.positions, batch

    def save(self, number: int, counters: Counters, files: Files, lineage: Lineage) -> None:
        self._checkpoints.write(number, counters, files, lineage)

    def _take_messages(self) -> list[str]:
        messages = self._messages.copy()
        self._messages.clear()
        return messages


class Storing(Role):
    """Gathers games into segments, since a Zarr write costs the same however small it is."""

    def __init__(self, root: Path, config: Config, warn: Warn) -> None:
        here = beside_coordinator()
        super().__init__("the replay store", StoreActor, num_cpus=0, scheduling_strategy=here)
        self._config = config.replay
        self._warn = warn
        self._batches: list[Ref] = []
        self._rows = 0
        self._committed_at = time.monotonic()
        self.call("start", root, config, then=self._report)

    @property
    def keeping_up(self) -> bool:
        return self._rows < 2 * MAX_SEGMENT_ROWS

    def add(self, batch: Ref, positions: int) -> None:
        self._batches.append(batch)
        self._rows += positions * self._config.orientations

    def dispatch(self) -> None:
        overdue = time.monotonic() - self._committed_at >= self._config.commit_seconds
        if not self.busy and (overdue or self._rows >= MAX_SEGMENT_ROWS):
            self.commit()

    def commit(self) -> None:
        if self._batches:
            self.call("commit", self._batches, then=self._report)
            self._batches, self._rows, self._committed_at = [], 0, time.monotonic()

    def save(
        self,
        number: int,
        counters: Counters,
        files: Ref,
        lineage: Lineage,
        then: Callable[[], None],
    ) -> None:
        """Games go first, so a checkpoint has never learnt from a game that is not committed."""
        self.commit()
        self.call("save", number, counters, files, lineage, then=lambda _: then())

    def _report(self, messages: list[str]) -> None:
        for message in messages:
            self._warn(message)
