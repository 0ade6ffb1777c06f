"""What any command says when it is stopped, or when a disk is full."""

import errno
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from sparring.errors import SparringError
from sparring.signals import Stopped

NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


@contextmanager
def explained() -> Iterator[None]:
    try:
        yield
        if sys.stdout:
            sys.stdout.flush()  # it may be a file on that disk
    except Stopped as stop:
        with suppress(OSError):  # the terminal may be gone
            print(f"stopped: {stop}", file=sys.stderr)
        raise
    except OSError as error:
        if error.errno not in NO_ROOM:
            raise
        try:
            sys.stdout.flush()
        except OSError:  # Python would try again as it exits, and complain
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        name = error.filename or "the output"
        raise SparringError(f"cannot write {name}: {error.strerror}") from None


@contextmanager
def showing_what_was_kept(show: Callable[[Any], None]) -> Iterator[None]:
    try:
        yield
    except Stopped as stop:
        if stop.result is not None:
            show(stop.result)
        raise
