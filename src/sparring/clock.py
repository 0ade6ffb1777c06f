"""A clock that stands still while the process is paused, as by Ctrl-Z or a suspended machine."""

import functools
import threading
import time

TICK_SECONDS = 0.5
PAUSE_SECONDS = 2.0  # a longer gap between ticks


class _Clock:
    def __init__(self) -> None:
        self._lock, self._read_at, self._paused = threading.Lock(), time.monotonic(), 0.0
        threading.Thread(target=self._tick, name="clock", daemon=True).start()

    def read(self) -> float:
        with self._lock:
            before, self._read_at = self._read_at, time.monotonic()
            if (gap := self._read_at - before) > PAUSE_SECONDS:
                self._paused += gap - TICK_SECONDS
            return self._read_at - self._paused

    def _tick(self) -> None:
        while True:
            time.sleep(TICK_SECONDS)
            self.read()


_clock = functools.cache(_Clock)


def awake() -> float:
    """Seconds from some fixed moment, like time.monotonic(), less the pauses."""
    return _clock().read()
