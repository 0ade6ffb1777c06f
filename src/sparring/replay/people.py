"""Recorded games together with who played them, for imitation."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from sparring.replay.batch import GameBatch

GAMES_AT_ONCE = 4000
LEFT_OUT = -1  # in place of a player whose moves are not imitated
NAMELESS = 0


@dataclass(frozen=True)
class PlayedGames:
    batch: GameBatch
    players: NDArray[np.int64]  # [games, 2]: each side's number, NAMELESS or LEFT_OUT
    keys: NDArray[np.uint64]  # [games]: the same for games with the same moves

    def __len__(self) -> int:
        return len(self.keys)

    def select(self, chosen: NDArray[np.bool_]) -> "PlayedGames":
        batch = self.batch.select(np.flatnonzero(chosen))
        return PlayedGames(batch, self.players[chosen], self.keys[chosen])

    def parts(self) -> Iterator["PlayedGames"]:
        part = np.arange(len(self)) // GAMES_AT_ONCE
        return (self.select(part == each) for each in np.unique(part))

    def movers(self) -> NDArray[np.int64]:
        """The player of each row."""
        return self.players[np.repeat(np.arange(len(self)), self.batch.length), self.batch.mover]

    def choices(self) -> NDArray[np.bool_]:
        """The rows in which someone who is imitated had more than one move."""
        return np.asarray((self.movers() != LEFT_OUT) & (self.batch.legal_count > 1))
