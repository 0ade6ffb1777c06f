"""Writes that survive a kill or a power cut: a reader sees all of one or none of it."""

import functools
import json
import os
import shutil
import uuid
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError

from sparring.errors import DamagedError
from sparring.versions import check_format

Record = TypeVar("Record")
Files = Mapping[str, bytes]  # contents by relative path


class Disk:
    """Writes under a run's folder. Things are built in `.staging`, synced and renamed in."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self._staging = root / ".staging"

    def write(self, path: Path, data: bytes) -> None:
        staged = self._new_name()
        _write_synced(staged, data)
        self._move_in(staged, path)

    def write_json(self, path: Path, value: Any, indent: int | None = None) -> None:
        self.write(path, json.dumps(value, indent=indent).encode() + b"\n")

    def write_folder(self, path: Path, files: Files) -> None:
        """Fails if the folder already holds anything."""
        staged = self._new_name()
        folders = {(staged / name).parent for name in files} | {staged}
        for folder in sorted(folders):
            folder.mkdir(parents=True)
        for name, data in files.items():
            _write_synced(staged / name, data)
        for folder in folders:
            _sync(folder)
        self._move_in(staged, path)

    def remove_folder(self, path: Path) -> None:
        shutil.rmtree(path.rename(self._new_name()))

    def clear_staging(self) -> None:
        """Drops what a killed writer left. Only the holder of the run's lock may call this."""
        shutil.rmtree(self._staging, ignore_errors=True)

    def _new_name(self) -> Path:
        self._staging.mkdir(exist_ok=True)
        return self._staging / uuid.uuid4().hex

    def _move_in(self, staged: Path, path: Path) -> None:
        if not path.parent.exists():
            path.parent.mkdir()
            _sync(path.parent.parent)
        staged.replace(path)
        _sync(path.parent)


def numbered(folder: Path) -> dict[int, Path]:
    """The folder's entries that are named by a number, in order."""
    entries = folder.iterdir() if folder.is_dir() else ()
    return dict(sorted((int(path.stem), path) for path in entries if path.stem.isdecimal()))


def read_json(path: Path, known_format: int | None = None) -> dict[str, Any]:
    try:
        value = json.loads(path.read_bytes())
    except OSError as error:
        raise DamagedError(f"cannot read {path}: {error.strerror}") from None
    except (ValueError, RecursionError) as error:
        raise DamagedError(f"{path} is not valid JSON: {error}") from None
    if not isinstance(value, dict):
        raise DamagedError(f"{path} does not hold a JSON object")
    if known_format is not None:
        check_format(path, value.get("format"), known_format)
    return value


def read_record(path: Path, kind: type[Record], known_format: int) -> Record:
    """A JSON file as a dataclass, with the types of its fields checked."""
    try:
        record: Record = _adapter(kind).validate_python(read_json(path, known_format))
    except ValidationError as error:
        raise DamagedError(f"{path} has a bad {error.errors()[0]['loc'][0]!r}") from None
    return record


_adapter: Callable[[Any], TypeAdapter[Any]] = functools.cache(TypeAdapter)


def _write_synced(path: Path, data: bytes) -> None:
    with path.open("wb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


def _sync(folder: Path) -> None:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
