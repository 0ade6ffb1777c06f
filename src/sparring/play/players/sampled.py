"""Search in a game that hides something: over states that the mover cannot tell from the true one.

native/hidden/search.hpp has both kinds.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from sparring.config.schema import MAX_SIMULATIONS
from sparring.games import Floats, Game, States
from sparring.heartbeat import beat
from sparring.models.inference.model import Model
from sparring.play.players.options import Options
from sparring.play.players.player import Actions, Player
from sparring.replay.batch import by_action

SEARCHES = ("ismcts", "pimc")
SIMULATIONS = 1000
SHARED_SAMPLES = 64  # at least
SIMULATIONS_FOR_A_SAMPLE = {"ismcts": 16, "pimc": 50}
MAX_SAMPLES = 10_000


class SampledSearchPlayer(Player):
    """With no `model` it values a leaf by a random game."""

    def __init__(
        self, game: Game, search: str, options: Options, model: Model | None = None
    ) -> None:
        super().__init__(game)
        if not game.can_be_sampled:
            raise options.error(
                f"{search} has to guess what is hidden, and in {game.name} it cannot do that by "
                "playing the game again; the game needs a resample()"
            )
        self._apart = search == "pimc"
        self.simulations = options.integer("sims", SIMULATIONS, 1, MAX_SIMULATIONS)
        usual = self.simulations // SIMULATIONS_FOR_A_SAMPLE[search]
        usual = min(max(usual, 1 if self._apart else SHARED_SAMPLES), MAX_SAMPLES)
        self._samples = options.integer("samples", usual, 1, MAX_SAMPLES)
        self._searcher: Any = game
        if model:
            self.model, self._searcher = model, model.kernel or game.evaluator(model.evaluate)

    def choose(self, states: States, histories: Sequence[Sequence[int]], seed: int) -> Actions:
        actions = [
            self._search(state, seed + i)["action"] for i, state in enumerate(states[:, None])
        ]
        return np.array(actions, np.int64).ravel()

    def analyse(self, state: States) -> tuple[float, Floats]:
        """The value of its move, and each action's share of the visits."""
        found = self._search(state, 0)
        policy = by_action(
            found["legal_count"], found["legal"], found["probability"], self.game.actions
        )
        return float(found["value"][0]), policy[0]

    def _search(self, state: States, seed: int) -> dict[str, Any]:
        beat()
        settings = self.simulations, self._samples, self._apart
        return dict(self._searcher.sampled_search(state, *settings, seed))
