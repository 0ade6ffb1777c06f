"""A run in a folder. Things are built in `.staging`, synced and renamed in."""

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sparring.errors import DamagedError
from sparring.heartbeat import beat
from sparring.storage import flock
from sparring.storage.storage import LOCK_FILE, Files, Log, Storage
from sparring.text import write_synced, writing

STAGING = ".staging"
RESERVE_BYTES = 2**16  # held back, so that a full disk still has room for the run's last words


class Disk(Storage):
    def __init__(self, path: Path) -> None:
        self.location = str(path)
        self.root = path.absolute()  # Ray's processes have another working directory
        self._staging = self.root / STAGING

    def exists(self, key: str) -> bool:
        return (self.root / key).exists()

    def names(self, folder: str = "") -> list[str]:
        path = self.root / folder
        return os.listdir(path) if path.is_dir() else []  # noqa: PTH208 - ten times as fast

    def read(self, key: str) -> bytes:
        beat()
        try:
            return (self.root / key).read_bytes()
        except OSError as error:
            raise DamagedError(f"cannot read {self.describe(key)}: {error.strerror}") from None

    def read_folder(self, key: str) -> Files:
        folder = self.root / key
        names = (str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file())
        return {name: self.read(f"{key}/{name}") for name in names}

    def write(self, key: str, data: bytes) -> None:
        beat()
        staged = self._new_name()
        write_synced(staged, data)
        _move_in(staged, self.root / key)

    def write_folder(self, key: str, files: Files, manifest: str) -> None:
        staged = self._new_name()
        folders = {(staged / name).parent for name in files} | {staged}
        for folder in sorted(folders):
            folder.mkdir(parents=True)
        for name, data in files.items():
            beat()
            write_synced(staged / name, data)
        for folder in folders:
            _sync(folder)
        _move_in(staged, self.root / key)

    def remove_folder(self, key: str, manifest: str) -> None:
        if self.exists(key):
            shutil.rmtree((self.root / key).rename(self._new_name()))

    @contextmanager
    def log(self, key: str) -> Iterator[Log]:
        yield _FileLog(self.root / key)

    @contextmanager
    def locked(self) -> Iterator[None]:
        with writing(f"to {self.location}"):
            self.root.mkdir(parents=True, exist_ok=True)
            (lock := self.root / LOCK_FILE).touch()
        with flock.locked(lock, f"{self.location} is in use by another coordinator"):
            self.make_room()  # drops what a killed writer left
            with writing(f"to {self.location}"):
                self._new_name().write_bytes(os.urandom(RESERVE_BYTES))
            try:
                yield
            finally:
                self.make_room()

    def is_locked(self) -> bool:
        return flock.is_locked(self.root / LOCK_FILE)

    def check_lock(self) -> None:
        """The kernel never takes it from a living holder."""

    def make_room(self) -> None:
        shutil.rmtree(self._staging, ignore_errors=True)

    def _new_name(self) -> Path:
        self._staging.mkdir(exist_ok=True)
        return self._staging / uuid.uuid4().hex


class _FileLog:
    def __init__(self, path: Path) -> None:
        self._path = path
        with path.open("ab+") as file:
            if file.tell():
                file.seek(-1, os.SEEK_END)
                if file.read(1) != b"\n":  # a kill tore the last line; keep the next apart from it
                    file.write(b"\n")

    def append(self, data: bytes) -> None:
        with self._path.open("ab") as file:
            file.write(data)

    def flush(self) -> None:
        """Nothing is held back."""


def _move_in(staged: Path, path: Path) -> None:
    if not path.parent.exists():
        path.parent.mkdir()
        _sync(path.parent.parent)
    staged.replace(path)
    _sync(path.parent)


def _sync(folder: Path) -> None:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
