"""A network with tree search."""

from collections.abc import Sequence

import numpy as np

from sparring.config.schema import SearchConfig
from sparring.games import States
from sparring.inference.model import Model
from sparring.players.player import Actions, Player
from sparring.search import Searcher

DEFAULT_SIMULATIONS = 400
MAX_LEAVES = 256
MAX_NODES = 2**20  # in the trees searched at one time, at about 250 bytes each


def playing(simulations: int) -> SearchConfig:
    """The search for matches. It explores little: it needs the best move, not a training target."""
    return SearchConfig(algorithm="puct", simulations=simulations, c_puct=0.6, fpu_reduction=0.1)


class NetworkPlayer(Player):
    """Without `explore` there is no noise, so the same position always gets the same move."""

    def __init__(
        self, model: Model, config: SearchConfig, *, explore: bool = False, leaves: int = 1
    ) -> None:
        super().__init__(model.game)
        self.model = model
        self.search = config
        self._searcher = Searcher(self.game, model.evaluate, config, explore=explore, leaves=leaves)

    def choose(self, states: States, histories: Sequence[Sequence[int]], seed: int) -> Actions:
        size = max(1, MAX_NODES // self.search.simulations)
        parts = [
            self._searcher.search(
                states[first : first + size],
                seed=seed + first,
                move_numbers=[len(history) for history in histories[first : first + size]],
            ).action
            for first in range(0, len(states), size)
        ]
        return np.concatenate(parts).astype(np.int64)
