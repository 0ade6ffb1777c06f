"""Gives a pattern network's weights to a wider or deeper one, which then plays as it does."""

import numpy as np
import torch

from sparring.config.schema import NetworkConfig
from sparring.games import Game
from sparring.models.networks.pattern import PatternNetwork

NEW_BLOCK_BIAS = 0.25  # nearer to zero, its ReLUs die in the first steps


def can_widen(old: NetworkConfig, new: NetworkConfig, game: Game) -> bool:
    def fixed(network: NetworkConfig) -> object:
        patterns, shape = network.architecture.patterns(game), network.architecture
        tied = network.symmetric or game.symmetries == 1
        return shape.widens, tied, patterns, patterns and (network.embedding, network.pieces)

    is_larger = new.width >= old.width and new.blocks >= old.blocks
    return new.architecture.widens and is_larger and fixed(old) == fixed(new)


@torch.no_grad()
def widen(old: PatternNetwork, new: PatternNetwork) -> None:
    """New units keep their random inputs, and at first nothing old listens to them."""
    if old.table and new.table:
        new.table.weight.copy_(old.table.weight)
    units = np.arange(new.stem.weight_index.shape[0]).reshape(new.symmetries, -1)
    kept = torch.from_numpy(units[:, : old.stem.weight_index.shape[0] // old.symmetries].flatten())
    for before, after in zip(
        (*old.hidden, old.heads), (*new.hidden[: len(old.hidden)], new.heads), strict=True
    ):
        weight, bias = (each.clone() for each in after.untied())
        rows = torch.arange(len(bias)) if after is new.heads else kept
        inputs = torch.arange(-before.weight_index.shape[1], 0)  # any new tables' come first
        columns = inputs if after is new.stem else kept
        weight[rows] = 0
        weight[rows[:, None], columns], bias[rows] = before.untied()
        after.tie(weight, bias)
    for block in new.hidden[len(old.hidden) :]:  # each adds a constant, which the heads take off
        block.weight.zero_()
        block.bias.fill_(NEW_BLOCK_BIAS)
        weight, bias = new.heads.untied()
        new.heads.bias[new.heads.bias_index] = bias - NEW_BLOCK_BIAS * weight.sum(dim=1)
