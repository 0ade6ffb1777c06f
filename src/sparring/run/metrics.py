"""metrics.jsonl: the run's events, one JSON object a line."""

import json
import time
from collections.abc import Iterator
from dataclasses import asdict, replace
from typing import Any

from sparring.run.events import Event, Progress
from sparring.storage.records import encode_record
from sparring.storage.storage import Log, Storage
from sparring.versions import METRICS_FORMAT

METRICS_FILE = "metrics.jsonl"
PROGRESS_SECONDS = 10.0  # between progress rows


class MetricsLog:
    def __init__(self, log: Log) -> None:
        self._log = log
        self._progress_at: float | None = None
        self._held: Progress | None = None

    def __call__(self, event: Event) -> None:
        if isinstance(event, Progress):
            self._held = event
            if self._progress_at is None:  # the first has no rates to speak of
                self._progress_at = event.seconds
            elif event.seconds - self._progress_at >= PROGRESS_SECONDS:
                self._release()
        else:
            self._log.append(encode_row(event))

    def flush(self) -> None:
        """Stores everything, with the newest progress however recent the row before it."""
        self._release()
        self._log.flush()

    def _release(self) -> None:
        if self._held is not None:
            self._log.append(encode_row(self._held))
            self._progress_at, self._held = self._held.seconds, None


def encode_row(event: Event) -> bytes:
    """A line of JSON. It leaves out the figures for each actor, which would swamp the rest."""
    fields = asdict(replace(event, by_actor=()) if isinstance(event, Progress) else event)
    fields.pop("by_actor", None)
    row = {"event": event.event, "time": time.time(), **fields}
    return encode_record(row, METRICS_FORMAT)


def read_metrics(
    storage: Storage, *events: str, newest_first: bool = False
) -> Iterator[dict[str, Any]]:
    """The rows of these kinds of event, leaving out any that a kill tore."""
    if not storage.exists(METRICS_FILE):
        return
    lines = storage.read(METRICS_FILE).splitlines()
    for line in reversed(lines) if newest_first else lines:
        try:
            row = json.loads(line)
        except ValueError:
            continue
        if isinstance(row, dict) and row.get("event") in events:
            yield row
