"""A network with tree search."""

import functools
import math
import time
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass

import numpy as np

from sparring.config.schema import MAX_SIMULATIONS, SearchConfig
from sparring.games import Floats, States
from sparring.models.inference.model import Model
from sparring.models.inference.weights import Probe
from sparring.play.analysis import Analysis, SearchInfo, SearchListener
from sparring.play.engine import UNLIMITED, Engine, Limits, SearchResult, moves_to_come, node_bytes
from sparring.play.players.options import Options
from sparring.play.players.player import Actions, Player
from sparring.play.search import Decisions, Searcher, is_native

DEFAULT_SIMULATIONS = 400
MAX_LEAVES = 256
MAX_VARIED_MOVES = 1000
MAX_THREADS = 64
TIMED_LEAVES = 8
KERNEL_LEAVES = 4  # which share each load of the weights
SHORTEST_MOVE, LONGEST_MOVE = 0.001, 3600  # seconds
BATCH_MEGABYTES = 256  # for the trees that are searched at one time
MEGABYTES, MAX_MEGABYTES = 1024, 30_000  # for the engine's graph, or one tree
SIMULATIONS_AT_NO_DEPTH, SIMULATIONS_FOR_A_PLY = 10, 1.7  # what a depth stands for
LONGEST_AT_A_DEPTH = 30  # seconds
WATCHED_SECONDS = 0.05  # between reports


def playing(simulations: int, varied_moves: int = 0) -> SearchConfig:
    """The search for matches. It explores little: it needs the best move, not a training target.

    If it is allowed to explore, all it does is draw its first moves in proportion to their visits.
    """
    return SearchConfig(
        algorithm="puct",
        simulations=simulations,
        c_puct=0.6,
        fpu_reduction=0.1,
        prior_floor=0.15,
        dirichlet_fraction=0,
        opening_temperature=1,
        sampled_moves=varied_moves,
    )


