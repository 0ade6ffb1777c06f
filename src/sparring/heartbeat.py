"""Signs of life. Loops that may run for long call beat(), and a role that falls silent is hung."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from functools import partial
from typing import TypeVar

T = TypeVar("T")

_beats = 0
_heirs: dict[int, Callable[[Exception], object]] = {}  # by thread


def beat() -> None:
    global _beats
    _beats += 1


def beats() -> int:
    return _beats


def beating(turns: int, seconds: float) -> Iterator[None]:
    """A loop that beats. It has one turn at least, and stops short if the time is up."""
    deadline = time.perf_counter() + seconds
    for _ in range(max(1, turns)):
        yield
        beat()
        if time.perf_counter() >= deadline:
            return


def if_lost(heir: Callable[[Exception], object]) -> None:
    """`heir` gets the error if this thread is stuck for good in a user's game, or crashes there."""
    _heirs[threading.get_ident()] = heir


def report_loss(thread: int, error: Exception) -> bool:
    """False if nobody has asked to hear of it, so that it could only be logged."""
    if heir := _heirs.pop(thread, None):
        heir(error)
    else:
        logging.getLogger("sparring").error("%s", error)
    return heir is not None


def outliving(work: Callable[[], T]) -> T:
    """Does it on another thread, whose loss is then an exception in this one."""
    outcome = Future[T]()

    def run() -> None:
        if_lost(outcome.set_exception)
        try:
            settle = partial(outcome.set_result, work())
        except BaseException as error:
            settle = partial(outcome.set_exception, error)
        if _heirs.pop(threading.get_ident(), None):
            settle()

    threading.Thread(target=run, daemon=True).start()
    return outcome.result()
