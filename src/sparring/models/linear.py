"""The classic learners' binary-linear evaluator: a weight for each arrangement of a pattern."""

import numpy as np

from sparring.config.schema import MAX_STAGES
from sparring.games import Floats, States, exchanges_players, mover_sign, with_stones
from sparring.games.encoding import Encoding

POLICY_SHARPNESS = 8.0  # logits for each unit of value


class Linear:
    """It starts from zero weights, and gives a turned or mirrored board the same value."""

    hidden = 0  # units

    def __init__(self, encoding: Encoding, stages: int) -> None:
        if not 1 <= stages <= MAX_STAGES:
            raise ValueError(f"stages must be from 1 to {MAX_STAGES}")
        self.encoding, self.stages = encoding, stages
        self.game = game = with_stones(encoding.game, "a linear model")
        # A pattern is read once in each orientation. One that exchanges the players reads the
        # other mover's table.
        exchanges = exchanges_players(game)
        reads: dict[tuple[tuple[int, ...], int], None] = {}
        for (cells, *_), offset in zip(encoding.groups_by_pattern, encoding.tables, strict=True):
            for image, exchanged in zip(game.cell_images, exchanges.tolist(), strict=True):
                reads[tuple(image[cells].tolist()), offset + exchanged * encoding.table_size] = None
        groups, offsets = zip(*reads, strict=True)
        self.native = game.Linear(groups, offsets, encoding.table_size, stages)
        self.weights = self.native.weights

    def evaluate(self, states: States) -> tuple[Floats, Floats]:
        """As a network would answer, for the tree search. A move's logit is from its afterstate."""
        game, signs = self.game, mover_sign(self.game, states)
        rows, actions = np.nonzero(game.legal(states))
        logits = np.zeros((len(states), game.actions), np.float32)
        afterstates = self.native.values(game.play(states[rows], actions))
        logits[rows, actions] = POLICY_SHARPNESS * signs[rows] * afterstates
        return logits, np.asarray(signs * self.native.values(states), np.float32)
