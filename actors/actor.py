"""The self-play loop."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from sparring.actors.augment import augment
from sparring.actors.sizing import GamesInFlight
from sparring.actors.starts import LostStarts
from sparring.config.schema import Config
from sparring.games import Floats, States, draw_seed, get_game
from sparring.games.tables import open_tables
from sparring.models.inference.weights import Evaluates, Loaded, Weights, load_checked
from sparring.replay.batch import GameBatch, as_batch
from sparring.run.exploration import Exploration, as_configured, raisable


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


class Actor:
    """Plays many games at once. They carry on from call to call, and across new weights."""

    def __init__(
        self,
        config: Config,
        weights: Weights,
        seed: np.random.SeedSequence,
        loader: Callable[[Weights], Loaded[Evaluates]] | None = None,
    ) -> None:
        """`loader` takes the place of ONNX Runtime on this CPU."""
        self._config = config
        self._loader = loader or partial(load_checked, tolerance=config.actors.int8_tolerance)
        self._game = get_game(config.game)
        self._rng = np.random.default_rng(seed)
        self._games = self._game.self_play(
            raisable(config.search), config.actors.opening_moves, draw_seed(self._rng)
        )
        self._starts = LostStarts(self._game, self._games.starts, self._rng)
        self._tables = open_tables(self._game, config.tables) if config.tables else None
        self.explore(as_configured(config))
        self.load(weights)
        per_game = self._game.typical_length * (config.search.simulations + 1)
        self._in_flight = GamesInFlight(config.actors, per_game)
        started = time.perf_counter()
        self._loaded.model.evaluate(weights.probe.states)
        self._in_flight.observe(len(weights.probe.states), time.perf_counter() - started)

    def load(self, weights: Weights) -> None:
        self._loaded = self._loader(weights)
        self._version = weights.version

    def explore(self, exploration: Exploration) -> None:
        assert exploration.opening_temperature is not None
        self._games.set_exploration(exploration.opening_moves, exploration.opening_temperature)
        self._starts.explore(exploration)

    def set_simulations(self, simulations: int) -> None:
        """For the searches that start from now on."""
        self._games.set_simulations(simulations)
        self._in_flight.evaluations_per_game = self._game.typical_length * (simulations + 1)

    def limit_games_in_flight(self, games: int) -> None:
        """Games beyond that are played to their end, and not replaced."""
        self._in_flight.most = games

    def play(self, seconds: float, max_games: int) -> tuple[ActorReport, GameBatch]:
        """Plays until the time is up or `max_games` have finished, and hands over at most those."""
        games, evaluate = self._games, self._evaluate
        in_flight = self._in_flight.count()
        games.set_games_in_flight(in_flight)
        evaluations = 0
        started = time.perf_counter()
        while games.finished() < max_games and time.perf_counter() - started < seconds:
            leaves = games.leaves()
            games.advance(*evaluate(leaves), self._version)
            evaluations += len(leaves)
        self._in_flight.observe(evaluations, time.perf_counter() - started)

        played = as_batch(self._game, games.take(max_games))
        self._starts.refill(evaluate, played.games)
        report = ActorReport(
            games=played.games,
            positions=played.positions,
            evaluations=evaluations,
            version_sum=int(played.version.sum(dtype=np.int64)),
            games_in_flight=in_flight,
            int8_error=self._loaded.int8_error,
            fallback=self._loaded.fallback,
        )
        return report, augment(self._game, played, self._config.replay.orientations, self._rng)

    def _evaluate(self, states: States) -> tuple[Floats, Floats]:
        answers = self._loaded.model.evaluate(states)
        return self._tables.inform(states, *answers) if self._tables else answers
