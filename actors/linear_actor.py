"""Self-play for the classic learners: a search over a learnt value, one game after another."""

import time

import numpy as np

from sparring.actors.actor import ActorReport
from sparring.actors.augment import augment
from sparring.actors.starts import LostStarts
from sparring.config.schema import Config
from sparring.games import draw_seed, get_game
from sparring.games.tables import open_tables
from sparring.heartbeat import beat
from sparring.models.inference.model import Model
from sparring.models.inference.weights import Weights
from sparring.replay.batch import GameBatch, as_batch, concatenate
from sparring.run.exploration import Exploration, as_configured

GAMES_AT_ONCE = 64  # at depth 1; the clock is read between them


class LinearActor:
    """As an Actor."""

    def __init__(self, config: Config, weights: Weights, seed: np.random.SeedSequence) -> None:
        self._config = config
        self._game = get_game(config.game)
        self._rng = np.random.default_rng(seed)
        self._queue = self._game.starts()
        self._starts = LostStarts(self._game, self._queue, self._rng)
        self.explore(as_configured(config))
        self.load(weights)

    def load(self, weights: Weights) -> None:
        model, tables = Model(weights.float_model), self._config.tables
        linear = (model.informed_by(open_tables(self._game, tables)) if tables else model).linear
        assert linear is not None
        self._linear, self._version = linear, weights.version

    def explore(self, exploration: Exploration) -> None:
        self._starts.explore(exploration)

    def play(self, seconds: float, max_games: int) -> tuple[ActorReport, GameBatch]:
        depth, epsilon = self._config.linear.depth, self._config.linear.epsilon
        parts: list[GameBatch] = []
        started, left = time.perf_counter(), max_games
        while not parts or (left and time.perf_counter() - started < seconds):
            count = min(left, max(1, GAMES_AT_ONCE >> 2 * (depth - 1)))
            columns = self._linear.native.self_play(
                count, depth, epsilon, self._queue, self._version, draw_seed(self._rng)
            )
            parts.append(as_batch(self._game, columns))
            self._starts.refill(self._linear.evaluate, count)
            left -= count
            beat()
        played = concatenate(parts)
        report = ActorReport(
            games=played.games,
            positions=played.positions,
            evaluations=0,
            version_sum=self._version * played.positions,
            games_in_flight=1,
            int8_error=None,
            fallback=None,
            moves=played.positions,
            simulations=played.positions,
        )
        return report, augment(self._game, played, self._config.replay.orientations, self._rng)
