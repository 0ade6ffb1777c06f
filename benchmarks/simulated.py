"""A cluster on a simulated clock, under the real coordinator and its real roles.

Only what lies beyond Role and Supervisor is replaced: Ray, the clock, and the workers, which
compute how long their work would take.
"""

import heapq
import itertools
import queue
import random
import tempfile
from collections import Counter, deque
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import partial
from types import SimpleNamespace
from typing import Any
from unittest import mock

from ray.exceptions import RayError

from sparring.actors.base import ActorReport
from sparring.actors.sizing import GamesInFlight
from sparring.cluster.coordinator import Coordinator
from sparring.cluster.placement import Node, Plan
from sparring.cluster.roles.broadcasts import Published
from sparring.cluster.roles.role import CALL_SECONDS
from sparring.cluster.roles.store import Reply, RestorePoint
from sparring.config.schema import Config, LimitConfig
from sparring.games import get_game
from sparring.learner.reports import Hardware, LearnerReport
from sparring.replay.segments import Totals
from sparring.run.checkpoints import Checkpoint
from sparring.run.events import Event, Progress
from sparring.run.folder import RunFolder
from sparring.run.launching import Launch
from sparring.run.sizing import Sizing, read_sizing

TICK_SECONDS = 0.02  # answers are taken up this often
ROUND_TRIP_SECONDS = 0.002
START_SECONDS = (3.0, 15.0)  # for a process
LOAD_SECONDS = 0.03  # for an actor to take up new weights
UNEVEN = 0.2  # an actor is up to this much faster or slower than the mean
GAME_LENGTHS = (30, 60)  # searched moves
POSITION_BYTES = 70

Timed = tuple[float, Any]  # a worker's method returns the seconds that it takes, and its result


@dataclass(frozen=True)
class Speeds:
    simulations_per_second: float  # of one actor, whatever its batch
    step_seconds: float
    publish_seconds: float  # also for a checkpoint


@dataclass(frozen=True)
class Games:
    """Stands for a batch."""

    numbers: list[int]
    positions: int

    @property
    def nbytes(self) -> int:
        return POSITION_BYTES * self.positions


@dataclass
class Second:
    """What really happened up to one Progress event, by the workers' own count."""

    progress: Progress
    totals: Counter[str] = field(default_factory=Counter)


class Cluster:
    """Schedule changes with at(), then run()."""

    def __init__(self, config: Config, speeds: Speeds, cpus: int, seed: int = 0) -> None:
        self.config, self.speeds, self.cpus = config, speeds, cpus
        self.random = random.Random(seed)
        self.now = 0.0
        self.commit_seconds = 0.5
        self.sizing = Sizing()  # that a launch starts with, and then leaves
        self.processes: list[Process] = []
        self.pending: deque[Process] = deque()  # actors with no CPU
        self.totals: Counter[str] = Counter()
        self.history: list[Second] = []
        self.stored: Counter[int] = Counter()  # how often, by the game's number
        self.published_after: dict[int, int] = {}  # steps, by version
        self._events: list[tuple[float, int, Callable[[], None]]] = []
        self._order = itertools.count()
        self._answers: deque[Any] = deque()

    def at(self, seconds: float, action: Callable[[], None]) -> None:
        heapq.heappush(self._events, (seconds, next(self._order), action))

    def run(self, minutes: float, *, can_grow: bool = False) -> None:
        stand_ins = {
            "clock._clock": lambda: SimpleNamespace(read=lambda: self.now),
            "cluster.roles.supervisor.Head": _Head,
            "cluster.roles.supervisor.queue": SimpleNamespace(
                SimpleQueue=lambda: self, Empty=queue.Empty
            ),
            "cluster.roles.role._remote": lambda worker: Process(self, worker.__name__),
            "cluster.roles.role.ray": SimpleNamespace(kill=Process.end),
            "cluster.roles.broadcasts.ray": SimpleNamespace(put=lambda weights: weights),
            "cluster.roles.learner.beside_coordinator": dict,
            "cluster.roles.store.beside_coordinator": dict,
            "cluster.roles.background.threading": SimpleNamespace(
                Thread=lambda target, **_: SimpleNamespace(start=target)
            ),
            "cluster.roles.evaluator.Evaluators.finish": lambda _: None,
            "cluster.scale.live_nodes": lambda: [Node(self.cpus, 0, 0)],
        }
        with ExitStack() as stack:
            for name, stand_in in stand_ins.items():
                stack.enter_context(mock.patch(f"sparring.{name}", stand_in))
            run = RunFolder(stack.enter_context(tempfile.TemporaryDirectory()))
            plan, limit = Plan(self.cpus, 1, can_grow=can_grow), LimitConfig(minutes=minutes)
            launch = Launch(run, self.config, limit, {})
            Coordinator(launch, plan, self.sizing, self._note).run(lambda: None)
            self.sizing = read_sizing(run.storage, print)

    def resize(self, cpus: int) -> None:
        """Machines join, or go with their actors."""
        self.cpus = cpus
        for process in self.running("SelfPlayActor")[cpus:]:
            process.die()
        for _ in range(min(len(self.pending), cpus - self.totals["placed"])):
            self.pending.popleft().place()

    def running(self, kind: str) -> list["Process"]:
        return [each for each in self.processes if each.kind == kind and each.placed]

    # The supervisor's queue of answers. Waiting on it is what moves the clock.

    def put(self, answer: Any) -> None:
        self._answers.append(answer)

    def qsize(self) -> int:
        return len(self._answers)

    def get(self, timeout: float) -> Any:
        deadline = self.now + timeout
        while not self._answers:
            if self.now >= deadline:
                raise queue.Empty
            self.now += TICK_SECONDS
            self.totals["actor_seconds"] += TICK_SECONDS * self.totals["started"]
            self.totals["playing_seconds"] += TICK_SECONDS * self.totals["playing"]
            while self._events and self._events[0][0] <= self.now:
                heapq.heappop(self._events)[2]()
        return self._answers.popleft()

    def _note(self, event: Event) -> None:
        if isinstance(event, Progress):
            self.history.append(Second(event, self.totals.copy()))


