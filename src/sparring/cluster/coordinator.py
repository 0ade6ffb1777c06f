"""The coordinator: routes games and weights between the roles, and paces them."""

import time
from dataclasses import replace
from threading import Event as Flag

from sparring.actors.actor import ActorReport
from sparring.cluster.evaluating import Evaluating, League
from sparring.cluster.learning import Learning
from sparring.cluster.meter import Meter
from sparring.cluster.pacing import Pacer
from sparring.cluster.placement import Plan
from sparring.cluster.role import TICK_SECONDS, Ref, drain, finish, settle
from sparring.cluster.selfplay import SelfPlay
from sparring.cluster.storing import Storing
from sparring.cluster.watch import Watch
from sparring.config.schema import Config, LimitConfig
from sparring.errors import SparringError
from sparring.replay.segments import Segments
from sparring.run.checkpoints import Counters, Lineage
from sparring.run.events import Notice, Observer, Saved, Started
from sparring.run.folder import RunFolder

ACTOR_PATIENCE_SECONDS = 10.0  # for a last batch of games, from an actor that may be hung
PROGRESS_SECONDS = 1.0
LAST_EVALUATION_SECONDS = 60.0


class Coordinator:
    def __init__(
        self, run: RunFolder, config: Config, plan: Plan, league: League, emit: Observer, stop: Flag
    ) -> None:
        self._run, self._config, self._emit, self._stop = run, config, emit, stop
        self._cpus = plan.cpus
        self._watch = Watch(run, config, emit)
        self._said: set[str] = set()
        self._falling_back: set[int] = set()
        self._learning = Learning(config, plan, lambda report: self._meter.trained(report))
        self._storing = Storing(run.disk.root, config, self._warn)
        self._self_play = SelfPlay(config, plan.actors, self._played)
        self._evaluating = Evaluating(run, config, league, self._warn, self._watch)
        self._roles = [
            self._learning,
            self._storing,
            *self._evaluating.roles,
            *self._self_play.roles,
        ]

    def run(self, limit: LimitConfig) -> None:
        """Trains until the limit or the stop flag, and saves. After a fault, saves what it can."""
        try:
            self._restore(limit)
            try:
                self._train()
            except Exception:
                self._save_all()
                raise
            for fault in self._save_all():
                raise fault
            self._evaluate_last()
        finally:
            for role in self._roles:
                role.stop()

    def _train(self) -> None:
        meter, pacer, learning = self._meter, self._pacer, self._learning
        reported = 0.0
        while not (self._stop.is_set() or meter.out_of_time):
            if meter.games_wanted <= 0 and not pacer.steps_owed:
                break
            if not learning.busy and self._checkpoint_is_due():
                self._checkpoint()
            learning.dispatch(pacer)
            if pacer.actors_may_play and self._storing.keeping_up:
                self._self_play.dispatch(
                    learning.version,
                    learning.weights,
                    meter.games_wanted,
                    self._watch.exploration,
                )
            self._storing.dispatch()
            self._evaluating.dispatch(self._config.evaluator.cpu_share * self._cpus * meter.seconds)
            settle(self._roles, TICK_SECONDS)
            if meter.seconds - reported >= PROGRESS_SECONDS:
                reported = meter.seconds
                self._report()

    def _played(self, slot: int, report: ActorReport, batch: Ref) -> None:
        self._meter.played(slot, report, self._learning.version)
        if report.games:
            self._pacer.played(report.positions)
            self._learning.inbox.append(batch)
            self._storing.add(batch, report.positions)
        if report.fallback is None:
            self._falling_back.discard(slot)
        elif slot not in self._falling_back:
            self._falling_back.add(slot)
            self._emit(Notice(f"actor {slot} is playing with float weights: {report.fallback}"))

    def _restore(self, limit: LimitConfig) -> None:
        """Brings back the newest whole checkpoint and the window, and makes the first weights."""
        learning = self._learning
        checkpoint, files = next(self._run.checkpoints.intact(self._warn), (None, None))
        saved = checkpoint.counters if checkpoint else Counters(version=-1)
        self._lineage = (
            replace(checkpoint.lineage, parent=checkpoint.number) if checkpoint else Lineage()
        )
        self._next_number = self._run.checkpoints.next_number()
        self._evaluating.newest = self._lineage.parent
        totals = Segments(self._run.disk.root).totals(self._warn)
        # Actors may have used versions later than the checkpoint's, and none is issued twice.
        learning.start(files, saved.step, max(saved.version, totals.version))
        held = self._refill_window()
        learning.call("set_positions_before", totals.positions - held, then=lambda _: None)
        self._pacer = Pacer(self._config, totals.positions, saved.positions_used, held)
        finish(learning, self._storing)
        learning.dispatch(self._pacer)
        finish(learning)

        self._games_before, self._seconds_before = totals.games, saved.seconds
        self._saved = saved if checkpoint else None
        self._meter = Meter(self._config, limit)
        assert learning.hardware is not None
        self._emit(
            Started(
                run=str(self._run.path),
                actors=len(self._self_play.roles),
                checkpoint=checkpoint.number if checkpoint else None,
                **vars(learning.hardware),
            )
        )

    def _refill_window(self) -> int:
        """A segment at a time, so that the object store never holds the whole window."""
        held = 0

        def add(positions: int | str, batch: Ref) -> None:
            nonlocal held
            if isinstance(positions, str):
                self._warn(positions)
            else:
                held += positions
                self._learning.call("add", batch, then=lambda _: None)

        wanted = self._config.replay.window_positions
        for segment in Segments(self._run.disk.root).covering(
            wanted, self._warn, self._lineage.abandoned
        ):
            self._storing.call_for_ref("read", segment, then=add)
            finish(self._storing, self._learning)
        return held

    def _counters(self) -> Counters:
        return Counters(
            step=self._learning.step,
            version=self._learning.version,
            games=self._games_before + self._meter.games,
            positions=self._pacer.positions,
            positions_used=self._pacer.positions_used,
            seconds=self._seconds_before + self._meter.seconds,
        )

    def _checkpoint_is_due(self) -> bool:
        config, now, last = self._config.checkpoints, self._counters(), self._saved or Counters()
        interval = max(config.seconds, min(config.growth * now.seconds, config.max_seconds))
        return now.step > last.step and now.seconds - last.seconds >= interval

    def _checkpoint(self) -> None:
        """The learner must be idle, so that the counters describe its state."""
        counters = self._saved = self._counters()
        number, lineage = self._next_number, self._lineage
        self._next_number, self._lineage = number + 1, replace(lineage, parent=number)

        def written() -> None:
            self._evaluating.newest = number
            self._emit(Saved(number, counters.step, counters.games))

        def taken(_: int, files: Ref) -> None:
            self._storing.save(number, counters, files, lineage, written)

        self._learning.call_for_ref("checkpoint", then=taken)

    def _save_all(self) -> list[SparringError]:
        """Commits every finished game and saves the learner, as far as those two still work."""
        learning, storing, actors = self._learning, self._storing, self._self_play.roles
        faults = drain(actors, ACTOR_PATIENCE_SECONDS)
        for actor in actors:
            actor.stop()
        faults += drain([storing])
        if not storing.failed:
            storing.commit()
        faults += drain([learning, storing])
        unsaved = self._saved is None or learning.step > self._saved.step
        if unsaved and not (learning.failed or storing.failed):
            self._checkpoint()
            faults += drain([learning, storing])
        self._report()
        return faults

    def _evaluate_last(self) -> None:
        self._learning.stop()
        evaluating, deadline = self._evaluating, time.monotonic() + LAST_EVALUATION_SECONDS
        while not evaluating.finished:
            if self._stop.is_set():
                return
            if time.monotonic() > deadline:
                self._warn("the last checkpoint's evaluation is left for the next resume")
                return
            evaluating.dispatch()
            settle(evaluating.roles, TICK_SECONDS)
        if not self._stop.is_set():
            evaluating.review(live=False)
            finish(*evaluating.roles)

    def _report(self) -> None:
        share = self._evaluating.cpu_seconds / (self._cpus * self._meter.seconds)
        self._emit(self._meter.progress(self._counters(), self._pacer.steps_owed, share))

    def _warn(self, message: str) -> None:
        if message not in self._said:
            self._said.add(message)
            self._emit(Notice(message))
