"""Ctrl-C, SIGTERM and a closed terminal ask long work to save and stop."""

import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from types import FrameType
from typing import Any

SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
IMPATIENCE_SECONDS = 1.0  # a wrapper such as `make` or `timeout` may deliver one signal twice


class Stopped(KeyboardInterrupt):
    """Its message says what was kept. `result` is what the command would return so far, if any."""

    def __init__(self, message: str, result: Any = None) -> None:
        super().__init__(message)
        self.result = result


def stopping_on_signals(stop: threading.Event) -> AbstractContextManager[None]:
    """Sets `stop` on a signal."""
    return _handling(_Handler(stop.set))


@contextmanager
def keeping(save: Callable[[], Stopped]) -> Iterator[None]:
    """A signal ends the block at once, and raises what `save` returns. The innermost one counts."""
    outer = signal.getsignal(signal.SIGINT)
    with _handling(outer if isinstance(outer, _Handler) else _Handler(_interrupt)):
        try:
            yield
        except Stopped:
            raise
        except KeyboardInterrupt:
            raise save() from None


def nothing_written() -> Stopped:
    return Stopped("nothing was written")


def _interrupt() -> None:
    raise KeyboardInterrupt


class _Handler:
    """Acts on the first signal. Another Ctrl-C, a moment later, leaves without waiting."""

    def __init__(self, act: Callable[[], None]) -> None:
        self._act = act
        self._first: float | None = None

    def __call__(self, number: int, _: FrameType | None) -> None:
        if self._first is None:
            self._first = time.monotonic()
            self._act()
        elif number == signal.SIGINT and time.monotonic() - self._first > IMPATIENCE_SECONDS:
            raise KeyboardInterrupt


@contextmanager
def _handling(handler: _Handler) -> Iterator[None]:
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    previous = {number: signal.getsignal(number) for number in SIGNALS}
    for number in SIGNALS:
        if number != signal.SIGHUP or previous[number] != signal.SIG_IGN:  # respect nohup
            signal.signal(number, handler)
    try:
        yield
    finally:
        for number, earlier in previous.items():
            signal.signal(number, earlier)
