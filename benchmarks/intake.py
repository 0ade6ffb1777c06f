"""How fast the head takes in and stores games, and what each costs it.

    python benchmarks/intake.py

Everything is real but the actors, which are Ray processes that hand over ready-made games. The
learner takes every game into its window, and next to no steps. The head's cost is the CPU time of
the coordinator, the store, the learner and Ray's own processes.
"""

import contextlib
import functools
import os
import shutil
import signal
import tempfile
import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import psutil

import sparring
from sparring.actors.actor import Actor
from sparring.actors.base import ActorReport
from sparring.cluster.roles.actor import Slot
from sparring.cluster.roles.packed import Packed, pack
from sparring.cluster.roles.worker import Worker
from sparring.config.loading import resolve
from sparring.learner.learner import Learner
from sparring.replay.batch import GameBatch
from sparring.replay.segments import Segments
from sparring.replay.store import ReplayStore
from sparring.run.events import Event, Progress
from sparring.run.folder import RunFolder

WARM_UP_SECONDS, SECONDS = 10, 40
SETTINGS = {
    "pacing.reuse": 0.001,
    "replay": {"window_positions": 1_000_000, "commit_seconds": 2, "disk_budget_gb": 4},
    "checkpoints.seconds": 600,
    "evaluator.workers": 0,
    "prometheus.port": 0,
    "limit.games": None,
}


@dataclass(frozen=True)
class Case:
    slots: int
    games_per_second: float  # offered by each slot
    segments: int  # in the store beforehand


CASES = (
    Case(10, 160, 200),  # the default preset's actors
    Case(100, 160, 200),  # the most that the head can take
    Case(100, 16, 200),  # the first case's load, from ten times the slots
    Case(10, 160, 2000),
    Case(10, 4, 200),  # the gpu-resnet preset's actors
    Case(100, 4, 200),
)


@functools.cache
def real_games() -> GameBatch:
    config = resolve(sparring.load_config("smoke", {"search.simulations": 32}))
    return Actor(config, Learner(config).weights(0), np.random.SeedSequence(0)).play(600, 200)[1]


def synthetic_actor(games: GameBatch, rate: float) -> type:
    class SyntheticActor(Worker):
        def start(self, *_: Any) -> None:
            self._rng = np.random.default_rng()

        def play(self, _: Any, seconds: float, most: int, *__: Any) -> tuple[ActorReport, Packed]:
            count = min(round(rate * seconds), most)
            time.sleep(count / rate)
            batch = games.select(self._rng.choice(games.games, count, replace=False))
            return ActorReport(count, batch.positions, 0, 0, 0, None, None), pack(batch)

    return SyntheticActor


def head_cpu_seconds() -> Counter[str]:
    used: Counter[str] = Counter(coordinator=time.process_time())
    for process in psutil.Process().children(recursive=True):
        with contextlib.suppress(psutil.Error):
            title = " ".join(process.cmdline())
            if not title.startswith("ray::Synthetic"):
                roles = {"ray::Store": "store", "ray::Learner": "learner"}
                part = next((name for key, name in roles.items() if title.startswith(key)), "ray")
                used[part] += sum(process.cpu_times()[:2])
    return used


def prepare(path: Path, case: Case) -> RunFolder:
    """Old segments of one game each. The newest fill the window, so a launch reads only those."""
    run = RunFolder(path)
    config = resolve(sparring.load_config("smoke", SETTINGS | {"actors.count": case.slots}))
    with run.storage.locked():
        run.write_config(config)
        store, segments, games = (
            ReplayStore(run.storage, config, print),
            Segments(run.storage),
            real_games(),
        )
        store.commit(games.select(np.arange(1)), "old")
        for number in range(2, case.segments + 1):
            shutil.copytree(
                path / segments.key(1), path / segments.key(number), copy_function=os.link
            )
        full = games.select(np.arange(20_000) % games.games)
        ReplayStore(run.storage, config, print).commit(full, "new")
    return run


def measure(case: Case) -> str:
    os.environ["RAY_OVERRIDE_RESOURCES"] = f'{{"CPU": {case.slots}}}'
    Slot.worker = synthetic_actor(real_games(), case.games_per_second)
    marks: list[tuple[Progress, Counter[str]]] = []
    all_up: list[float] = []

    def watch(event: Event) -> None:
        if isinstance(event, Progress) and event.actors == case.slots and len(marks) < 2:
            all_up.append(event.seconds)
            if event.seconds - all_up[0] >= WARM_UP_SECONDS + SECONDS * len(marks):
                marks.append((event, head_cpu_seconds()))
            if len(marks) == 2:
                signal.raise_signal(signal.SIGTERM)

    with tempfile.TemporaryDirectory() as folder:
        run = prepare(Path(folder, "run"), case)
        sparring.resume(run.location, overrides={"actors.max_games_in_flight": 128}, on_event=watch)
    (first, before), (last, after) = marks
    seconds, games = last.seconds - first.seconds, last.games - first.games
    stored = (last.committed_games - first.committed_games) / games
    positions = (last.positions - first.positions) / seconds
    parts = ", ".join(f"{name} {(after[name] - before[name]) / seconds:.0%}" for name in after)
    return (
        f"{case.slots:5} {case.games_per_second:7g} {case.segments:8} {positions:11,.0f} "
        f"{positions * stored:9,.0f} {1e6 * (after - before).total() / games:9.0f}   {parts}"
    )


if __name__ == "__main__":
    print("slots games/s segments positions/s  stored/s  us a game   share of a core")
    for each in CASES:
        print(measure(each), flush=True)
