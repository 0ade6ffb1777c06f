"""Gives the learner stored games as if they had just been played."""

import math
import uuid
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import torch

from sparring.cluster.meter import Meter
from sparring.config.schema import LimitConfig
from sparring.gpu.device import read_gpu
from sparring.learner.base import BaseLearner
from sparring.replay.batch import GameBatch, concatenate
from sparring.replay.held_out import mean_losses
from sparring.replay.sources import StoredGames
from sparring.replay.store import ReplayStore
from sparring.run.checkpoints import Counters, Lineage
from sparring.run.events import Observer, Progress, Saved, Started, warning_once
from sparring.run.launching import Launch

CALL_SECONDS = 0.5  # between looks at the clock and the stop flag
SEGMENT_BYTES = 2**25
LAST_HELD_OUT_BATCHES = 32
HERE = "127.0.0.1"


class OfflineLoop:
    """The window and `pacing.reuse` work as in self-play, so a result carries over to it.

    The games go into the run's own replay too. The run then needs nothing from its source.
    """

    def __init__(self, launch: Launch, learner: BaseLearner[Any], emit: Observer) -> None:
        run, config = launch.run, launch.config
        self._run, self._config, self._limit, self._stop = run, config, launch.limit, launch.stop
        self._learner, self._emit, self._warn = learner, emit, warning_once(emit)
        self._store = ReplayStore(run.storage, config, self._warn)
        self._uncommitted: list[GameBatch] = []
        self._uncommitted_bytes = 0
        self._number, self._saved = 0, Counters()  # the newest checkpoint's
        for inherited, files in run.checkpoints.intact(self._warn):
            learner.restore(files)
            self._number = inherited.number
        self._meter = Meter(launch)

    def run(self, stored: StoredGames) -> None:
        """Trains until the limit or the stop flag, and saves."""
        meter = self._meter
        started = Started(
            run=self._run.location,
            actors=0,
            checkpoint=None,
            learner_node=HERE,
            learner_threads=torch.get_num_threads(),
            **vars(self._learner.hardware()),
        )
        self._emit(started)
        batches, more = self._batches(stored), True
        while not (self._stop.is_set() or meter.out_of_time):
            gathering = more and meter.positions < self._config.replay.min_positions
            # Too few games for a whole step still get one.
            owed = self._steps_owed if more or meter.steps else max(1, self._steps_owed)
            if owed and not gathering:
                meter.trained(report := self._learner.train(owed, CALL_SECONDS))
                for notice in report.notices:
                    self._warn(notice)
            elif not more:
                break
            elif (batch := next(batches, None)) is None:
                more = False
            else:
                self._add(batch)
            if self._checkpoint_is_due():
                self._save()
            if meter.report_is_due:
                self._emit(self._progress())
        if meter.steps > self._saved.step or not self._number:
            self._save()
        self._commit()
        self._emit(self._last_progress())

    @property
    def _steps_owed(self) -> int:
        earned = int(self._meter.positions / self._config.positions_per_step)
        return max(0, earned - self._meter.steps)

    def _counters(self) -> Counters:
        meter = self._meter
        used = meter.steps * self._config.positions_per_step
        return Counters(meter.steps, 0, meter.games, meter.positions, used, meter.seconds)

    def _batches(self, stored: StoredGames) -> Iterator[GameBatch]:
        """One pass, or with a limit as many as it takes."""
        while True:
            before = self._meter.games
            for batch in stored.read(self._warn):
                if batch.games >= (left := self._meter.games_wanted):
                    yield batch.select(np.arange(int(left)))
                    return
                yield batch
            if self._limit == LimitConfig() or self._meter.games == before:
                return
            count = self._meter.games - before
            self._warn(f"all {count:,} stored games are used, so training goes over them again")

    def _add(self, batch: GameBatch) -> None:
        self._learner.window.add(batch)
        self._meter.received(batch.games, batch.positions)
        if self._uncommitted and self._uncommitted[0].state.dtype != batch.state.dtype:
            self._commit()  # a segment has either packed states or observations
        self._uncommitted.append(batch)
        self._uncommitted_bytes += batch.nbytes
        if self._uncommitted_bytes >= SEGMENT_BYTES:
            self._commit()

    def _commit(self) -> None:
        if self._uncommitted:
            self._store.commit(concatenate(self._uncommitted), uuid.uuid4().hex)
            self._uncommitted, self._uncommitted_bytes = [], 0

    def _checkpoint_is_due(self) -> bool:
        interval = self._config.checkpoints.interval(seconds := self._meter.seconds)
        return self._meter.steps > self._saved.step and seconds - self._saved.seconds >= interval

    def _save(self) -> None:
        checkpoints, counters = self._run.checkpoints, self._counters()
        files = self._learner.checkpoint()
        self._run.storage.check_lock()
        self._commit()  # first, so a checkpoint has never learnt from a game that is not committed
        self._number, self._saved = self._number + 1, counters
        checkpoints.write(self._number, counters, files, Lineage())
        self._emit(Saved(self._number, counters.step, counters.games))
        if keep := self._config.checkpoints.keep:
            checkpoints.thin(keep, ())

    def _progress(self) -> Progress:
        gpu = read_gpu(torch.device(self._learner.hardware().device))
        gpus = (replace(gpu, node=HERE),) if gpu else ()
        stored = self._store.totals.games, self._store.disk_bytes
        return replace(self._meter.progress(self._counters(), self._steps_owed, *stored), gpus=gpus)

    def _last_progress(self) -> Progress:
        """Runs are judged by their last held-out losses, so these get a larger sample."""
        rng, progress = np.random.default_rng(0), self._progress()
        count = LAST_HELD_OUT_BATCHES if progress.losses else 0
        losses = mean_losses([self._learner.measure_held_out(rng) for _ in range(count)])
        if progress.losses and not losses and self._config.replay.held_out:
            self._warn("no game in the window is held out; raise replay.held_out for so few games")
        finite = all(map(math.isfinite, losses.values()))
        return replace(progress, held_out_losses=losses) if finite else progress
