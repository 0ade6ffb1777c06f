"""What the actors of all recipes have in common, and what a run asks of them."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pkgutil import resolve_name

import numpy as np

from sparring._core import Starts
from sparring.actors.augment import augment
from sparring.actors.inference import Inference
from sparring.actors.starts import StartSupply
from sparring.config.schema import Config
from sparring.games import get_game
from sparring.games.tables import open_tables
from sparring.models.inference.weights import Weights
from sparring.replay.batch import GameBatch
from sparring.run.exploration import Exploration, as_configured


@dataclass(frozen=True)
class ActorReport:
    """What one call of play() did."""

    games: int = 0
    positions: int = 0
    evaluations: int = 0  # rows through the network
    version_sum: int = 0  # over the positions, to give their mean age
    games_in_flight: int = 1
    int8_error: float | None = None
    fallback: str | None = None  # why the actor is playing with float weights
    moves: int = 0  # searched, in unfinished games too
    simulations: int = 0  # for those
    server_seconds: float = 0.0  # spent waiting for it
    server_lost: str | None = None  # how


@dataclass(frozen=True)
class Effort:
    """How an actor shares out its time."""

    simulations: int  # for the searches that start from now on
    games_in_flight: int  # games beyond so many are played to their end, and not replaced


# With no games wanted an actor hurries through the rest of its own, and keeps the searched moves.
FINISHING = Effort(simulations=2, games_in_flight=0)


class BaseActor(ABC):
    def __init__(
        self, config: Config, source: Weights | Inference, seed: np.random.SeedSequence
    ) -> None:
        self._config, self._game = config, get_game(config.game)
        self._rng = np.random.default_rng(seed)
        self._tables = open_tables(self._game, config.tables) if config.tables else None
        self._starts = [
            StartSupply(self._game, queue, config.actors.level_starts, self._rng)
            for queue in self._open_games()
        ]
        self.explore(as_configured(config))
        self.load(source)

    @abstractmethod
    def load(self, source: Weights | Inference) -> None:
        """New weights, or a server if the recipe uses a GPU."""

    def explore(self, exploration: Exploration) -> None:
        for starts in self._starts:
            starts.explore(exploration)

    def set_effort(self, effort: Effort) -> None:  # noqa: B027
        """An actor that plays one game after another, with no tree, has nothing to share out."""

    def play(self, seconds: float, max_games: int) -> tuple[ActorReport, GameBatch]:
        """Plays until the time is up or `max_games` have finished, and hands over at most those."""
        report, played = self._play(seconds, max_games)
        versions = int(played.version.sum(dtype=np.int64))
        report = replace(
            report, games=played.games, positions=played.positions, version_sum=versions
        )
        return report, augment(self._game, played, self._config.replay.orientations, self._rng)

    @abstractmethod
    def _open_games(self) -> Sequence[Starts]:
        """Readies its self-play, and gives each queue from which that takes start positions."""

    @abstractmethod
    def _play(self, seconds: float, max_games: int) -> tuple[ActorReport, GameBatch]:
        """The games in one orientation. The report leaves out what can be counted in them."""


def new_actor(
    config: Config, source: Weights | Inference, seed: np.random.SeedSequence
) -> BaseActor:
    assert config.recipe.actor
    actor: BaseActor = resolve_name(config.recipe.actor)(config, source, seed)
    return actor
