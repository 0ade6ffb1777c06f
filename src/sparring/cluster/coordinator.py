"""The coordinator: routes games and weights between the roles, and paces them."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

from sparring.actors.base import ActorReport
from sparring.clock import awake
from sparring.cluster.checkpointer import Checkpointer
from sparring.cluster.depth import Depth
from sparring.cluster.pacing import why_no_step
from sparring.cluster.placement import Plan
from sparring.cluster.roles.actor import Actors
from sparring.cluster.roles.background import Background
from sparring.cluster.roles.evaluator import Evaluators
from sparring.cluster.roles.learner import LearnerRole
from sparring.cluster.roles.packed import Packed
from sparring.cluster.roles.server import Servers
from sparring.cluster.roles.store import RestorePoint, StoreRole
from sparring.cluster.roles.supervisor import Supervisor
from sparring.cluster.scale import Scaler
from sparring.cluster.self_play_meter import SelfPlayMeter
from sparring.cluster.watch import Watch
from sparring.errors import SparringError, TrainingError
from sparring.games import get_game
from sparring.learner.reports import LearnerReport
from sparring.play.players.spec import pinned_in
from sparring.run.checkpoints import Checkpoint, Counters
from sparring.run.events import Notice, Observer, Saved, Started
from sparring.run.launching import Launch
from sparring.run.sizing import Sizing, write_sizing

ACTOR_PATIENCE_SECONDS = 10.0  # for a last batch of games, from an actor that may be hung
FINISHING_SECONDS = 15.0  # for the games in flight, which as a rule takes a fifth of that
LAST_EVALUATION_SECONDS = 300.0
DEEPER = "the actors outplay the learner, so they search deeper; search.deepen=false has them wait"
BEST_KEPT = 3  # the runners-up too, since the best can change as the ladder gains games


class Coordinator:
    def __init__(self, launch: Launch, plan: Plan, sizing: Sizing, emit: Observer) -> None:
        run, config = launch.run, launch.config
        self._run, self._config, self._plan, self._emit = run, config, plan, emit
        self._sizing, self._stop = sizing, launch.stop
        self._opponents = pinned_in(run, launch.league)
        self._supervisor = supervisor = Supervisor(
            config.faults, emit, run.storage.check_lock, get_game(config.game), config.network
        )
        self._warn = supervisor.warn
        self._files = files = Background(supervisor)  # reads and writes the run's folder
        self._watch = Watch(launch, emit, files)
        self._evaluators = Evaluators(supervisor, files, launch, self._watch)
        self._learner = LearnerRole(
            supervisor, config, plan, self._trained, sizing.speeds.steps_per_second
        )
        self._meter = SelfPlayMeter(launch, self._learner)
        self._servers = Servers(supervisor, config, plan, self._learner)
        self._store = StoreRole(supervisor, run.storage, config)
        self._checkpointer = Checkpointer(
            config.checkpoints, self._learner, self._store, self._saved, self._restored
        )
        self._actors = Actors(supervisor, config, self._servers, self._played, sizing)
        self._depth = Depth(config, self._learner, self._actors)
        self._scaler = Scaler(
            config.actors, plan, self._actors, self._servers, self._depth, Background(supervisor)
        )
        self._first: RestorePoint | None = None
        self.cause: str | None = None  # the limit on strength, if that is what ended training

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
            for fault in self._save_all(finishing=self._depth.simulates):
                raise fault
            if not self._meter.steps:
                self._warn(why_no_step(self._config, self._store.totals.positions))
            flush_metrics()
            self._evaluate_last()
        finally:
            self._supervisor.stop()
            self._scaler.stop()
            with suppress(OSError, SparringError):
                self._files.flush()
            with suppress(OSError, SparringError):  # a full disk or a lost lock, already met
                self._run.storage.check_lock()
                flush_metrics()  # the page is drawn from them
                self._evaluators.finish()
                self._files.flush()

    def _train(self) -> None:
        meter, learner, checkpointer = self._meter, self._learner, self._checkpointer
        while not (self._stop.is_set() or meter.out_of_time or self._watch.reached):
            checkpointer.restore()
            learner.pacer.games_wanted = meter.games_wanted
            if learner.restored and not learner.busy:
                done = meter.games_wanted <= 0 and not learner.pacer.steps_owed
                if done and not checkpointer.unsaved:
                    break
                if done or checkpointer.is_due(meter.run_seconds):
                    checkpointer.save(meter.counters())
            self._servers.dispatch()
            self._dispatch_actors()
            learner.dispatch()
            self._store.dispatch()
            self._evaluators.dispatch(self._config.evaluator.cpu_share * self._scaler.cpu_seconds)
            self._supervisor.settle()
            if meter.report_is_due:
                self._report()
        self.cause = self._watch.reached

    def _dispatch_actors(self) -> None:
        learner, store, depth = self._learner, self._store, self._depth
        depth.dispatch()
        if depth.simulations > depth.base and not learner.pacer.is_young(learner.step):
            self._warn(DEEPER)
        if learner.pacer.actors_may_play and store.keeping_up:
            wanted, exploration = self._meter.games_wanted, self._watch.exploration
            if depth.speeds is None:  # shallow games from a large cluster would swamp the learner
                wanted = min(wanted, max(1, learner.pacer.room // self._actors.game_length))
            self._actors.dispatch(wanted, exploration, depth.simulations)
        outplayed = not learner.pacer.actors_may_play and depth.simulations == depth.most
        self._scaler.dispatch(saturated=outplayed or not store.keeping_up)

    def _start(self) -> bool:
        """Waits for the first weights. False if the run was stopped first."""
        learner = self._learner
        while not (learner.broadcasts.at and learner.restored):
            if self._stop.is_set():
                return False
            self._checkpointer.restore()
            learner.dispatch()
            self._supervisor.settle()
        assert self._first and learner.hardware and learner.node
        checkpoint, simulates = self._first.checkpoint, self._depth.simulates
        saved = checkpoint.counters if checkpoint else Counters()
        games = self._first.totals.games if self._plan.has_actors else saved.games
        self._meter.start(games, saved.seconds)
        self._scaler.start()
        started = Started(
            run=self._run.location,
            actors=self._plan.actors,
            checkpoint=checkpoint.number if checkpoint else None,
            learner_node=learner.node,
            cpus=self._plan.cpus,
            learner_threads=self._plan.learner_threads,
            simulations=self._depth.base if simulates else None,
            games_in_flight=self._config.actors.max_games_in_flight if simulates else None,
            inference="server" if self._plan.served else "local",
            is_own_actor=not self._plan.has_actors,
            **vars(learner.hardware),
        )
        self._emit(started)
        return True

    def _trained(self, report: LearnerReport) -> None:
        self._meter.trained(report)
        for notice in report.notices:
            self._emit(Notice(notice))

    def _played(self, report: ActorReport, batch: Packed) -> None:
        self._meter.played(report)
        if report.games:
            self._learner.receive(batch, report.positions)
            self._store.add(batch)

    def _restored(self, point: RestorePoint) -> None:
        if self._plan.learner_gpus and not self._learner.holds_gpu:
            self._warn(f"Ray has a GPU on {self._learner.node}, but torch there cannot use it")
        if self._first is None:
            self._first = replace(point, files=None)
            self._evaluators.newest = point.checkpoint
        else:
            origin = f"checkpoint {point.checkpoint.number}" if point.checkpoint else "the start"
            self._emit(Notice(f"the learner goes on from {origin}, step {self._learner.step:,}"))

    def _saved(self, checkpoint: Checkpoint) -> None:
        self._evaluators.newest = checkpoint
        ranked, recent = self._watch.verdict.preference, self._evaluators.recently_taken()
        if ranked or not recent:  # or else there is a best, and it is not known
            self._checkpointer.thin({*ranked[:BEST_KEPT], *recent, *self._opponents})
        if speeds := self._depth.speeds:  # with which a resume starts in balance
            sizing = replace(self._sizing, speeds=speeds)
            self._files.call(partial(write_sizing, self._run.storage, sizing))
        self._emit(Saved(checkpoint.number, checkpoint.counters.step, checkpoint.counters.games))

    def _save_all(self, *, finishing: bool = False) -> list[Exception]:
        """Commits every finished game and saves the learner, as far as those two still work."""
        supervisor, learner, store = self._supervisor, self._learner, self._store
        actors = self._actors
        supervisor.head.check()
        self._scaler.stop()  # or a late survey would start actors
        patience = ACTOR_PATIENCE_SECONDS + get_game(self._config.game).longest_call  # to report it
        faults = supervisor.drain(lambda: actors.playing > 0, patience)
        if finishing and not (faults or actors.playing):
            store.commit()  # in case the process is killed meanwhile
            actors.finish_games(
                self._meter.games_wanted, self._watch.exploration, FINISHING_SECONDS
            )
            faults += supervisor.drain(lambda: actors.playing > 0, FINISHING_SECONDS + patience)
        actors.stop()
        self._servers.stop()
        store.commit()

        def saving() -> bool:
            return store.busy or (learner.restored and learner.busy)

        faults += supervisor.drain(saving)
        if self._checkpointer.unsaved and not (learner.stopped or store.stopped):
            self._checkpointer.save(self._meter.counters())
            faults += supervisor.drain(saving)
        if not (learner.restored or learner.stopped):
            if last := self._checkpointer.last:
                self._warn(f"the learner was down at the end: checkpoint {last.number} stands")
            else:
                faults.append(TrainingError("the learner failed before its first checkpoint"))
        with suppress(OSError):  # a full disk has been met already, or will be again
            self._report()
        return faults

    def _evaluate_last(self) -> None:
        self._learner.stop()
        evaluators, deadline = self._evaluators, awake() + LAST_EVALUATION_SECONDS
        evaluators.live = False
        while not (evaluators.finished or self._stop.is_set() or awake() > deadline):
            evaluators.dispatch()
            self._supervisor.settle()

    def _report(self) -> None:
        share = self._evaluators.cpu_seconds / max(self._scaler.cpu_seconds, 1.0)
        progress = self._meter.recent_progress(self._store, self._actors, self._depth)
        self._emit(replace(progress, evaluator_share=share, gpus=self._servers.gpus))
