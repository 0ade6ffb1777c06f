"""The runs in a comparison, and which of their checkpoints play."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from sparring.config.keys import KEYS
from sparring.config.schema import Config
from sparring.errors import DamagedError, UsageError
from sparring.evaluator.comparison.findings import Resource
from sparring.run.changes import Change, changes
from sparring.run.checkpoints import MODEL_FILE, Warn
from sparring.run.compute_time import ComputeTime
from sparring.run.folder import RunFolder
from sparring.run.origin import read_origin
from sparring.storage import is_remote

# Runs that differ only in these are seeds of one config.
INCIDENTAL = (
    *("seed", "limit.", "checkpoints.", "evaluator.", "faults.", "prometheus.", "wandb."),
    *("replay.commit_seconds", "replay.disk_budget_gb", "replay.orientations"),
)
CLOSE = 1.03  # times as much time, which is worth a few Elo at most
HALVINGS = 4  # of the compared time, that a curve goes back


@dataclass(frozen=True)
class Entrant:
    run: RunFolder
    config: Config
    settings: dict[str, Any]  # all that shapes its training, by dotted key
    changes: tuple[Change, ...]
    cpu_seconds: dict[int, float]  # by checkpoint, oldest first
    gpu_seconds: dict[int, float]
    cores: float
    gpus: float
    always_on_gpu: bool
    is_logged: bool  # whether its cores are known
    equal: Resource = "CPU"  # the time that the comparison holds equal, and a budget is in

    @property
    def times(self) -> dict[int, float]:
        return self.gpu_seconds if self.equal == "GPU" else self.cpu_seconds

    @property
    def length(self) -> float:
        return max(self.times.values())

    def spent(self, budget: float) -> tuple[float, float]:
        """Its CPU seconds and its GPU seconds, where it is rated."""
        times = list(self.times.values())
        cpu, gpu = (
            float(np.interp(budget, times, list(each.values())))
            for each in (self.cpu_seconds, self.gpu_seconds)
        )
        return cpu, gpu

    def around(self, budget: float) -> dict[int, float]:
        """Checkpoints, with the weights that interpolate to this time on a log scale."""
        times, nearest = self.times, self.nearest(budget)
        before = [number for number in times if times[number] < budget]
        after = [number for number in times if times[number] > budget]
        if budget / CLOSE <= times[nearest] <= budget * CLOSE or not (before and after):
            return {nearest: 1.0}
        a, b = max(before, key=times.__getitem__), min(after, key=times.__getitem__)
        share = math.log(budget / times[a]) / math.log(times[b] / times[a])
        return {a: 1 - share, b: share}

    def nearest(self, budget: float) -> int:
        return min(self.times, key=lambda n: abs(math.log(self.times[n] / budget)))

    def along_curve(self, budget: float) -> list[int]:
        """One for each doubling of time, and the last."""
        doublings = range(-HALVINGS, math.ceil(math.log2(self.length / budget)))
        return sorted({max(self.times), *(self.nearest(budget * 2**i) for i in doublings)})


def read_entrants(locations: Sequence[str | Path], warn: Warn) -> list[Entrant]:
    runs: dict[str, RunFolder] = {}
    for location in locations:
        run = RunFolder.existing(location)
        place = run.location if is_remote(location) else str(Path(run.location).resolve())
        if runs.setdefault(place, run) is not run:
            raise UsageError(f"{location} is named twice, and would count as two seeds")
    entrants = [_entrant(run, warn) for run in runs.values()]
    # A GPU costs more than the cores beside it, but only runs that hold one have a GPU time.
    if all(each.always_on_gpu for each in entrants):
        return [replace(each, equal="GPU") for each in entrants]
    return entrants


def _entrant(run: RunFolder, warn: Warn) -> Entrant:
    config, origin, spent = run.config(), read_origin(run.storage), ComputeTime(run)
    if not (seconds := _trained_checkpoints(run, warn)):
        raise UsageError(f"{run.location} has no trained checkpoint yet")
    values, settings = config.model_dump(mode="json"), {}
    for key in KEYS:
        section, _, name = key.rpartition(".")
        if not key.startswith(INCIDENTAL):
            settings[key] = (values[section] if section else values)[name]
    settings |= {"--from": origin.weights, "--replay": list(origin.replay) or None}
    settings["GPUs"] = spent.most_gpus  # one config trains differently when it finds a GPU
    length = seconds[max(seconds)]
    return Entrant(
        run,
        config,
        settings,
        changes(run, warn),
        cpu_seconds={number: spent.cpu_seconds(each) for number, each in seconds.items()},
        gpu_seconds={number: spent.gpu_seconds(each) for number, each in seconds.items()},
        cores=spent.cpu_seconds(length) / length,
        gpus=spent.gpu_seconds(length) / length,
        always_on_gpu=spent.fewest_gpus > 0,
        is_logged=spent.is_logged,
    )


def _trained_checkpoints(run: RunFolder, warn: Warn) -> dict[int, float]:
    """Seconds of training for the newest and its ancestors, so not for a rolled-back branch."""
    seconds: dict[int, float] = {}
    line: set[int] | None = None
    for number in reversed(run.checkpoints.numbers()):
        if line is not None and number not in line:
            continue
        try:
            checkpoint = run.checkpoints.manifest(number)
            run.checkpoints.read(number, MODEL_FILE)
        except DamagedError as error:
            warn(f"skipping damaged checkpoint {number}: {error}")
            continue
        line = set(checkpoint.ancestors()) if line is None else line
        if checkpoint.counters.step and checkpoint.counters.seconds > 0:
            seconds[number] = checkpoint.counters.seconds
    return dict(sorted(seconds.items()))
