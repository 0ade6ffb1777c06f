"""metrics.jsonl: the run's events, one JSON object a line."""

import json
import os
import time
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

from sparring.run.events import Event, Progress
from sparring.versions import METRICS_FORMAT

METRICS_FILE = "metrics.jsonl"
PROGRESS_SECONDS = 10.0  # between progress rows


class MetricsLog:
    def __init__(self, run: Path) -> None:
        self._path = run / METRICS_FILE
        self._progress_at: float | None = None
        self._held: Progress | None = None
        with self._path.open("ab+") as file:
            if file.tell():
                file.seek(-1, os.SEEK_END)
                if file.read(1) != b"\n":  # a kill tore the last row; keep the next apart from it
                    file.write(b"\n")

    def __call__(self, event: Event) -> None:
        if isinstance(event, Progress):
            self._held = event
            if self._progress_at is None:  # the first has no rates to speak of
                self._progress_at = event.seconds
            elif event.seconds - self._progress_at >= PROGRESS_SECONDS:
                self.flush()
        else:
            self._append(event)

    def flush(self) -> None:
        """Writes the newest progress, however recent the row before it."""
        if self._held is not None:
            self._append(self._held)
            self._progress_at, self._held = self._held.seconds, None

    def _append(self, event: Event) -> None:
        kind = type(event).__name__.lower()
        row = {"format": METRICS_FORMAT, "event": kind, "time": time.time(), **asdict(event)}
        with self._path.open("a") as file:
            file.write(json.dumps(row) + "\n")


def read_metrics(run: Path, event: str) -> Iterator[dict[str, Any]]:
    """The rows of one kind of event, leaving out any that a kill tore."""
    path = run / METRICS_FILE
    if not path.exists():
        return
    with path.open("rb") as file:
        for line in file:
            try:
                row = json.loads(line)
            except ValueError:
                continue
            if isinstance(row, dict) and row.get("event") == event:
                yield row
