"""What a run asks of the place where it lives. A key is a path within the run, with slashes."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from contextlib import AbstractContextManager
from typing import Protocol

Files = Mapping[str, bytes]  # contents by relative path

LOCK_FILE = "lock"


class Log(Protocol):
    """A file that grows."""

    def append(self, data: bytes) -> None: ...

    def flush(self) -> None:
        """Returns once other readers can see everything appended."""


class Storage(ABC):
    """Writes survive a kill or a power cut: a reader sees all of one or none of it.

    A file that is missing or unreadable is a DamagedError, which readers may skip. A store that
    cannot be reached is a StorageError, which they may not.
    """

    location: str  # as the user would write it

    def describe(self, key: str) -> str:
        return f"{self.location}/{key}"

    @abstractmethod
    def exists(self, key: str) -> bool: ...

    @abstractmethod
    def names(self, folder: str = "") -> list[str]:
        """The files and folders in a folder, or nothing if there is none."""

    def numbers(self, folder: str, manifest: str) -> list[int]:
        """Of the folders in it that write_folder() has named by a number, in order."""
        return sorted({int(name) for name in self.names(folder) if name.isdecimal()})

    @abstractmethod
    def read(self, key: str) -> bytes: ...

    @abstractmethod
    def read_folder(self, key: str) -> Files: ...

    @abstractmethod
    def write(self, key: str, data: bytes) -> None: ...

    @abstractmethod
    def write_folder(self, key: str, files: Files, manifest: str) -> None:
        """Never replaces a folder. `manifest` names the file that says what the others are."""

    @abstractmethod
    def remove_folder(self, key: str, manifest: str) -> None: ...

    @abstractmethod
    def log(self, key: str) -> AbstractContextManager[Log]:
        """Opens a file of lines for appending."""

    @abstractmethod
    def locked(self) -> AbstractContextManager[None]:
        """One coordinator to a run. Refuses if another is alive, and outlasts one that is dead."""

    @abstractmethod
    def is_locked(self) -> bool: ...

    @abstractmethod
    def check_lock(self) -> None:
        """Raises if the lock has passed to another coordinator. It is cheap enough for a loop."""

    @abstractmethod
    def make_room(self) -> None:
        """Frees enough to record why a run stopped. Nobody else may be writing."""