@dataclass(eq=False, repr=False)
class NetworkPlayer(Player):
    """Without `explore`, threads or a time limit, the same position always gets the same move.

    One that is `fixed` keeps to its simulations, in the search that batches many games. Any other
    plays by the engine whenever it has `seconds`, a clock or a depth.
    """

    model: Model
    search: SearchConfig
    _: KW_ONLY
    explore: bool = False
    leaves: int | None = None
    seconds: float | None = None
    int8: bool = True  # whether a built-in network plays in the integer kernel
    fixed: bool = True
    threads: int = 1
    megabytes: int = MEGABYTES
    counts_visits = True

    def __post_init__(self) -> None:
        model = self.model
        super().__init__(model.game)
        self.timed = self.one_game_at_a_time = bool(self.seconds) or self.threads > 1
        native = (self.int8 and model.kernel) or (model.linear and model.linear.evaluate)
        self._evaluate = evaluate = (not model.tables and native) or model.evaluate
        leaves = self.leaves or (TIMED_LEAVES if self.seconds and not is_native(evaluate) else 1)
        self._searcher = Searcher(self.game, evaluate, self.search, self.explore, leaves)

    @classmethod
    def from_options(cls, model: Model, options: Options) -> "NetworkPlayer":
        seconds = options.number("seconds", 0, SHORTEST_MOVE, LONGEST_MOVE) or None
        fixed, simulations = "sims" in options, MAX_SIMULATIONS if seconds else DEFAULT_SIMULATIONS
        simulations = options.integer("sims", simulations, 1, MAX_SIMULATIONS)
        varied = options.integer("vary", 0, 0, MAX_VARIED_MOVES)
        threads = options.integer("threads", 1, 1, MAX_THREADS)
        if threads > model.game.most_threads:
            raise options.error(
                "threads is not for a game in Python, which only one thread can run"
            )
        if threads > 1 and not model.game.is_duel:
            raise options.error("threads is for games of two opposed players")
        asked, int8 = "int8" in options, bool(options.integer("int8", 1, 0, 1))
        if asked and int8 and not model.kernel:
            raise options.error("int8=1 is for a network that the integer kernel can run")
        capped = "memory" in options and threads == 1 and (fixed or not seconds)
        megabytes = options.integer("memory", MEGABYTES, 1, MAX_MEGABYTES)
        if capped and simulations * node_bytes(model.game) > megabytes << 20:
            raise options.error(f"{simulations:,} simulations do not fit in {megabytes:,} MB")
        return cls(
            model,
            playing(simulations, varied),
            explore=varied > 0,
            leaves=options.integer("leaves", 0, 1, MAX_LEAVES),
            seconds=seconds,
            int8=int8,
            fixed=fixed,
            threads=threads,
            megabytes=megabytes,
        )

    def with_simulations(self, simulations: int) -> "NetworkPlayer":
        """The same network, run in the same way, in a fixed search."""
        search, leaves, megabytes = playing(max(1, simulations)), self.leaves, self.megabytes
        return NetworkPlayer(self.model, search, leaves=leaves, int8=self.int8, megabytes=megabytes)

    def equip(self, threads: int, megabytes: int) -> None:
        self.threads, self.megabytes = threads, megabytes
        vars(self).pop("_engine", None)

    def choose(self, states: States, histories: Sequence[Sequence[int]], seed: int) -> Actions:
        plies = [len(history) for history in histories]
        if listener := self.conditions.listener:
            thought = self._watched(states, plies[0], listener)
            return np.array([self._picked(thought, plies[0], seed)])
        if self._plays_by_engine:
            moves = (self._move(states[i : i + 1], ply, seed + i) for i, ply in enumerate(plies))
            return np.fromiter(moves, np.int64)
        is_clocked = self.conditions.clock is not None
        seconds = self._limits(states[:1], plies[0]).usual if is_clocked else self.seconds
        parts = self._decide(states, plies, seed, seconds)
        return np.concatenate([part.action for part in parts]).astype(np.int64)

    def values(self, states: States) -> list[float]:
        """What the search expects for each position's mover, from -1 to 1."""
        parts = self._decide(states, [0] * len(states), 0, self.seconds)
        return [value for part in parts for value in part.value.tolist()]

    def analyse(self, state: States) -> tuple[float, Floats]:
        """The value and the policy [actions], by the search that it plays by."""
        found: Probe | Decisions
        if self.search.simulations == 1:
            found = Probe.of(self.model, state)
        elif self._plays_by_engine:
            thought, policy = self.think(state), np.zeros(self.game.actions, np.float32)
            actions, visits = np.transpose(thought.visits)
            policy[actions] = visits / visits.sum()
            return thought.value, policy
        else:
            found = self._decide(state, [MAX_VARIED_MOVES], 0, self.seconds)[0]
        return float(found.value[0]), found.policy[0]

    def think(
        self, state: States, effort: float = 1, analysis: Analysis | None = None
    ) -> SearchResult:
        """By the engine, with so many times the effort of a move."""
        return self._engine.think(state, self._limits(state, 0).times(effort), analysis=analysis)

    @property
    def _plays_by_engine(self) -> bool:
        is_limited = bool(self.seconds or self.conditions.clock or self.conditions.depth)
        return self.game.is_duel and (self.threads > 1 or (is_limited and not self.fixed))

    @functools.cached_property
    def _engine(self) -> Engine:
        leaves = self.leaves or (KERNEL_LEAVES if is_native(self._evaluate) else TIMED_LEAVES)
        return Engine(self.game, self._evaluate, leaves, self.threads, self.megabytes)

    def _limits(self, state: States, ply: int) -> Limits:
        clock, depth = self.conditions.clock, self.conditions.depth
        usual = most = self.seconds or math.inf
        if clock:
            allotted, longest = clock.allot(moves_to_come(self.game, state, ply))
            usual, most = min(usual, allotted), min(most, longest)
        if depth and not (self.fixed or self.seconds):
            if not clock:
                usual = most = LONGEST_AT_A_DEPTH
            by_depth = SIMULATIONS_AT_NO_DEPTH * SIMULATIONS_FOR_A_PLY**depth
            return Limits(usual, most, round(min(by_depth, UNLIMITED)))
        is_counted = self.fixed or most == math.inf
        return Limits(usual, most, self.search.simulations if is_counted else UNLIMITED)

    def _move(self, state: States, ply: int, seed: int) -> int:
        return self._picked(self._engine.think(state, self._limits(state, ply), seed), ply, seed)

    def _picked(self, thought: SearchResult, ply: int, seed: int) -> int:
        if thought.proven or ply >= self.search.sampled_moves:
            return thought.line[0]
        actions, visits = np.transpose(thought.visits)
        return int(np.random.default_rng(seed).choice(actions, p=visits / visits.sum()))

    def _watched(self, state: States, ply: int, listener: SearchListener) -> SearchResult:
        """In short searches, each of which goes on from the last."""
        limits, nodes, started = self._limits(state, ply), 0, time.perf_counter()
        if listener.seconds:
            seconds = min(listener.seconds, self.seconds or math.inf)
            limits = Limits(seconds, simulations=limits.simulations if self.fixed else UNLIMITED)
        while True:
            seconds = min(WATCHED_SECONDS, max(0.0, started + limits.usual - time.perf_counter()))
            part = Limits(seconds, seconds, limits.simulations - nodes)
            thought = self._engine.think(state, part, analysis=listener.analysis)
            nodes += thought.simulations
            goes_on = listener.tell(SearchInfo(len(thought.line), nodes, thought.variations))
            is_spent = time.perf_counter() - started >= limits.usual or nodes >= limits.simulations
            if is_spent or not (goes_on and thought.simulations) or thought.proven:
                return thought

    def _decide(
        self, states: States, move_numbers: list[int], seed: int, seconds: float | None
    ) -> list[Decisions]:
        # Against the clock each position is searched alone, as it would be in a real game.
        size = 1
        if seconds is None and len(states) > 1:
            tree = self.search.simulations * node_bytes(self.game, states)
            size = max(1, (min(self.megabytes, BATCH_MEGABYTES) << 20) // tree)
        return [
            self._searcher.search(
                states[first : first + size],
                seed=seed + first,
                move_numbers=move_numbers[first : first + size],
                seconds=seconds,
            )
            for first in range(0, len(states), size)
        ]
