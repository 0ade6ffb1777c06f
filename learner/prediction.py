"""How well a player foretells the moves that people made."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from sparring.games import Floats, Game, States
from sparring.games.people import phases
from sparring.models.inference.model import Model
from sparring.models.inference.weights import Probe
from sparring.replay.people import PlayedGames

ROWS_AT_ONCE = 4096


@dataclass(frozen=True)
class Predictions:
    matched: NDArray[np.bool_]  # whether the likeliest move was played
    loss: Floats  # minus the log of the chance of the move that was played


@dataclass(frozen=True)
class Choices:
    """The positions in which a person had more than one move."""

    states: States  # in the game's stored form
    legal: NDArray[np.bool_]
    played: NDArray[np.int16]
    phase: NDArray[np.int64]
    player: NDArray[np.int64]

    @classmethod
    def of(cls, game: Game, games: PlayedGames) -> "Choices":
        lengths, kept = games.batch.length, games.choices()
        numbers = np.arange(len(kept)) - np.repeat(np.cumsum(lengths) - lengths, lengths)
        rows = games.batch.only(kept)
        legal, phase = rows.legal_mask(game.actions), phases(game, rows.state, numbers[kept])
        return cls(rows.state, legal, rows.action, phase, games.movers()[kept])

    def __len__(self) -> int:
        return len(self.played)

    def predicted(self, model: Model) -> Predictions:
        matched, chances = [], []
        for first in range(0, len(self), ROWS_AT_ONCE):
            rows = slice(first, first + ROWS_AT_ONCE)
            policy = Probe.of(model, self.states[rows], self.legal[rows]).policy
            matched.append(policy.argmax(axis=1) == self.played[rows])
            chances.append(np.take_along_axis(policy, self.played[rows, None], axis=1)[:, 0])
        return Predictions(np.concatenate(matched), -np.log(np.concatenate(chances) + 1e-12))
