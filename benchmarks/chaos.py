"""Trains while killing and freezing its processes at random, then audits the store.

    python benchmarks/chaos.py runs/chaos --minutes 30

In the first half the coordinator is among the victims. The second half is one launch, so that a
leak has time to show; it ends by SIGTERM, so every game that it counted must be in the store.
"""

import argparse
import contextlib
import hashlib
import json
import random
import re
import signal
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import psutil
from memory import megabytes

import sparring
from sparring.replay.segments import Segment, Segments
from sparring.replay.store import read_segment
from sparring.run.folder import RunFolder
from sparring.run.metrics import read_metrics

ROLES = ("SelfPlayActor", "LearnerActor", "StoreActor", "EvaluatorActor")
KILLS = [(role, signal.SIGKILL) for role in ROLES]
FREEZES = [(role, signal.SIGSTOP) for role in ROLES]
COORDINATOR = ("coordinator", signal.SIGKILL)
SETTINGS = [
    "actors.count=null",
    "checkpoints={seconds: 3, growth: 0}",
    "evaluator.cpu_share=0.3",
    # Random blows can land in a row on one role, and that is not the crash loop under test.
    "faults={heartbeat_seconds: 10, max_restarts: 20}",
    "limit.games=null",
    "prometheus.port=0",
]
PATIENCE_SECONDS = 180
IDLE_SECONDS = 10
SHORT_MOVES = 20  # games that start late, inside a lost one, can be alike by chance


class Chaos:
    def __init__(self, run: Path, gap: float, seed: int, freeze_at_work: bool) -> None:
        self._path, self._gap, self._rng = run, gap, random.Random(seed)
        self._run, self._freeze_at_work = RunFolder(run), freeze_at_work
        self._seen: dict[int, Segment] = {}  # each segment, as it was when it first appeared
        self.blows: Counter[str] = Counter()
        self._launch("train", "smoke", "--run", str(run), *(f"--set={each}" for each in SETTINGS))

    def rage(self, victims: list[tuple[str, int]], seconds: float) -> Iterator[Counter[str]]:
        """Strikes each victim once, and then goes on for that long. Yields the memory in use."""
        deadline = time.monotonic() + seconds
        while True:
            for name, number in self._rng.sample(victims, len(victims)):
                time.sleep(self._rng.uniform(0, 2 * self._gap))
                yield megabytes(psutil.Process(self._process.pid))
                self._strike(name, number)
                self._look()
            if time.monotonic() > deadline:
                return

    def stop(self) -> None:
        saved = self._count("saved")
        self._await(lambda: self._count("saved") > saved, "another checkpoint")
        self._process.terminate()
        if self._process.wait(PATIENCE_SECONDS):
            raise SystemExit("the run did not end well")

    def kill(self) -> None:
        self._process.kill()
        self._process.wait()

    def audit(self) -> dict[str, Any]:
        storage, status = self._run.storage, sparring.status(self._path)
        segments = Segments(storage)
        games: Counter[bytes] = Counter()
        short = 0
        for number in segments.numbers():
            batch = read_segment(storage, number)  # which checks every checksum
            moves = np.column_stack([batch.action, batch.version, batch.value, batch.legal_count])
            for game in np.split(moves, np.cumsum(batch.length)[:-1]):
                if len(game) > SHORT_MOVES:
                    games[hashlib.blake2b(game.tobytes(), digest_size=16).digest()] += 1
                else:
                    short += 1
        kept = {number: segments.describe(number) for number in segments.numbers()}
        *_, last = read_metrics(storage, "progress")
        restarts = read_metrics(storage, "restarted")
        return {
            "blows": dict(self.blows),
            "restarts": Counter(f"{row['role']} {row['cause']}" for row in restarts),
            "games": status.games,
            "lost": max(status.games, last["games"]) - games.total() - short,
            "doubled": games.total() - len(games),
            "segments_changed": sum(kept.get(n) != first for n, first in self._seen.items()),
            "step": status.step,
            "warnings": status.warnings,
        }

    def _launch(self, *arguments: str) -> None:
        started = self._count("started")
        command = [sys.executable, "-m", "sparring", *arguments]
        self._process = subprocess.Popen(command, stdout=sys.stderr)
        self._await(lambda: self._count("started") > started, "the run to start")

    def _strike(self, name: str, number: int) -> None:
        if name == COORDINATOR[0]:
            self.kill()
            self._look()
            self._launch("resume", str(self._path))
        else:
            victim = self._rng.choice(self._await(lambda: self._running(name), f"a {name}"))
            with contextlib.suppress(psutil.NoSuchProcess):
                if number == signal.SIGSTOP and self._freeze_at_work:
                    await_a_call(victim)
                victim.send_signal(number)
        self.blows[f"{name} {signal.Signals(number).name}"] += 1

    def _running(self, role: str) -> list[psutil.Process]:
        found = []
        for process in psutil.Process(self._process.pid).children(recursive=True):
            with contextlib.suppress(psutil.Error):
                titled = "".join(process.cmdline()).startswith(f"ray::{role}")
                if titled and process.status() != psutil.STATUS_STOPPED:
                    found.append(process)
        return found

    def _look(self) -> None:
        segments = Segments(self._run.storage)
        for number in set(segments.numbers()) - set(self._seen):
            self._seen[number] = segments.describe(number)

    def _count(self, event: str) -> int:
        return sum(1 for _ in read_metrics(self._run.storage, event))

    def _await(self, condition: Callable[[], Any], what: str) -> Any:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not (result := condition()):
            if self._process.poll() is not None or time.monotonic() > deadline:
                self.kill()
                raise SystemExit(f"gave up waiting for {what}")
            time.sleep(0.2)
        return result


def await_a_call(role: psutil.Process) -> None:
    """Ray's title for the process names the method that it is in. An idle role may get no call."""
    deadline = time.monotonic() + IDLE_SECONDS
    while time.monotonic() < deadline and not re.search(r"\.(call|wait)", "".join(role.cmdline())):
        time.sleep(0.01)


def by_third(samples: list[Counter[str]]) -> dict[str, list[int]]:
    """Memory dips whenever a role is down, so each third is summed up by its upper quartile."""
    series = {kind: [each[kind] for each in samples] for kind in set().union(*samples)}
    series["all"] = [each.total() for each in samples]
    return {
        kind: [round(np.quantile(third, 0.75)) for third in np.array_split(values, 3)]
        for kind, values in sorted(series.items())
    }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", type=Path, help="a new folder")
    parser.add_argument("--minutes", type=float, default=30, help="at least; 0 is one round each")
    parser.add_argument("--gap", type=float, default=12, help="mean seconds between blows")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument(
        "--freeze-at-work",
        action="store_true",
        help="spare roles that are still starting, whose silence takes two minutes to notice",
    )
    options = parser.parse_args()

    chaos = Chaos(options.run, options.gap, options.seed, options.freeze_at_work)
    try:
        list(chaos.rage([*KILLS, COORDINATOR], 30 * options.minutes))
        memory = list(chaos.rage([*KILLS, *FREEZES], 30 * options.minutes))
        chaos.stop()
    finally:
        chaos.kill()
    report = chaos.audit() | {"megabytes_by_third": by_third(memory)}
    print(json.dumps(report, indent=2))
    return any(report[key] for key in ("lost", "doubled", "segments_changed", "warnings"))


if __name__ == "__main__":
    sys.exit(main())
