"""A ResNet with global pooling, after KataGo (Wu 2019, section 3.3)."""

import copy
from collections.abc import Mapping
from contextlib import ExitStack
from functools import partial

import torch
from torch import Tensor, nn
from torch.nn.functional import avg_pool2d, max_pool2d

from sparring.config.schema import NetworkConfig
from sparring.games import Game
from sparring.games.encoding import Encoding
from sparring.models.architectures import POOL_EVERY
from sparring.models.networks.network import BuiltInNetwork, Heads, unfold_norm

HEAD_CHANNELS = 32
SUMMARY_UNITS = 64
SKETCH_CHANNELS = 2
MOST_SPARE_ACTIONS = 3


def _pool(x: Tensor) -> Tensor:
    """[N, C, rows, columns] -> [N, 2C, 1, 1]: each channel's mean and maximum over the board."""
    if x.is_cuda:
        return torch.cat([x.mean((2, 3), keepdim=True), x.amax((2, 3), keepdim=True)], dim=1)
    # On a CPU those two and their gradients would take a fifth of a step.
    return torch.cat([pool(x, x.shape[2:]) for pool in (avg_pool2d, max_pool2d)], dim=1)


class NormedConv(nn.Module):
    """A convolution and its batch normalisation, then any skip connection, and a ReLU."""

    def __init__(self, inputs: int, outputs: int, size: int) -> None:
        super().__init__()
        self.conv = nn.Conv2d(inputs, outputs, size, padding=size // 2, bias=False)
        self.norm = nn.BatchNorm2d(outputs)

    def forward(self, x: Tensor, skip: Tensor | None = None) -> Tensor:
        return _activated(self.norm(self.conv(x)), skip)

    def unfold(self, bias: Tensor, _conv: object, _inputs: object, sums: Tensor) -> None:
        unfold_norm(self.norm, bias, sums)


class FoldedConv(nn.Module):
    """A NormedConv that only plays. With the normalisation folded in, cuDNN makes it one kernel."""

    def __init__(self, source: NormedConv) -> None:
        super().__init__()
        self.conv = nn.utils.fuse_conv_bn_eval(source.conv, source.norm)
        self._padding = [size // 2 for size in self.conv.kernel_size]

    def forward(self, x: Tensor, skip: Tensor | None = None) -> Tensor:
        weight, ones = self.conv.weight, [1, 1]
        x, how = x.to(weight.dtype), (self.conv.bias, ones, self._padding, ones, 1)
        if not x.is_cuda:
            return _activated(self.conv(x), skip)
        if skip is None:
            return torch.cudnn_convolution_relu(x, weight, *how)
        return torch.cudnn_convolution_add_relu(x, weight, skip, 1.0, *how)


def _activated(x: Tensor, skip: Tensor | None) -> Tensor:
    return (x if skip is None else x.add_(skip)).relu_()


class Block(nn.Module):
    """With pooling, the whole board biases every cell: parity and mobility are not local."""

    def __init__(self, width: int, *, pooled: bool) -> None:
        super().__init__()
        self.first = NormedConv(width, width, 3)
        self.bias = nn.Conv2d(2 * width, width, 1) if pooled else None
        self.second = NormedConv(width, width, 3)
        nn.init.constant_(self.second.norm.weight, 0.1)  # a new block is close to the identity

    def forward(self, x: Tensor) -> Tensor:
        inner = self.first(x)
        if self.bias is not None:
            inner = (inner + self.bias(_pool(inner))).relu_()
        result: Tensor = self.second(inner, x)
        return result


class ResNet(BuiltInNetwork):
    """A stone game says which action fills each cell. In any other game the network finds out: its
    summary sees where things are, and it has a head for each cell if the actions come by the cell.
    """

    cell_to_action: Tensor | None  # [cells, actions]: credits a cell's logit to its action
    layouts: Tensor | None  # [layouts, actions]: each action's place among the cells' outputs

    def __init__(self, game: Game, config: NetworkConfig) -> None:
        super().__init__(Encoding(game, ()), config)
        self.stem = NormedConv(game.planes, config.width, 3)
        self.blocks = nn.ModuleList(
            Block(config.width, pooled=i % POOL_EVERY == 1) for i in range(config.blocks)
        )
        self.neck = NormedConv(config.width, HEAD_CHANNELS, 1)
        self.summary = nn.Linear(2 * HEAD_CHANNELS, SUMMARY_UNITS)
        incidence = torch.eye(game.actions)[list(game.cell_actions)] if game.cell_actions else None
        layouts = None if game.cell_actions else _layouts(game.actions, game.cells)
        self.register_buffer("cell_to_action", incidence, persistent=False)
        self.register_buffer("layouts", layouts, persistent=False)
        self.cell_policy = self.sketch = self.places = self.ownership = self.margin = None
        if game.cell_actions or layouts is not None:
            channels = 1 if layouts is None else int(layouts.max()) // game.cells + 1
            self.cell_policy = nn.Conv2d(HEAD_CHANNELS, channels, 1)
        if not game.cell_actions:
            self.sketch = nn.Conv2d(HEAD_CHANNELS, SKETCH_CHANNELS, 1)
            self.places = nn.Linear(SKETCH_CHANNELS * game.cells, SUMMARY_UNITS)
        self.board_policy = nn.Linear(SUMMARY_UNITS, game.actions)
        self.value = nn.Linear(SUMMARY_UNITS, game.values)
        if game.has_ownership:
            self.ownership = nn.Conv2d(HEAD_CHANNELS, 1, 1)
            self.margin = nn.Linear(SUMMARY_UNITS, 1)
        _channels_last(self)

    def hidden_matrices(self) -> list[nn.Parameter]:
        layers = (each for each in self.modules() if isinstance(each, NormedConv))
        return [layer.get_parameter("conv.weight") for layer in layers]

    def frozen(self, dtype: torch.dtype) -> nn.Module:
        folded = copy.deepcopy(self)
        for name, module in self.named_modules():
            if isinstance(module, NormedConv):
                folded.set_submodule(name, FoldedConv(module))
        _channels_last(folded)
        return folded.to(dtype)

    def forward(self, planes: Tensor) -> Heads[Tensor]:
        x = self.stem(self.inputs.scaled(planes).contiguous(memory_format=torch.channels_last))
        for block in self.blocks:
            x = block(x)
        x = self.neck(x)
        summary = self.summary(_pool(x).flatten(1))
        if self.sketch and self.places:
            summary = summary + self.places(self.sketch(x).flatten(1))
        summary = summary.relu()
        policy = self.board_policy(summary)
        if self.cell_policy:
            cells = self.cell_policy(x).flatten(1)
            if self.layouts is None:
                policy = policy + cells @ self.cell_to_action
            for places in () if self.layouts is None else self.layouts:
                policy = policy + cells.index_select(1, places)
        if not (self.ownership and self.margin):
            return Heads(policy, self.value(summary))
        ownership = self.ownership(x).flatten(1)
        return Heads(policy, self.value(summary), ownership, self.margin(summary))

    def tensors(self) -> dict[str, Tensor]:
        found = self.inputs.tensors()
        for name, layer in self.named_modules():
            if isinstance(layer, NormedConv):
                layer = nn.utils.fuse_conv_bn_eval(layer.conv, layer.norm)
            if isinstance(layer, nn.Conv2d | nn.Linear) and layer.bias is not None:
                found |= {f"{name}.weight": layer.weight, f"{name}.bias": layer.bias}
        if self.cell_to_action is not None:
            found["incidence.weight"] = self.cell_to_action.T
        if self.layouts is not None:
            found["policy.places"] = self.layouts
        return found

    def load(self, tensors: Mapping[str, Tensor], typical: Tensor) -> None:
        self.inputs.load(tensors)
        with ExitStack() as hooks:
            for name, layer in self.named_modules():
                if isinstance(layer, NormedConv):
                    layer.conv.weight.copy_(tensors[f"{name}.weight"])
                    unfold = partial(layer.unfold, tensors[f"{name}.bias"])
                    hooks.enter_context(layer.conv.register_forward_hook(unfold))
                elif f"{name}.weight" in tensors:
                    layer.load_state_dict({k: tensors[f"{name}.{k}"] for k in ("weight", "bias")})
            self(typical)


def _channels_last(network: nn.Module) -> None:
    """The layout that fast convolutions want, on a CPU and on a GPU."""
    network.to(memory_format=torch.channels_last)  # type: ignore[call-overload]


def _layouts(actions: int, cells: int) -> Tensor | None:
    """With k actions for each cell, they are numbered kind by kind or else cell by cell. Both ways
    get k channels, and a few actions at the end, such as a pass, share one more.
    """
    kinds, rest = divmod(actions, cells)
    if not kinds or rest > MOST_SPARE_ACTIONS:
        return None
    by_kind = torch.arange(kinds * cells)
    ways = [by_kind, kinds * cells + by_kind % kinds * cells + by_kind // kinds][: min(kinds, 2)]
    spare = len(ways) * kinds * cells + torch.arange(rest)
    return torch.stack([torch.cat([way, spare]) for way in ways])
