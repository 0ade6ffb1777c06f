"""Ctrl-C, SIGTERM and a closed terminal ask a run to save and stop."""

import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
IMPATIENCE_SECONDS = 1.0  # a wrapper such as `make` or `timeout` may deliver one signal twice


@contextmanager
def stopping_on_signals(stop: threading.Event) -> Iterator[None]:
    """Sets `stop` on a signal. Another Ctrl-C, a moment later, leaves without waiting."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    first: float | None = None

    def handle(number: int, _: FrameType | None) -> None:
        nonlocal first
        first = first or time.monotonic()
        if number == signal.SIGINT and time.monotonic() - first > IMPATIENCE_SECONDS:
            raise KeyboardInterrupt
        stop.set()

    previous = {number: signal.getsignal(number) for number in SIGNALS}
    for number in SIGNALS:
        if number != signal.SIGHUP or previous[number] != signal.SIG_IGN:  # respect nohup
            signal.signal(number, handle)
    try:
        yield
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)
