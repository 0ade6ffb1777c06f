"""Plays a run's checkpoints against its fixed opponents."""

import numpy as np

from sparring.config.schema import Config
from sparring.evaluator.arena import play_pairs
from sparring.evaluator.openings import random_openings
from sparring.games import get_game
from sparring.inference.model import Model
from sparring.players.network import NetworkPlayer
from sparring.players.spelling import open_player
from sparring.run.arena import Evaluation


class Evaluator:
    def __init__(self, config: Config) -> None:
        self._config = config.evaluator
        self._game = get_game(config.game)
        # Every checkpoint of every run meets the same openings, so that their scores compare.
        self._openings = random_openings(self._game, self._config.pairs, np.random.default_rng(0))

    def evaluate(self, checkpoint: int, model: bytes) -> Evaluation:
        player = NetworkPlayer(Model(model), self._config.simulations)
        rng = np.random.default_rng(checkpoint)
        games = {}
        for name in self._config.opponents:
            with open_player(name, self._game) as opponent:
                games[name] = play_pairs(player, opponent, self._openings, rng)
        return Evaluation(checkpoint, self._config.simulations, games)
