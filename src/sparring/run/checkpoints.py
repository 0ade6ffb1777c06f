"""Numbered checkpoints: a folder each, with a checksum for every file."""

import hashlib
import json
from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import dataclass, replace

from sparring.errors import DamagedError
from sparring.storage.records import encode_record, read_record
from sparring.storage.storage import Files, Storage
from sparring.versions import CHECKPOINT_FORMAT

MANIFEST_FILE = "checkpoint.json"
MODEL_FILE = "model.onnx"
TENSORS_FILE = "learner.safetensors"
STATE_FILE = "learner.json"
FOUND_KEY = "found"  # in that file, once the run has looked for patterns

Warn = Callable[[str], None]


@dataclass(frozen=True)
class Counters:
    """How far a run had come."""

    step: int = 0
    version: int = 0  # of the last weights broadcast
    games: int = 0
    positions: int = 0
    positions_used: float = 0.0  # those whose share of training is done
    seconds: float = 0.0  # of training, over all launches


@dataclass(frozen=True)
class Lineage:
    """Stretches [from, to) that lie on branches since rolled back, and so are no part of a past."""

    abandoned: tuple[tuple[int, int], ...] = ()  # of the run's positions
    skipped: tuple[tuple[int, int], ...] = ()  # of checkpoint numbers


@dataclass(frozen=True)
class Checkpoint:
    number: int
    counters: Counters
    lineage: Lineage
    checksums: dict[str, str]  # SHA-256 by file name

    def ancestors(self) -> list[int]:
        """Nearest first, whether or not they are still kept."""
        skipped = self.lineage.skipped
        earlier = range(self.number - 1, 0, -1)
        return [n for n in earlier if not any(start <= n < end for start, end in skipped)]

    @property
    def seconds_trained(self) -> float:
        """Less the share of the run's time that went on branches since rolled back."""
        lost = sum(end - start for start, end in self.lineage.abandoned)
        return self.counters.seconds * max(0.0, 1 - lost / max(1, self.counters.positions))

    def lineage_of_child(self, number: int) -> Lineage:
        between = ((self.number + 1, number),) if number > self.number + 1 else ()
        return replace(self.lineage, skipped=self.lineage.skipped + between)


class Checkpoints:
    def __init__(self, storage: Storage) -> None:
        self._storage = storage

    def numbers(self) -> list[int]:
        """Damaged ones included."""
        return self._storage.numbers("checkpoints", MANIFEST_FILE)

    def write(self, number: int, counters: Counters, files: Files, lineage: Lineage) -> Checkpoint:
        """Writing the very same checkpoint again does nothing, so a write can be retried."""
        checksums = {name: hashlib.sha256(data).hexdigest() for name, data in files.items()}
        checkpoint = Checkpoint(number, counters, lineage, checksums)
        written = self._storage.exists(f"{_folder(number)}/{MANIFEST_FILE}")
        if not (written and self.manifest(number) == checkpoint):
            manifest = {MANIFEST_FILE: encode_record(checkpoint, CHECKPOINT_FORMAT, indent=2)}
            self._storage.write_folder(_folder(number), {**files, **manifest}, MANIFEST_FILE)
        return checkpoint

    def remove(self, number: int) -> None:
        self._storage.remove_folder(_folder(number), MANIFEST_FILE)

    def thin(self, keep: int, protected: Container[int]) -> None:
        """So that their number grows with the log of a run's length."""
        for number in thinned(self.numbers(), keep, protected):
            self.remove(number)

    def manifest(self, number: int) -> Checkpoint:
        key = f"{_folder(number)}/{MANIFEST_FILE}"
        stored = read_record(self._storage, key, Checkpoint, CHECKPOINT_FORMAT)
        return replace(stored, number=number)

    def read(self, number: int, name: str) -> bytes:
        return self._read(self.manifest(number), name)

    def load(self, number: int) -> tuple[Checkpoint, Files]:
        checkpoint = self.manifest(number)
        return checkpoint, {name: self._read(checkpoint, name) for name in checkpoint.checksums}

    def intact(
        self, warn: Warn, among: Container[int] | None = None
    ) -> Iterator[tuple[Checkpoint, Files]]:
        """Whole checkpoints, newest first. Each damaged one on the way is named and skipped."""
        for number in reversed(self.numbers()):
            try:
                if among is None or number in among:
                    yield self.load(number)
            except DamagedError as error:
                warn(f"skipping damaged checkpoint {number}: {error}")

    def _read(self, checkpoint: Checkpoint, name: str) -> bytes:
        key = f"{_folder(checkpoint.number)}/{name}"
        data = b"" if "/" in name else self._storage.read(key)
        if hashlib.sha256(data).hexdigest() != checkpoint.checksums.get(name):
            raise DamagedError(f"{self._storage.describe(key)} does not match its checksum")
        return data


def found_patterns(files: Files) -> tuple[str, ...]:
    return tuple(json.loads(files.get(STATE_FILE, "{}")).get(FOUND_KEY, {}).get("patterns", ()))


def thinned(numbers: Sequence[int], keep: int, protected: Container[int]) -> list[int]:
    """All stay up to an age of `keep`, the even ones up to twice that, every fourth up to four
    times that, and so on. The first stays too. One that has to go would never be wanted again.
    """
    newest = max(numbers, default=0)
    return [
        number
        for number in numbers
        if number % 2 ** ((newest - number) // keep).bit_length()
        and number != 1
        and number not in protected
    ]


def _folder(number: int) -> str:
    return f"checkpoints/{number:06d}"
