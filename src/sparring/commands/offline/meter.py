"""Counts the games read and the steps taken, and turns them into Progress events."""

import math

from sparring.clock import awake
from sparring.config.schema import Config, LimitConfig
from sparring.learner.reports import LearnerReport
from sparring.replay.batch import GameBatch
from sparring.replay.store import ReplayStore
from sparring.run.checkpoints import Counters
from sparring.run.events import Progress

PROGRESS_SECONDS = 1.0


class OfflineMeter:
    def __init__(self, config: Config, limit: LimitConfig) -> None:
        self._limit, self._batch_size = limit, config.learner.batch_size
        self._positions_per_step = config.learner.batch_size / config.pacing.reuse
        self._started, self._reported = awake(), 0.0
        self._report = LearnerReport(0, {})
        self.games = self.positions = self.step = 0

    @property
    def seconds(self) -> float:
        return awake() - self._started

    @property
    def out_of_time(self) -> bool:
        return self.seconds >= 60 * (self._limit.minutes or math.inf)

    @property
    def report_is_due(self) -> bool:
        return self.seconds - self._reported >= PROGRESS_SECONDS

    @property
    def steps_owed(self) -> int:
        return max(0, int(self.positions / self._positions_per_step) - self.step)

    def read(self, batch: GameBatch) -> None:
        self.games += batch.games
        self.positions += batch.positions

    def trained(self, report: LearnerReport) -> None:
        self._report = report
        self.step += report.steps

    def counters(self) -> Counters:
        return Counters(
            step=self.step,
            games=self.games,
            positions=self.positions,
            positions_used=self.step * self._positions_per_step,
            seconds=self.seconds,
        )

    def progress(self, store: ReplayStore) -> Progress:
        """Its rates are over the whole run, since nothing here waits or changes pace."""
        now = self._reported = self.seconds
        limit, samples = self._limit, self.step * self._batch_size
        shares = [now / 60 / limit.minutes] if limit.minutes else []
        shares += [self.games / limit.games] if limit.games else []
        done = min(1.0, max(shares)) if shares else None
        return Progress(
            seconds=now,
            games=self.games,
            positions=self.positions,
            step=self.step,
            weights_version=0,
            games_per_second=self.games / now,
            evals_per_second=0.0,
            steps_per_second=self.step / now,
            losses=self._report.losses,
            held_out_losses=self._report.held_out_losses,
            sample_reuse=samples / self.positions if self.positions else None,
            staleness_versions=None,
            learner_lag_steps=self.steps_owed,
            window_positions=self._report.window,
            games_in_flight=0,
            int8_error=None,
            evaluator_share=0.0,
            done=done,
            seconds_left=now * (1 - done) / done if done else None,
            committed_games=store.totals.games,
            replay_bytes=store.disk_bytes,
            steps_taken=self.step,
            learner_wait_seconds=0.0,
            weights_age_seconds=0.0,
            actors=0,
            node_games={},
            by_actor=(),
            samples_per_second=samples / now,
            batch_size=self._report.batch_size,
            window_room=self._report.window_room,
        )
