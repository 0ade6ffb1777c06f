"""Arrays that take long to build, kept on the disk with a version and a checksum."""

import os
import tempfile
import zlib
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sparring.games.source import cache_folder
from sparring.versions import ABSTRACTION_FORMAT

MOST_BYTES = 2 * 10**9  # beyond which the files that were used longest ago are deleted


def _folder() -> Path:
    return cache_folder() / f"abstractions-{ABSTRACTION_FORMAT}"


def _checksum(array: NDArray[Any]) -> str:
    return f"{zlib.crc32(array.data, zlib.crc32(f'{array.dtype}{array.shape}'.encode())):08x}"


def recall(name: str) -> NDArray[Any] | None:
    """Mapped into memory. A file that does not match the checksum in its name is deleted."""
    for path in _folder().glob(f"{name}.*.npy"):
        with suppress(Exception):  # NumPy passes on whatever its parser finds in a damaged header
            array: NDArray[Any] = np.load(path, mmap_mode="r")
            if path.name == f"{name}.{_checksum(array)}.npy":
                with suppress(OSError):
                    os.utime(path)
                return np.asarray(array)
        with suppress(OSError):
            path.unlink()
    return None


def keep(name: str, array: NDArray[Any]) -> None:
    """With no room for it, it is only built again the next time."""
    with suppress(OSError):
        (folder := _folder()).mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder) as scratch:
            np.save(written := Path(scratch, "array.npy"), array)
            written.replace(folder / f"{name}.{_checksum(array)}.npy")
        total = 0
        for path in sorted(folder.rglob("*.npy"), key=lambda each: -each.stat().st_mtime):
            if (total := total + path.stat().st_size) > MOST_BYTES:
                path.unlink()
