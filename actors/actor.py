"""Self-play by a network: by tree search, or with none by drawing from its policy."""

import itertools
import time
from collections import deque

import numpy as np
from numpy.typing import NDArray

from sparring._core import Starts
from sparring.actors.base import ActorReport, BaseActor, Effort
from sparring.actors.inference import Inference, LocalInference
from sparring.actors.sizing import GamesInFlight
from sparring.config.schema import Config
from sparring.errors import ServerLostError
from sparring.games import Floats, States, draw_seed, movers_values
from sparring.models.inference.kernel import Kernel
from sparring.models.inference.weights import Answer, Weights, load_checked
from sparring.replay.batch import GameBatch, as_batch, concatenate
from sparring.run.exploration import Exploration, raisable

POOLS = 2  # of games: one is searched while a server evaluates the other's leaves
HURRIED = -1  # in place of a version, marks the moves that only bring a game to its end
NATIVE_SECONDS = 0.01  # in one call, during which a header keeps the GIL


class Actor(BaseActor):
    """Plays many games at once. They carry on from call to call, through weights and servers."""

    def __init__(
        self, config: Config, source: Weights | Inference, seed: np.random.SeedSequence
    ) -> None:
        self._evaluations, self._simulations = 0, config.search.simulations
        super().__init__(config, source, seed)
        per_game = self._game.typical_length * (self._simulations + 1)
        self._in_flight = GamesInFlight(config.actors, per_game)
        if isinstance(source, Weights):
            started = time.perf_counter()
            self._inference.submit(0, source.probe.states)
            self._inference.wait(0)
            self._in_flight.observe(len(source.probe.states), time.perf_counter() - started)

    def load(self, source: Weights | Inference) -> None:
        if isinstance(source, Weights):
            loaded = load_checked(source, self._config.actors.int8_tolerance)
            source = LocalInference(loaded, source.version)
        self._inference = source

    def explore(self, exploration: Exploration) -> None:
        super().explore(exploration)
        for pool in self._pools:
            pool.set_opening_temperature(exploration.opening_temperature or 1)

    def set_effort(self, effort: Effort) -> None:
        self._in_flight.most = effort.games_in_flight
        if (simulations := effort.simulations) != self._simulations:
            self._simulations = simulations
            self._in_flight.evaluations_per_game = self._game.typical_length * (simulations + 1)
            for pool in self._pools:
                pool.set_simulations(simulations)

    def _open_games(self) -> list[Starts]:
        game, search = self._game, raisable(self._config.search)
        queues = [game.starts() for _ in range(POOLS)]
        self._pools = [game.self_play(search, each, draw_seed(self._rng)) for each in queues]
        return queues

    def _play(self, seconds: float, max_games: int) -> tuple[ActorReport, GameBatch]:
        inference, before, started = self._inference, self._totals(), time.perf_counter()
        sizes, waited, lost = inference.pool_sizes(self._in_flight.count()), inference.waited, None
        for pool, size in zip(self._pools, sizes, strict=True):
            pool.set_games_in_flight(size)
        try:
            if not any(sizes):
                self._search(started + seconds, max_games, hurried=True)
            elif isinstance(inference, LocalInference) and inference.kernel and not self._tables:
                self._search_natively(
                    inference.kernel, inference.version, started + seconds, max_games
                )
            else:
                self._search(started + seconds, max_games)
            self._in_flight.observe(self._evaluations - before[0], time.perf_counter() - started)
            finished = self._shares(max_games)
            for starts, games, size in zip(self._starts, finished, sizes, strict=True):
                if size:
                    starts.refill(self._evaluate, games)
        except ServerLostError as error:
            lost = str(error)

        parts = []
        for pool, starts, games in zip(
            self._pools, self._starts, self._shares(max_games), strict=True
        ):
            if games:
                parts.append(as_batch(self._game, pool.take(games)))
                starts.remember(parts[-1])
        played = concatenate(parts) if parts else as_batch(self._game, self._pools[0].take(0))
        if not any(sizes):
            played = played.only(played.version != HURRIED)
            played = played.select(np.flatnonzero(played.length))
        evaluations, moves, simulations = (self._totals() - before).tolist()
        loaded = inference.loaded if isinstance(inference, LocalInference) else None
        report = ActorReport(
            evaluations=evaluations,
            games_in_flight=sum(sizes),
            int8_error=loaded.int8_error if loaded else None,
            fallback=loaded.fallback if loaded else None,
            moves=moves,
            simulations=simulations,
            server_seconds=inference.waited - waited,
            server_lost=lost,
        )
        return report, played

    def _search(self, deadline: float, max_games: int, *, hurried: bool = False) -> None:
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
            logits, values, version = self._informed(leaves, self._inference.wait(slot))
            pools[slot].advance(logits, values, HURRIED if hurried else version)
            self._evaluations += len(leaves)
            submit(slot)

    def _search_natively(
        self, kernel: Kernel, version: int, deadline: float, max_games: int
    ) -> None:
        """The same loop, with no call to Python for each batch."""
        for pool in itertools.cycle(self._pools):
            wanted = max_games - sum(each.finished() for each in self._pools)
            if wanted <= 0 or (left := deadline - time.perf_counter()) <= 0:
                return
            seconds, enough = min(left, NATIVE_SECONDS), pool.finished() + wanted
            self._evaluations += kernel.play(pool, version, seconds, enough)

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
        logits, values, _ = self._informed(states, self._inference.wait(0))
        return logits, movers_values(values)

    def _informed(self, states: States, answer: Answer) -> Answer:
        return (*self._tables.inform(states, *answer[:2]), answer[2]) if self._tables else answer
