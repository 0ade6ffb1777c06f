"""The self-play loop."""

import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from sparring.actors.augment import augment
from sparring.actors.inference import Inference, LocalInference
from sparring.actors.sizing import GamesInFlight
from sparring.actors.starts import LostStarts
from sparring.config.schema import Config
from sparring.errors import ServerLostError
from sparring.games import Floats, States, draw_seed, get_game
from sparring.games.tables import open_tables
from sparring.models.inference.weights import Answer, Evaluates, Loaded, Weights, load_checked
from sparring.replay.batch import GameBatch, as_batch, concatenate
from sparring.run.exploration import Exploration, as_configured, raisable

POOLS = 2  # of games: one is searched while a server evaluates the other's leaves


@dataclass(frozen=True)
class ActorReport:
    """What one call of play() did."""

    games: int
    positions: int
    evaluations: int  # rows through the network
    version_sum: int  # over the positions, to give their mean age
    games_in_flight: int
    int8_error: float | None
    fallback: str | None  # why the actor is playing with float weights
    moves: int = 0  # searched, in unfinished games too
    simulations: int = 0  # for those
    server_seconds: float = 0.0  # spent waiting for it
    server_lost: str | None = None  # how


class Actor:
    """Plays many games at once. They carry on from call to call, through weights and servers."""

    def __init__(
        self,
        config: Config,
        source: Weights | Inference,
        seed: np.random.SeedSequence,
        loader: Callable[[Weights], Loaded[Evaluates]] | None = None,
    ) -> None:
        """`loader` takes the place of the kernel and ONNX Runtime on this CPU."""
        self._config = config
        self._loader = loader or partial(load_checked, tolerance=config.actors.int8_tolerance)
        self._game = game = get_game(config.game)
        self._rng = rng = np.random.default_rng(seed)
        search, opening_moves = raisable(config.search), config.actors.opening_moves
        self._pools = [game.self_play(search, opening_moves, draw_seed(rng)) for _ in range(POOLS)]
        self._starts = [LostStarts(game, pool.starts, rng) for pool in self._pools]
        self._tables = open_tables(game, config.tables) if config.tables else None
        self._evaluations = 0
        self.explore(as_configured(config))
        self.load(source)
        per_game = game.typical_length * (config.search.simulations + 1)
        self._in_flight = GamesInFlight(config.actors, per_game)
        if isinstance(source, Weights):
            started = time.perf_counter()
            self._inference.submit(0, source.probe.states)
            self._inference.wait(0)
            self._in_flight.observe(len(source.probe.states), time.perf_counter() - started)

    def load(self, source: Weights | Inference) -> None:
        if isinstance(source, Weights):
            source = LocalInference(self._loader(source), source.version)
        self._inference = source

    def explore(self, exploration: Exploration) -> None:
        assert exploration.opening_temperature is not None
        for pool, starts in zip(self._pools, self._starts, strict=True):
            pool.set_exploration(exploration.opening_moves, exploration.opening_temperature)
            starts.explore(exploration)

    def set_simulations(self, simulations: int) -> None:
        """For the searches that start from now on."""
        for pool in self._pools:
            pool.set_simulations(simulations)
        self._in_flight.evaluations_per_game = self._game.typical_length * (simulations + 1)

    def limit_games_in_flight(self, games: int) -> None:
        """Games beyond that are played to their end, and not replaced."""
        self._in_flight.most = games

    def play(self, seconds: float, max_games: int) -> tuple[ActorReport, GameBatch]:
        """Plays until the time is up or `max_games` have finished, and hands over at most those."""
        inference, before, started = self._inference, self._totals(), time.perf_counter()
        sizes, waited, lost = inference.pool_sizes(self._in_flight.count()), inference.waited, None
        for pool, size in zip(self._pools, sizes, strict=True):
            pool.set_games_in_flight(size)
        try:
            self._search(started + seconds, max_games)
            self._in_flight.observe(self._evaluations - before[0], time.perf_counter() - started)
            for starts, games, size in zip(
                self._starts, self._shares(max_games), sizes, strict=True
            ):
                if size:
                    starts.refill(self._evaluate, games)
        except ServerLostError as error:
            lost = str(error)

        shares = zip(self._pools, self._shares(max_games), strict=True)
        parts = [as_batch(self._game, pool.take(games)) for pool, games in shares if games]
        played = concatenate(parts) if parts else as_batch(self._game, self._pools[0].take(0))
        evaluations, moves, simulations = (self._totals() - before).tolist()
        loaded = inference.loaded if isinstance(inference, LocalInference) else None
        report = ActorReport(
            games=played.games,
            positions=played.positions,
            evaluations=evaluations,
            version_sum=int(played.version.sum(dtype=np.int64)),
            games_in_flight=sum(sizes),
            int8_error=loaded.int8_error if loaded else None,
            fallback=loaded.fallback if loaded else None,
            moves=moves,
            simulations=simulations,
            server_seconds=inference.waited - waited,
            server_lost=lost,
        )
        return report, augment(self._game, played, self._config.replay.orientations, self._rng)

    def _search(self, deadline: float, max_games: int) -> None:
        """The pools take turns. It ends with every answer in."""
        first, second = pools = self._pools
        submitted: deque[tuple[int, States]] = deque()

        def submit(slot: int) -> None:
            wanted = first.finished() + second.finished() < max_games
            if wanted and time.perf_counter() < deadline and len(leaves := pools[slot].leaves()):
                self._inference.submit(slot, leaves)
                submitted.append((slot, leaves))

        for slot in range(POOLS):
            submit(slot)
        while submitted:
            slot, leaves = submitted.popleft()
            pools[slot].advance(*self._informed(leaves, self._inference.wait(slot)))
            self._evaluations += len(leaves)
            submit(slot)

    def _shares(self, max_games: int) -> list[int]:
        """How many finished games to take from each pool."""
        first, second = (pool.finished() for pool in self._pools)
        if first + second <= max_games:
            return [first, second]
        taken = max_games * first // (first + second)
        return [taken, max_games - taken]

    def _totals(self) -> NDArray[np.int64]:
        """The evaluations, the moves searched and their simulations, so far."""
        return np.array([self._evaluations, *np.sum([p.searched() for p in self._pools], axis=0)])

    def _evaluate(self, states: States) -> tuple[Floats, Floats]:
        self._inference.submit(0, states)
        return self._informed(states, self._inference.wait(0))[:2]

    def _informed(self, states: States, answer: Answer) -> Answer:
        return (*self._tables.inform(states, *answer[:2]), answer[2]) if self._tables else answer
