"""Which of a run's positions are recent, and the classic learners' window of whole games."""

from abc import ABC, abstractmethod

import numpy as np
from numpy.typing import NDArray

from sparring.config.schema import ReplayConfig
from sparring.games import Game, States
from sparring.migrations.replay import played_again
from sparring.replay.batch import GameBatch


class Ring(ABC):
    """The newest rows. Its length is how many of them are sampled, which grows with the run.

    Row n of all those added lies at n modulo the capacity.
    """

    extra_rows = 0  # for each game, beyond its positions

    def __init__(self, config: ReplayConfig) -> None:
        self._config = config
        self.capacity = config.window_positions
        self.added = 0
        self.positions_before = 0  # played by the run but never added, as after a resume
        self.first_row = 0  # of all those added: no earlier one is sampled

    def __len__(self) -> int:
        config = self._config
        share = int(config.window_fraction * (self.positions_before + self.added))
        return min(max(share, config.min_positions), self.added - self.first_row, self.capacity)

    @abstractmethod
    def add(self, batch: GameBatch) -> None:
        """Each game is held once, in however many orientations it comes."""


def whole_games(game: Game, batch: GameBatch) -> list[States]:
    """Each game's stored states in order, its last included."""
    if batch.state.ndim > 2:
        return played_again(game, batch.columns())
    ends = np.cumsum(batch.length)
    states = np.insert(batch.state, ends, batch.final_state, axis=0)
    return np.split(states, ends + np.arange(1, len(ends) + 1))[:-1]


class GameWindow(Ring):
    """The newest games' positions in order, each game's last one included."""

    extra_rows = 1

    def __init__(self, game: Game, config: ReplayConfig) -> None:
        super().__init__(config)
        self._rows = np.zeros((self.capacity, game.stored_words), np.uint64)
        self._game, self._longest_game = game, 0

    def add(self, batch: GameBatch) -> None:
        games = whole_games(self._game, batch.once_each())
        states = np.concatenate([self._rows[:0], *games])
        self._longest_game = max([self._longest_game, *map(len, games)])
        self.added += len(states)
        states = states[-self.capacity :]
        self._rows[np.arange(self.added - len(states), self.added) % self.capacity] = states

    def sample(self, count: int, rng: np.random.Generator) -> tuple[States, NDArray[np.intp]]:
        """About so many positions in a row, up to the end of a game, and where each game ends."""
        count = min(count, len(self))
        oldest = int(rng.integers(count, len(self) + 1))
        ages = oldest - 1 - np.arange(min(oldest, count + self._longest_game + 1))
        states = self._rows.take((self.added - 1 - ages) % self.capacity, axis=0)
        ends = np.flatnonzero(self._game.over(states)) + 1
        ends = ends[: np.searchsorted(ends, count) + 1]
        return states[: ends[-1]], ends
