"""Counts a launch's games and steps, and knows when its limit is reached."""

import math

from sparring.clock import awake
from sparring.learner.reports import LearnerReport
from sparring.run.checkpoints import Counters
from sparring.run.events import Progress
from sparring.run.launching import Launch

PROGRESS_SECONDS = 1.0


class Meter:
    def __init__(self, launch: Launch) -> None:
        self._limit, self._batch_size = launch.limit, launch.config.learner.batch_size
        self._started, self._reported_at = awake(), 0.0
        self._report = LearnerReport(0, {})
        self.games = self.positions = self.steps = 0  # in this launch

    @property
    def seconds(self) -> float:
        return awake() - self._started

    @property
    def games_wanted(self) -> float:
        return (self._limit.games or math.inf) - self.games

    @property
    def out_of_time(self) -> bool:
        return self.seconds >= 60 * (self._limit.minutes or math.inf)

    @property
    def report_is_due(self) -> bool:
        return self.seconds - self._reported_at >= PROGRESS_SECONDS

    def received(self, games: int, positions: int) -> None:
        self.games += games
        self.positions += positions

    def trained(self, report: LearnerReport) -> None:
        self._report = report
        self.steps += report.steps
        self.games += report.games

    def progress(self, counters: Counters, owed: int, committed: int, disk_bytes: int) -> Progress:
        """With so many steps `owed` and games `committed`. Its rates are over the whole launch."""
        now = self._reported_at = max(self.seconds, 1e-9)
        limit, samples = self._limit, self.steps * self._batch_size
        shares = [now / 60 / limit.minutes] if limit.minutes else []
        shares += [self.games / limit.games] if limit.games else []
        done = min(1.0, max(shares)) if shares else None
        return Progress(
            seconds=counters.seconds,
            games=counters.games,
            positions=counters.positions,
            step=counters.step,
            weights_version=counters.version,
            games_per_second=self.games / now,
            steps_per_second=self.steps / now,
            samples_per_second=samples / now,
            losses=self._report.losses,
            held_out_losses=self._report.held_out_losses,
            sample_reuse=samples / self.positions if self.positions else None,
            learner_lag_steps=owed,
            window_positions=self._report.window,
            done=done,
            seconds_left=now * (1 - done) / done if done else None,
            committed_games=committed,
            replay_bytes=disk_bytes,
            steps_taken=self.steps,
            batch_size=self._report.batch_size,
            window_room=self._report.window_room,
        )
