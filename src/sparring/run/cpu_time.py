"""A run's CPU time: its time in training, times the cores that it held.

It is worked out from what every release has logged, so that old and new runs are measured alike.
"""

from contextlib import suppress

import numpy as np

from sparring.run.folder import RunFolder
from sparring.run.metrics import read_metrics
from sparring.run.origin import read_origin

CPUS_PER_THREAD, MOST_THREADS = 3, 8  # what a null `learner.threads` gets


class CpuTime:
    def __init__(self, run: RunFolder) -> None:
        config, origin = run.config(), read_origin(run.storage)
        self.on_gpu = any(
            row.get("device") == "cuda" for row in read_metrics(run.storage, "started")
        )
        threads = 1 if self.on_gpu or config.is_classic else config.learner.threads

        def cores(actors: int) -> int:
            if origin.threads and not actors:
                return origin.threads
            # One of the learner's threads shares a core with an actor.
            return max(1, actors + (threads or _usual_threads(actors)) - 1)

        logged: list[tuple[float, int]] = []  # the run's seconds, and its cores up to then
        for row in read_metrics(run.storage, "progress"):
            with suppress(KeyError, TypeError, ValueError):
                seconds, held = float(row["seconds"]), cores(int(row["actors"]))
                while logged and logged[-1][0] >= seconds:  # lost to a kill, and trained again
                    logged.pop()
                logged.append((seconds, held))
        self.is_logged = bool(logged)
        logged = logged or [(1.0, cores(0 if origin.threads else config.actors.count or 1))]
        self._seconds = np.array([0, *(seconds for seconds, _ in logged)])
        self._cores = [held for _, held in logged]
        self._spent = np.cumsum([0, *np.diff(self._seconds) * self._cores])

    def at(self, seconds: float) -> float:
        """CPU seconds, after so many seconds of training."""
        beyond = max(0.0, seconds - self._seconds[-1])
        return float(np.interp(seconds, self._seconds, self._spent) + beyond * self._cores[-1])


def _usual_threads(actors: int) -> int:
    """On a machine that these actors and their learner fill. Of two sizes, the even is likelier."""
    for threads in range(1, MOST_THREADS):
        if _threads_on(cpus := actors + threads - 1) == threads:
            return threads + (cpus % 2 == 1 and _threads_on(cpus + 1) > threads)
    return MOST_THREADS


def _threads_on(cpus: int) -> int:
    return min(max(1, round(cpus / CPUS_PER_THREAD)), MOST_THREADS)
