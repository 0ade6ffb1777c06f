"""The coordinator: routes games and weights between the roles, and paces them."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from threading import Event as Flag

from sparring.actors.actor import ActorReport
from sparring.clock import awake
from sparring.cluster.crew import Crew
from sparring.cluster.evaluating import Evaluating, League
from sparring.cluster.learning import Learning
from sparring.cluster.meter import Meter
from sparring.cluster.placement import Plan
from sparring.cluster.restoring import Restoring
from sparring.cluster.saving import Saving
from sparring.cluster.scaling import Scaling
from sparring.cluster.selfplay import SelfPlay
from sparring.cluster.storing import RestorePoint, Storing
from sparring.cluster.watch import Watch
from sparring.config.schema import Config, LimitConfig
from sparring.errors import SparringError, TrainingError
from sparring.players.spelling import pinned_in
from sparring.replay.batch import GameBatch
from sparring.run.checkpoints import Checkpoint
from sparring.run.events import Notice, Observer, Saved, Started
from sparring.run.folder import RunFolder
from sparring.standing import why_no_step

ACTOR_PATIENCE_SECONDS = 10.0  # for a last batch of games, from an actor that may be hung
PROGRESS_SECONDS = 1.0
LAST_EVALUATION_SECONDS = 300.0
BEST_KEPT = 3  # the runners-up too, since the best can change as the ladder gains games


class Coordinator:
    def __init__(
        self,
        run: RunFolder,
        config: Config,
        limit: LimitConfig,
        plan: Plan,
        league: League,
        emit: Observer,
        stop: Flag,
    ) -> None:
        self._run, self._config, self._plan, self._emit, self._stop = run, config, plan, emit, stop
        self._said: set[str] = set()
        self._opponents = pinned_in(run, league)
        self._meter = Meter(config, limit)
        self._watch = Watch(run, config, emit)
        self._crew = crew = Crew(config.faults, emit, run.storage.check_lock)
        self._evaluating = Evaluating(crew, run, config, league, self._warn, self._watch)
        self._learning = Learning(crew, config, plan, self._meter.trained)
        self._storing = Storing(crew, run.storage, config, self._warn)
        self._saving = Saving(config.checkpoints, self._learning, self._storing, self._saved)
        self._restoring = Restoring(self._learning, self._storing, self._saving, self._restored)
        self._self_play = SelfPlay(crew, config, plan.actor_gpus, self._played)
        self._scaling = Scaling(config.actors, plan, self._self_play)
        self._first: RestorePoint | None = None

    def run(self, flush_metrics: Callable[[], None]) -> None:
        """Trains until the limit or the stop flag, and saves. After a fault, saves what it can."""
        try:
            if not self._start():
                return
            try:
                self._train()
            except Exception:
                self._save_all()
                raise
            for fault in self._save_all():
                raise fault
            if not self._meter.steps_taken:
                self._warn(why_no_step(self._config, self._storing.totals.positions))
            flush_metrics()
            self._evaluate_last()
        finally:
            self._crew.stop()
            with suppress(OSError, SparringError):  # a full disk or a lost lock, already met
                self._run.storage.check_lock()
                flush_metrics()  # the page is drawn from them
                self._evaluating.finish()

    def _train(self) -> None:
        meter, learning, saving = self._meter, self._learning, self._saving
        reported = 0.0
        while not (self._stop.is_set() or meter.out_of_time):
            self._restoring.dispatch()
            if learning.restored and not learning.busy:
                done = meter.games_wanted <= 0 and not learning.pacer.steps_owed
                if done and not saving.unsaved:
                    break
                if done or saving.is_due(meter.run_seconds):
                    saving.save(meter.counters(learning))
            learning.dispatch()
            may_play = learning.pacer.actors_may_play and self._storing.keeping_up
            if may_play and learning.broadcast:
                exploration = self._watch.exploration
                self._self_play.dispatch(learning.broadcast, meter.games_wanted, exploration)
            self._scaling.dispatch(saturated=not may_play)
            self._storing.dispatch()
            self._evaluating.dispatch(self._config.evaluator.cpu_share * self._scaling.cpu_seconds)
            self._crew.settle()
            if meter.seconds - reported >= PROGRESS_SECONDS:
                reported = meter.seconds
                self._report()

    def _start(self) -> bool:
        """Waits for the first weights. False if the run was stopped first."""
        learning = self._learning
        while not (learning.broadcast and learning.restored):
            if self._stop.is_set():
                return False
            self._restoring.dispatch()
            learning.dispatch()
            self._crew.settle()
        assert self._first and learning.hardware and learning.node
        checkpoint = self._first.checkpoint
        self._meter.start(
            self._first.totals.games, checkpoint.counters.seconds if checkpoint else 0
        )
        self._scaling.start()
        started = Started(
            run=self._run.location,
            actors=self._plan.actors,
            checkpoint=checkpoint.number if checkpoint else None,
            learner_node=learning.node,
            **vars(learning.hardware),
        )
        self._emit(started)
        if self._plan.learner_gpus and started.device != "cuda":
            unseen = f"Ray has a GPU on {learning.node}, but torch there cannot use it"
            self._warn(learning.gpu_problem or unseen)
        return True

    def _played(self, report: ActorReport, batch: GameBatch) -> None:
        self._meter.played(report, self._learning.version)
        if report.games:
            self._learning.receive(batch, report.positions)
            self._storing.add(batch)

    def _restored(self, point: RestorePoint) -> None:
        if self._first is None:
            self._first = replace(point, files=None)
            self._evaluating.newest = point.checkpoint
        else:
            origin = f"checkpoint {point.checkpoint.number}" if point.checkpoint else "the start"
            self._emit(Notice(f"the learner goes on from {origin}, step {self._learning.step:,}"))

    def _saved(self, checkpoint: Checkpoint) -> None:
        self._evaluating.newest = checkpoint
        ranked, recent = self._watch.verdict.preference, self._evaluating.recently_taken()
        if ranked or not recent:  # or else there is a best, and it is not known
            self._saving.thin({*ranked[:BEST_KEPT], *recent, *self._opponents})
        self._emit(Saved(checkpoint.number, checkpoint.counters.step, checkpoint.counters.games))

    def _save_all(self) -> list[Exception]:
        """Commits every finished game and saves the learner, as far as those two still work."""
        crew, learning, storing = self._crew, self._learning, self._storing
        crew.head.check()
        faults = crew.drain(lambda: self._self_play.playing, ACTOR_PATIENCE_SECONDS)
        self._self_play.stop()
        storing.commit()

        def saving() -> bool:
            return storing.busy or (learning.restored and learning.busy)

        faults += crew.drain(saving)
        if self._saving.unsaved and not (learning.stopped or storing.stopped):
            self._saving.save(self._meter.counters(learning))
            faults += crew.drain(saving)
        if not (learning.restored or learning.stopped):
            if last := self._saving.last:
                self._warn(f"the learner was down at the end: checkpoint {last.number} stands")
            else:
                faults.append(TrainingError("the learner failed before its first checkpoint"))
        with suppress(OSError):  # a full disk has been met already, or will be again
            self._report()
        return faults

    def _evaluate_last(self) -> None:
        self._learning.stop()
        evaluating, deadline = self._evaluating, awake() + LAST_EVALUATION_SECONDS
        evaluating.live = False
        while not (evaluating.finished or self._stop.is_set() or awake() > deadline):
            evaluating.dispatch()
            self._crew.settle()

    def _report(self) -> None:
        share = self._evaluating.cpu_seconds / max(self._scaling.cpu_seconds, 1.0)
        self._emit(self._meter.progress(self._learning, self._storing, self._self_play, share))

    def _warn(self, message: str) -> None:
        if message not in self._said:
            self._said.add(message)
            self._emit(Notice(message))
