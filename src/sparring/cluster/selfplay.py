"""The self-play actors on Ray."""

import math
import os
from collections.abc import Callable

import numpy as np

from sparring.actors.actor import Actor, ActorReport
from sparring.cluster.role import CALL_SECONDS, Ref, Role
from sparring.config.schema import Config
from sparring.inference.weights import Weights
from sparring.replay.batch import GameBatch
from sparring.run.exploration import Exploration

NICENESS = 5  # where CPUs are shared, the learner goes first and self-play fills the rest


class SelfPlayActor:
    def __init__(self, config: Config, seed: np.random.SeedSequence) -> None:
        os.nice(NICENESS)
        self._config, self._seed = config, seed
        self._actor: Actor | None = None

    def play(
        self, weights: Weights | None, max_games: int, exploration: Exploration
    ) -> tuple[ActorReport, GameBatch]:
        """`weights` is None when there are no newer ones."""
        if self._actor is None:
            assert weights is not None
            self._actor = Actor(self._config, weights, self._seed)
        elif weights is not None:
            self._actor.load(weights)
        self._actor.explore(exploration)
        return self._actor.play(CALL_SECONDS, max_games)


def actor_seed(config: Config, slot: int) -> np.random.SeedSequence:
    """Different for every slot and every start, or a resumed run would replay its first games."""
    return np.random.SeedSequence([config.seed or 0, slot, int.from_bytes(os.urandom(8))])


class SelfPlayRole(Role):
    def __init__(self, config: Config, slot: int) -> None:
        seed = actor_seed(config, slot)
        super().__init__(f"actor {slot}", SelfPlayActor, config, seed, num_cpus=1)
        self.slot = slot
        self.quota = 0  # the most games that its current call may return
        self.version: int | None = None


class SelfPlay:
    """Keeps every actor playing, with the newest weights."""

    def __init__(
        self, config: Config, count: int, on_games: Callable[[int, ActorReport, Ref], None]
    ) -> None:
        self.roles = [SelfPlayRole(config, slot) for slot in range(count)]
        self._batch_games = config.actors.max_games_in_flight
        self._on_games = on_games

    def dispatch(
        self, version: int, weights: Ref, games_wanted: float, exploration: Exploration
    ) -> None:
        """`games_wanted` may be infinite. Quotas never add up to more, so a limit is exact."""
        unassigned = games_wanted - sum(role.quota for role in self.roles)
        share = math.ceil(min(games_wanted / len(self.roles), self._batch_games))
        for role in self.roles:
            if not role.busy and unassigned > 0:
                role.quota = int(min(share, unassigned))
                unassigned -= role.quota
                self._play(role, weights if role.version != version else None, exploration)
                role.version = version

    def _play(self, role: SelfPlayRole, weights: Ref | None, exploration: Exploration) -> None:
        def played(report: ActorReport, batch: Ref) -> None:
            role.quota = 0
            self._on_games(role.slot, report, batch)

        role.call_for_ref("play", weights, role.quota, exploration, then=played)
