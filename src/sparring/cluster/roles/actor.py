"""The self-play actors on Ray: as many as there are CPUs for, each kept playing."""

import itertools
import math
import os
from collections import Counter
from collections.abc import Callable
from typing import Any

import numpy as np

from sparring.actors.base import FINISHING, ActorReport, BaseActor, Effort, new_actor
from sparring.clock import awake
from sparring.cluster.pacing import most_games_in_flight
from sparring.cluster.rates import Rate
from sparring.cluster.roles.broadcasts import Broadcast
from sparring.cluster.roles.packed import Packed, pack
from sparring.cluster.roles.role import CALL_SECONDS, Role
from sparring.cluster.roles.server import Served, Servers
from sparring.cluster.roles.supervisor import Supervisor
from sparring.cluster.roles.worker import Worker
from sparring.config.schema import Config
from sparring.games import get_game
from sparring.models.inference.weights import Weights
from sparring.run.events import ActorTally, Notice
from sparring.run.exploration import Exploration
from sparring.run.sizing import Sizing
from sparring.serving.client import Client

NICENESS = 5  # where CPUs are shared, the learner goes first and self-play fills the rest
# A call costs the head some milliseconds however little it returns. So among many actors, each
# plays for longer at a time, unless it has a full batch of games sooner.
CALLS_PER_SECOND = 20
MAX_CALL_SECONDS = 5.0
LENGTH_GAMES = 1000  # over which the length of a game is averaged
# Games that begin together end together, late and in a flood. So an actor starts with this share of
# its games, and adds so many for each game's worth of moves that it has searched.
FIRST_SHARE, RAMP = 1 / 16, 1.0


class SelfPlayActor(Worker):
    def start(self, config: Config, slot: int) -> None:
        os.nice(NICENESS)
        self._config = config
        # Different for every slot and every start, or a restart would replay its first games.
        self._seed = np.random.SeedSequence([config.seed or 0, slot, int.from_bytes(os.urandom(8))])
        self._actor: BaseActor | None = None
        self._client: Client | None = None

    def play(
        self,
        news: Weights | str | None,
        seconds: float,
        max_games: int,
        exploration: Exploration,
        effort: Effort,
    ) -> tuple[ActorReport, Packed]:
        """`news` is new weights, or the address of a server, or None to go on as before."""
        if news is not None:
            self._load(news)
        assert self._actor is not None
        self._actor.explore(exploration)
        self._actor.set_effort(effort)
        report, batch = self._actor.play(seconds, max_games)
        return report, pack(batch)

    def _load(self, news: Weights | str) -> None:
        if self._client:
            self._client.close()
        self._client = Client(self._config, news) if isinstance(news, str) else None
        source: Any = self._client or news
        if self._actor:
            self._actor.load(source)
        else:
            self._actor = new_actor(self._config, source, self._seed)


class Slot(Role):
    kind = "actor"
    worker = SelfPlayActor

    def __init__(self, supervisor: Supervisor, pool: "Actors", slot: int) -> None:
        self._pool = pool
        self.quota = 0  # the most games that its current call may return
        self.source: Served | Broadcast | None = None  # of its evaluations
        self.moves = 0  # searched by its present process
        self.last: ActorReport | None = None  # from its present process
        self.tally = ActorTally(slot, "", 0, 0, 0)
        super().__init__(supervisor, f"actor {slot}", slot, (pool.config, slot), num_cpus=1)

    def started(self, answer: None) -> None:
        self._pool.rest(self)

    def lost(self, cause: str) -> None:
        self._pool.release(self)
        self.source, self.last, self.moves = None, None, 0

    def expendable(self) -> bool:
        """One bad machine need not stop the others."""
        return any(slot.last and not slot.failures for slot in self._pool.slots.values())

    def overdue(self) -> None:
        """Waiting for a CPU is no fault, but a process that is stuck in starting holds one."""
        if sum(bool(slot.node) for slot in self._pool.slots.values()) < self._pool.room:
            self._pool.retire(self)

    def count(self, report: ActorReport) -> None:
        assert self.node is not None
        if report.fallback and not (self.last and self.last.fallback):
            message = f"{self.name} is playing with float weights: {report.fallback}"
            self._supervisor.emit(Notice(message))
        if report.games:
            self.failures = 0
        self.moves += report.moves
        if isinstance(source := self.source, Served):
            source.host.answered(source.address, report)
        was = self.tally if self.tally.node == self.node else ActorTally(self.slot, "", 0, 0, 0)
        self.last = report
        self.tally = ActorTally(
            self.slot,
            self.node,
            was.games + report.games,
            was.positions + report.positions,
            was.evaluations + report.evaluations,
        )


