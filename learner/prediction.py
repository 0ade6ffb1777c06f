"""How well players foretell the moves that people made."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from sparring.games import Floats
from sparring.games.people import phases
from sparring.models.inference.model import Model
from sparring.models.inference.weights import Probe
from sparring.replay.people import PlayedGames

ROWS_AT_ONCE = 4096


@dataclass(frozen=True)
class Predictions:
    """For each position in which a person had more than one move."""

    matched: NDArray[np.bool_]  # [models, positions]: whether the likeliest move was played
    loss: Floats  # [models, positions]: minus the log of the chance of the move that was played
    phase: NDArray[np.int8]
    player: NDArray[np.int32]

    @classmethod
    def of(cls, models: Sequence[Model], games: PlayedGames) -> "Predictions":
        game, count, done = models[0].game, int(games.choice_counts.sum()), 0
        matched, loss = (np.empty((len(models), count), kind) for kind in (bool, np.float32))
        phase, player = np.empty(count, np.int8), np.empty(count, np.int32)
        for part in games.choices(game):
            states, legal = part.batch.state, part.batch.legal_mask(game.actions)
            for rows in np.array_split(np.arange(len(states)), -(-len(states) // ROWS_AT_ONCE)):
                places, played = done + rows, part.batch.action[rows]
                phase[places] = phases(game, states[rows], part.number[rows])
                player[places] = part.player[rows]
                for index, model in enumerate(models):
                    policy = Probe.of(model, states[rows], legal[rows]).policy
                    matched[index, places] = policy.argmax(axis=1) == played
                    loss[index, places] = -np.log(policy[np.arange(len(rows)), played] + 1e-12)
            done += len(states)
        return cls(matched, loss, phase, player)
