"""One coordinator to a run. The kernel drops the lock with its holder, so it is never stale."""

import fcntl
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from sparring.errors import UsageError

LOCK_FILE = "lock"
PATIENCE_SECONDS = 0.5  # is_locked() holds the lock for an instant, and that is no conflict


@contextmanager
def locked(run: Path) -> Iterator[None]:
    with (run / LOCK_FILE).open("a+") as file:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not _try(file, fcntl.LOCK_EX):
            if time.monotonic() > deadline:
                file.seek(0)
                raise UsageError(f"{run} is in use by another coordinator (pid {file.read(20)})")
            time.sleep(0.02)
        file.truncate(0)
        file.write(str(os.getpid()))
        file.flush()
        yield


def is_locked(run: Path) -> bool:
    try:
        with (run / LOCK_FILE).open() as file:
            return not _try(file, fcntl.LOCK_SH)
    except FileNotFoundError:
        return False


def _try(file: IO[str], mode: int) -> bool:
    try:
        fcntl.flock(file, mode | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
