"""A rate that follows a young run closely, and a mature one steadily."""

import math

from sparring.clock import awake

MEMORY_SHARE = 0.2  # of the time since the first measurement
MEMORY_SECONDS = (1.0, 20.0)  # the least and the most


class Rate:
    def __init__(self, expected: float = 0) -> None:
        """An expected rate counts as one second's measurement."""
        self._amount, self._seconds = expected, float(expected > 0)
        self._first_at: float | None = None
        self._at = 0.0

    def add(self, amount: float, seconds: float) -> None:
        now = awake()
        if self._first_at is None:
            self._first_at = self._at = now
        least, most = MEMORY_SECONDS
        memory = min(max(least, MEMORY_SHARE * (now - self._first_at)), most)
        kept, self._at = math.exp((self._at - now) / memory), now
        self._amount, self._seconds = kept * self._amount + amount, kept * self._seconds + seconds

    @property
    def per_second(self) -> float:
        """0 until it is known."""
        return self._amount / self._seconds if self._seconds else 0.0
