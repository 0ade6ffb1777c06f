"""Gives a network's weights to a wider or deeper one, which then plays as it does."""

from functools import singledispatch

import numpy as np
import torch
from torch import Tensor

from sparring.config.schema import NetworkConfig
from sparring.games import Game
from sparring.models.networks.network import Network
from sparring.models.networks.pattern import PatternNetwork
from sparring.models.networks.resnet import NormedConv, ResNet

NEW_BLOCK_BIAS = 0.25  # nearer to zero, its ReLUs die in the first steps


def can_widen(old: NetworkConfig, new: NetworkConfig, game: Game) -> bool:
    def fixed(network: NetworkConfig) -> object:
        patterns, shape = network.architecture.patterns(game), network.architecture
        tied = shape.is_dense and (network.symmetric or game.symmetries == 1)
        tables = patterns and (patterns, network.embedding, network.pieces or game.pieces)
        return shape.widens, shape.is_dense, tied, tables

    is_larger = new.width >= old.width and new.blocks >= old.blocks
    return new.architecture.widens and is_larger and fixed(old) == fixed(new)


@singledispatch
def widen(old: Network, new: Network) -> None:
    """New units keep their random inputs, and at first nothing old listens to them."""
    raise NotImplementedError(old.spec.network.kind)


@widen.register
@torch.no_grad()
def _widen_dense(old: PatternNetwork, new: PatternNetwork) -> None:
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


@widen.register
@torch.no_grad()
def _widen_resnet(old: ResNet, new: ResNet) -> None:
    # Adam moves every weight as far, so those that start smaller than the trained ones would jump.
    trained = old.blocks[-1].get_submodule("first")
    for layer in new.blocks.modules():
        if isinstance(layer, NormedConv):
            layer.conv.weight.normal_(0, float(trained.get_parameter("conv.weight").std()))
            layer.norm.get_buffer("running_var").fill_(
                trained.get_buffer("norm.running_var").mean()
            )
    tensors = new.state_dict()
    for name, before in old.state_dict().items():
        after = tensors[name]
        if name.endswith(".bias.weight"):  # its inputs are the means and then the maxima
            before, after = before.unflatten(1, (2, -1)), after.unflatten(1, (2, -1))
        _put_in_corner(before, after)
    for block in new.blocks[len(old.blocks) :]:  # each adds nothing
        block.get_parameter("second.norm.weight").zero_()


def _put_in_corner(before: Tensor, after: Tensor) -> None:
    """The old rows get zeros for their new columns."""
    corner = tuple(map(slice, before.shape))
    after[corner[:1]] = 0
    after[corner] = before