class _Head:
    dead = None

    def probe(self) -> None: ...
    def check(self) -> None: ...


class Answer:
    """Stands for both an object reference and its future."""

    def __init__(self) -> None:
        self._outcome: list[Any] = []

    def future(self) -> "Answer":
        return self

    def add_done_callback(self, callback: Callable[["Answer"], None]) -> None:
        self._callback = callback

    def done(self) -> bool:
        return bool(self._outcome)

    def result(self) -> Any:
        if isinstance(self._outcome[0], RayError):
            raise self._outcome[0]
        return self._outcome[0]

    def give(self, outcome: Any) -> None:
        if not self._outcome:
            self._outcome.append(outcome)
            self._callback(self)


class Process:
    """Stands for a Ray actor's class and its handle."""

    def __init__(self, cluster: Cluster, kind: str) -> None:
        self._cluster, self.kind = cluster, kind
        self._worker = WORKERS[kind](cluster)
        self._is_actor = kind == "SelfPlayActor"
        self._counted: set[str] = set()  # those of the cluster's totals that count it now
        self._answer = Answer()
        self.placed = self._dead = False
        self.introduce = SimpleNamespace(remote=self._introduce)
        self.call = SimpleNamespace(remote=self._call)
        cluster.processes.append(self)

    def options(self, **_: Any) -> Any:
        return SimpleNamespace(remote=lambda: self)

    def place(self) -> None:
        cluster, self.placed = self._cluster, True
        self._count("placed", True)
        delay = cluster.random.uniform(*START_SECONDS)
        cluster.at(cluster.now + delay, partial(self._answer.give, ("a node", "its name")))

    def end(self) -> None:
        self.placed, self._dead = False, True
        for name in list(self._counted):
            self._count(name, False)
        if self in self._cluster.pending:
            self._cluster.pending.remove(self)

    def die(self) -> None:
        self.end()
        self._answer.give(RayError("worker process has died"))

    def _introduce(self, *_: Any) -> Answer:
        if self._is_actor and self._cluster.totals["placed"] >= self._cluster.cpus:
            self._cluster.pending.append(self)
        else:
            self.place()
        return self._answer

    def _call(self, method: str, *arguments: Any) -> Answer:
        cluster, answer = self._cluster, Answer()
        self._answer = answer
        if self._dead:
            cluster.at(cluster.now, self.die)
            return answer

        def done() -> None:
            self._count("playing", False)
            if not answer.done():
                answer.give(result() if callable(result) else result)

        self._count("started", True)
        self._count("playing", method == "play")
        seconds, result = getattr(self._worker, method)(*arguments)
        cluster.at(cluster.now + ROUND_TRIP_SECONDS + seconds, done)
        return answer

    def _count(self, name: str, counts: bool) -> None:
        if self._is_actor and counts != (name in self._counted):
            self._counted ^= {name}
            self._cluster.totals[name] += 1 if counts else -1


