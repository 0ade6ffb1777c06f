"""Signs of life. Loops that may run for long call beat(), and a role that falls silent is hung."""

import time
from collections.abc import Iterator

_beats = 0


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