class Actors:
    def __init__(
        self,
        supervisor: Supervisor,
        config: Config,
        servers: Servers,
        on_games: Callable[[ActorReport, Packed], None],
        sizing: Sizing,
    ) -> None:
        self.config = config
        self.slots: dict[int, Slot] = {}
        self.node_games: Counter[str] = Counter()
        self._supervisor, self._servers, self._on_games = supervisor, servers, on_games
        self._idle: dict[int, Slot] = {}
        self._assigned = 0  # the sum of the quotas
        self.playing = 0  # how many are
        self._failures: dict[int, int] = {}  # of retired slots, or a crash loop could hide in them
        self.room = 0  # how many the cluster has CPUs for
        self.speed = Rate(sizing.speeds.simulations_per_second)  # of one actor at play
        # An actor with no server gains nothing from the many games that suit one.
        most = config.actors.max_games_in_flight
        self._most_alone = int(sizing.unsized.get("actors.max_games_in_flight", most))
        self.game_length = float(get_game(config.game).typical_length)
        self._idle_seconds = self._seconds = 0.0
        self._timed_at = awake()

    @property
    def count(self) -> int:
        """Of those that have started."""
        return len(self._idle) + self.playing

    @property
    def served(self) -> int:
        return sum(isinstance(slot.source, Served) for slot in self.slots.values())

    def seconds(self) -> tuple[float, float]:
        """Spent idle, and in all, added up over the actors."""
        self._time()
        return self._idle_seconds, self._seconds

    def resize(self, count: int) -> None:
        """Ray places what it can. The rest wait for a machine, and only those are ever let go."""
        count = min(count, self._most_games)  # each needs a game
        waiting = sorted(number for number, slot in self.slots.items() if not slot.node)
        while waiting and len(self.slots) > count:
            self.retire(self.slots[waiting.pop()])
        free = (number for number in itertools.count() if number not in self.slots)
        while len(self.slots) < count:
            number = next(free)
            self.slots[number] = Slot(self._supervisor, self, number)
            self.slots[number].failures = self._failures.pop(number, 0)

    def dispatch(self, games_wanted: float, exploration: Exploration, simulations: int) -> None:
        """`games_wanted` may be infinite. Quotas never add up to more, so a limit is exact.

        Nor do they add up to more than may be in flight, which bounds what the learner can owe.
        """
        if not self._idle:
            return
        count, most, in_all = self.count, self.config.actors.max_games_in_flight, self._most_games
        # Those about to start count too, or the first to do so would take everyone's games.
        share = max(1, in_all // max(count, min(self.room, len(self.slots))))
        seconds = min(max(CALL_SECONDS, count / CALLS_PER_SECOND), MAX_CALL_SECONDS)
        in_a_call = most
        if self.config.recipe.plays_quickly:  # so few games would take less time than the call
            positions = self.config.pacing.publish_steps * self.config.positions_per_step
            in_a_call = max(most, int(positions / 2 / self.game_length))
        self._time()
        for slot in list(self._idle.values()):
            if (unassigned := min(games_wanted, in_all) - self._assigned) <= 0:
                break
            if source := self._servers.source_for(slot):
                quota = math.ceil(min(games_wanted / count, share / 2, in_a_call, unassigned))
                target = min(share, most if isinstance(source, Served) else self._most_alone)
                ramp = math.ceil(FIRST_SHARE * target + RAMP * slot.moves / self.game_length)
                effort = Effort(simulations, min(target, ramp))
                self._play(self._idle.pop(slot.slot), source, seconds, quota, exploration, effort)

    def finish_games(self, games_wanted: float, exploration: Exploration, seconds: float) -> None:
        """Has each actor hurry through its games in flight, whose searched moves would be lost."""
        most = 2 * self.config.actors.max_games_in_flight  # with those that wait to be handed over
        self._time()
        for slot in list(self._idle.values()):
            if slot.source and (quota := int(min(games_wanted - self._assigned, most))) > 0:
                del self._idle[slot.slot]
                self._play(slot, slot.source, seconds, quota, exploration, FINISHING)

    def rest(self, slot: Slot) -> None:
        self.release(slot)
        self._idle[slot.slot] = slot

    def release(self, slot: Slot) -> None:
        self._time()
        self._idle.pop(slot.slot, None)
        self.playing -= bool(slot.quota)
        self._assigned, slot.quota = self._assigned - slot.quota, 0

    def retire(self, slot: Slot) -> None:
        self.release(slot)
        self._failures[slot.slot] = slot.failures
        self.slots.pop(slot.slot).stop()

    def stop(self) -> None:
        for slot in self.slots.values():
            slot.stop()

    @property
    def _most_games(self) -> int:
        return most_games_in_flight(self.config, self.game_length)

    def _time(self) -> None:
        """Comes before any change in who is idle."""
        before, self._timed_at = self._timed_at, awake()
        self._idle_seconds += (self._timed_at - before) * len(self._idle)
        self._seconds += (self._timed_at - before) * self.count

    def _play(
        self,
        slot: Slot,
        source: Served | Broadcast,
        seconds: float,
        quota: int,
        exploration: Exploration,
        effort: Effort,
    ) -> None:
        def played(result: tuple[ActorReport, Packed]) -> None:
            report = result[0]
            self.rest(slot)
            # A first call also sets the actor up.
            if slot.last and not report.server_lost and effort != FINISHING:
                self.speed.add(report.simulations, awake() - asked_at)
            surplus = report.positions - report.games * self.game_length
            self.game_length += surplus / max(LENGTH_GAMES, report.games)
            self._on_games(*result)
            slot.count(report)
            self.node_games[slot.tally.node] += report.games

        asked_at, news = awake(), None
        if source != slot.source:
            news = source.address if isinstance(source, Served) else source.ref
        slot.quota, slot.source = quota, source
        self._assigned += quota
        self.playing += 1
        slot.call("play", news, seconds, quota, exploration, effort, then=played)
