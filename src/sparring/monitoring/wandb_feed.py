"""Feeds a run's events to wandb in another process, which may fail or hang as it likes."""

import contextlib
import os
import queue
import signal
import subprocess
import sys
import threading
from collections import deque

from sparring.run.events import Event
from sparring.run.metrics import MetricsLog

BACKLOG_ROWS = 10_000  # a day's worth; later ones are dropped
FINISH_SECONDS = 60.0
SUCCEEDED = b'{"event": "succeeded"}\n'
NEWS = "sparring: "  # begins those lines of the process's output that are for the user


class WandbFeed:
    def __init__(self, location: str) -> None:
        self.news: deque[str] = deque()  # for the user
        self._rows: queue.Queue[bytes | None] = queue.Queue()
        self._metrics = MetricsLog(self)
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-u", "-m", "sparring.monitoring.wandb_run", location],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            start_new_session=True,  # Ctrl-C is the coordinator's to handle
        )
        self._listener = threading.Thread(target=self._listen, daemon=True)
        self._listener.start()
        threading.Thread(target=self._write, daemon=True).start()

    def __call__(self, event: Event) -> None:
        self._metrics(event)

    def append(self, data: bytes) -> None:
        if self._process.returncode is None and self._rows.qsize() < BACKLOG_ROWS:
            self._rows.put(data)

    def flush(self) -> None:
        """Rows leave as fast as wandb takes them."""

    def close(self, *, succeeded: bool) -> None:
        self._metrics.flush()
        self._rows.put(SUCCEEDED if succeeded else b"")
        self._rows.put(None)
        try:
            self._process.wait(FINISH_SECONDS)
        except subprocess.TimeoutExpired:
            self.news.append(f"wandb did not finish within {FINISH_SECONDS:g} s; try `wandb sync`")
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(self._process.pid, signal.SIGKILL)
        self._listener.join(5)

    def _write(self) -> None:
        assert self._process.stdin
        with contextlib.suppress(OSError), self._process.stdin as pipe:
            while (row := self._rows.get()) is not None:
                pipe.write(row)
                pipe.flush()

    def _listen(self) -> None:
        assert self._process.stdout
        last = ""
        with self._process.stdout as pipe:
            for data in pipe:
                if (line := data.decode(errors="replace").strip()).startswith(NEWS):
                    self.news.append(line.removeprefix(NEWS))
                elif line:
                    last = line
        if (status := self._process.wait()) != 0:
            why = last[:300] if status > 0 else f"signal {-status}"
            self.news.append(f"wandb has stopped, and training goes on without it: {why}")
