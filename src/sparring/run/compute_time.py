"""A run's CPU and GPU time: its time in training, times the cores or the GPUs that it held."""

from contextlib import suppress
from typing import Any

import numpy as np

from sparring.migrations.runs import learner_threads
from sparring.run.folder import RunFolder
from sparring.run.metrics import read_metrics
from sparring.run.origin import read_origin


class ComputeTime:
    def __init__(self, run: RunFolder) -> None:
        config, origin = run.config(), read_origin(run.storage)

        def held(started: dict[str, Any], actors: int, gpus: int) -> tuple[int, int]:
            """Cores and GPUs."""
            threads = learner_threads(config, started, actors)
            # One of the learner's threads shares a core with an actor.
            cores = actors + threads - 1 if actors or not origin.threads else origin.threads
            return max(1, cores), max(gpus, int(started.get("device") == "cuda"))

        started: dict[str, Any] = {}  # the latest launch's row
        logged: list[tuple[float, int, int]] = []  # the run's seconds, and what it held up to then
        for row in read_metrics(run.storage, "started", "progress"):
            if row["event"] == "started":
                started = row
                continue
            with suppress(KeyError, TypeError, ValueError):
                seconds = float(row["seconds"])
                counts = held(started, int(row["actors"]), len(row.get("gpus", ())))
                while logged and logged[-1][0] >= seconds:  # lost to a kill, and trained again
                    logged.pop()
                logged.append((seconds, *counts))
        self.is_logged = bool(logged)
        if not logged:
            actors = 0 if origin.threads else config.actors.count or 1
            logged = [(1.0, *held({"device": started.get("device")}, actors, 0))]
        self._seconds = [0.0, *(seconds for seconds, _, _ in logged)]
        self._cores = [cores for _, cores, _ in logged]
        self._gpus = [gpus for _, _, gpus in logged]
        self.fewest_gpus, self.most_gpus = min(self._gpus), max(self._gpus)

    def cpu_seconds(self, seconds: float) -> float:
        """After so many seconds of training."""
        return self._spent(self._cores, seconds)

    def gpu_seconds(self, seconds: float) -> float:
        """After so many seconds of training."""
        return self._spent(self._gpus, seconds)

    def _spent(self, held: list[int], seconds: float) -> float:
        within = np.diff(np.minimum(self._seconds, seconds)) @ held
        return float(within + max(0.0, seconds - self._seconds[-1]) * held[-1])