class SimulatedActor:
    """As the real one, it moves all its games in step and carries them from call to call."""

    def __init__(self, cluster: Cluster) -> None:
        self._cluster = cluster
        unevenness = cluster.random.uniform(1 - UNEVEN, 1 + UNEVEN)
        self._speed = unevenness * cluster.speeds.simulations_per_second
        # Running totals over the moves of a game that never ended. A real game takes differences.
        self._moves = self._versions = self._steps = 0.0
        self._games: list[tuple[float, int, float, float]] = []  # a heap, by the move that ends it

    def start(self, config: Config, _: int) -> Timed:
        self._length = get_game(config.game).typical_length
        self._in_flight = GamesInFlight(config.actors, 1)
        self._in_flight.observe(int(self._speed), 1)
        return 0, None

    def play(self, weights: Any, seconds: float, quota: int, _: Any, effort: Any) -> Timed:
        cluster, games = self._cluster, self._games
        self._version = weights.version if weights else self._version
        self._in_flight.evaluations_per_game = self._length * (effort.simulations + 1)
        wanted = min(self._in_flight.count(), effort.games_in_flight)
        lengths: list[int] = []
        left, versions, steps, searched = seconds, 0.0, 0.0, 0.0
        while left > 0 and len(lengths) < quota and wanted:  # it drops its last games
            while len(games) < wanted:
                length = cluster.random.randint(*GAME_LENGTHS)
                heapq.heappush(games, (self._moves + length, length, self._versions, self._steps))
            move_seconds = len(games) * (effort.simulations + 1) / self._speed
            to_end = games[0][0] - self._moves
            moves = min(to_end, left / move_seconds)
            left = left - moves * move_seconds if moves == to_end else 0
            self._moves += moves
            searched += moves * len(games)
            self._versions += moves * self._version
            self._steps += moves * cluster.published_after[self._version]
            if moves == to_end:
                _, length, versions_before, steps_before = heapq.heappop(games)
                lengths.append(length)
                versions += self._versions - versions_before
                steps += self._steps - steps_before

        def deliver() -> tuple[ActorReport, Games]:
            totals, positions = cluster.totals, sum(lengths)
            numbers = list(range(totals["games"], totals["games"] + len(lengths)))
            totals["calls"] += 1
            totals["games"] += len(lengths)
            totals["positions"] += positions
            totals["age"] += positions * totals["steps"] - steps
            report = ActorReport(
                len(lengths),
                positions,
                0,
                round(versions),
                wanted,
                None,
                None,
                round(searched),
                round(searched * effort.simulations),
            )
            return report, Games(numbers, positions)

        return seconds - left + LOAD_SECONDS * bool(weights), deliver


class SimulatedLearner:
    def __init__(self, cluster: Cluster) -> None:
        self._cluster = cluster

    def start(self, *_: Any) -> Timed:
        return 0, (Hardware("cpu", "fp32", 0), None)

    def _take(self, *_: Any) -> Timed:
        return 0, None

    def restore(self, _: Any) -> Timed:
        return 0, self.start()[1][0]

    add = receive = set_positions_before = _take

    def train(self, _: Any, steps: int, __: float) -> Timed:
        cluster, each = self._cluster, self._cluster.speeds.step_seconds
        steps = min(steps, int(CALL_SECONDS / each) + 1)

        def report() -> LearnerReport:
            cluster.totals["steps"] += steps
            return LearnerReport(steps, {}, 0)

        return steps * each, report

    def publish(self, version: int, *_: bool) -> Timed:
        weights: Any = SimpleNamespace(version=version)
        self._cluster.published_after[version] = self._cluster.totals["steps"]
        return self._cluster.speeds.publish_seconds, Published(version, False, weights=weights)

    def checkpoint(self) -> Timed:
        return self._cluster.speeds.publish_seconds, {}


class SimulatedStore:
    def __init__(self, cluster: Cluster) -> None:
        self._cluster = cluster
        self._segments: list[int] = []  # the positions in each
        self._last: Checkpoint | None = None

    def start(self, *_: Any) -> Timed:
        return 0, self._reply()

    thin = start

    def commit(self, parts: list[Games], _: str) -> Timed:
        self._cluster.stored.update(number for part in parts for number in part.numbers)
        self._segments.append(sum(part.positions for part in parts))
        return self._cluster.commit_seconds, self._reply()

    def read(self, segment: int) -> Timed:
        return 0.1, self._reply(Games([], self._segments[segment]))

    def save(self, number: int, counters: Any, _: Any, lineage: Any) -> Timed:
        self._last = Checkpoint(number, counters, lineage, {})
        return self._cluster.commit_seconds, self._reply(self._last)

    def restore_point(self, _: list[int]) -> Timed:
        window = self._cluster.config.replay.window_positions
        numbers = [n for n in range(len(self._segments)) if sum(self._segments[n + 1 :]) < window]
        following = self._last.number + 1 if self._last else 1
        point = RestorePoint(self._last, None, following, self._reply().totals, numbers)
        return 0, self._reply(point)

    def _reply(self, value: Any = None) -> Reply:
        totals = Totals(games=len(self._cluster.stored), positions=sum(self._segments))
        return Reply(value, [], totals, 0)


WORKERS = {
    "SelfPlayActor": SimulatedActor,
    "LearnerActor": SimulatedLearner,
    "StoreActor": SimulatedStore,
}
