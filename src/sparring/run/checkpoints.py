"""Numbered checkpoints: a folder each, with a checksum for every file."""

import hashlib
import json
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, replace

from sparring.errors import DamagedError
from sparring.run.files import Disk, Files, numbered, read_record
from sparring.versions import CHECKPOINT_FORMAT

MANIFEST_FILE = "checkpoint.json"
MODEL_FILE = "model.onnx"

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
    parent: int | None = None
    # Stretches [from, to) of the run's positions that were played on a branch since rolled back.
    abandoned: tuple[tuple[int, int], ...] = ()


@dataclass(frozen=True)
class Checkpoint:
    number: int
    counters: Counters
    lineage: Lineage
    checksums: dict[str, str]  # SHA-256 by file name


class Checkpoints:
    def __init__(self, disk: Disk) -> None:
        self._disk = disk
        self.folder = disk.root / "checkpoints"

    def numbers(self) -> list[int]:
        """Damaged ones included."""
        return list(numbered(self.folder))

    def next_number(self) -> int:
        return max(self.numbers(), default=0) + 1

    def write(self, number: int, counters: Counters, files: Files, lineage: Lineage) -> Checkpoint:
        checksums = {name: hashlib.sha256(data).hexdigest() for name, data in files.items()}
        checkpoint = Checkpoint(number, counters, lineage, checksums)
        manifest = json.dumps({"format": CHECKPOINT_FORMAT, **asdict(checkpoint)}, indent=2)
        everything = {**files, MANIFEST_FILE: manifest.encode()}
        self._disk.write_folder(self.folder / f"{number:06d}", everything)
        return checkpoint

    def manifest(self, number: int) -> Checkpoint:
        path = self.folder / f"{number:06d}" / MANIFEST_FILE
        return replace(read_record(path, Checkpoint, CHECKPOINT_FORMAT), number=number)

    def read(self, number: int, name: str) -> bytes:
        path = self.folder / f"{number:06d}" / name
        expected = self.manifest(number).checksums.get(path.name)
        try:
            data = path.read_bytes()
        except OSError as error:
            raise DamagedError(f"cannot read {path}: {error.strerror}") from None
        if hashlib.sha256(data).hexdigest() != expected:
            raise DamagedError(f"{path} does not match its checksum")
        return data

    def load(self, number: int) -> tuple[Checkpoint, Files]:
        checkpoint = self.manifest(number)
        return checkpoint, {name: self.read(number, name) for name in checkpoint.checksums}

    def intact(self, warn: Warn) -> Iterator[tuple[Checkpoint, Files]]:
        """Whole checkpoints, newest first. Each damaged one on the way is named and skipped."""
        for number in reversed(self.numbers()):
            try:
                yield self.load(number)
            except DamagedError as error:
                warn(f"skipping damaged checkpoint {number}: {error}")
