"""Self-play for the classic learners: a search over a learnt value, one game after another."""

import sys

from sparring._core import Starts
from sparring.actors.base import ActorReport, BaseActor
from sparring.actors.inference import Inference
from sparring.games import draw_seed
from sparring.heartbeat import beating
from sparring.models.inference.model import Model
from sparring.models.inference.weights import Weights
from sparring.replay.batch import GameBatch, as_batch, concatenate

GAMES_AT_ONCE = 64  # at depth 1; the clock is read between them


class ValueActor(BaseActor):
    def load(self, source: Weights | Inference) -> None:
        assert isinstance(source, Weights)
        model = Model(source.float_model)
        linear = (model.informed_by(self._tables) if self._tables else model).linear
        assert linear is not None
        self._linear, self._version = linear, source.version

    def _open_games(self) -> list[Starts]:
        self._queue = self._game.starts()
        return [self._queue]

    def _play(self, seconds: float, max_games: int) -> tuple[ActorReport, GameBatch]:
        depth, epsilon = self._config.linear.depth, self._config.linear.epsilon
        parts, left = [], max_games
        for _ in beating(sys.maxsize, seconds):
            count = min(left, max(1, GAMES_AT_ONCE >> 2 * (depth - 1)))
            columns = self._linear.native.self_play(
                count, depth, epsilon, self._queue, self._version, draw_seed(self._rng)
            )
            parts.append(as_batch(self._game, columns))
            self._starts[0].remember(parts[-1])
            self._starts[0].refill(self._linear.evaluate, count)
            if not (left := left - count):
                break
        played = concatenate(parts)
        return ActorReport(moves=played.positions, simulations=played.positions), played
