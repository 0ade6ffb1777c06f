"""A folder's lock. The kernel drops it with its holder, so it is never stale."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from sparring.errors import UsageError

PATIENCE_SECONDS = 0.5  # is_locked() holds the lock for an instant, and that is no conflict


@contextmanager
def locked(path: Path, refusal: str) -> Iterator[None]:
    from filelock import FileLock, Timeout  # slow to load, and most commands only read

    lock = FileLock(path, PATIENCE_SECONDS, thread_local=False, preserve_lock_file=True)
    try:
        held = lock.acquire()
    except Timeout:
        raise UsageError(f"{refusal} (pid {path.read_text(errors='replace')[:20]})") from None
    with held:
        with suppress(OSError):  # a full disk is reported by the next write
            path.write_text(str(os.getpid()))
        yield


def is_locked(path: Path) -> bool:
    """By a shared lock, which filelock lacks: readers need not write, nor exclude each other."""
    try:
        with path.open("rb") as file:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except (BlockingIOError, FileNotFoundError) as error:
        return isinstance(error, BlockingIOError)
    return False
