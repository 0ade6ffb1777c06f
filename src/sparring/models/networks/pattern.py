"""The pattern network: Logistello's tables of cell groups, feeding a small residual MLP.

With no patterns it is that MLP alone.
"""

import copy
from collections.abc import Mapping, Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from sparring.config.schema import NetworkConfig
from sparring.games import Game
from sparring.games.encoding import Encoding
from sparring.models.networks.inputs import PatternReader
from sparring.models.networks.network import BuiltInNetwork, Heads
from sparring.models.networks.symmetry import TiedLinear, TiedTable
from sparring.models.symmetry import Parts, commuting_mirrors, layer_images, side_by_side

EMBEDDING_SPREAD = 0.05  # small, so that an arrangement never seen in training says nothing


class PatternNetwork(BuiltInNetwork):
    is_pure = True
    plane_members: Tensor  # [parts, 1, inputs in a part that are not from a table]
    output_slots: Tensor  # among the heads' parts

    def __init__(self, game: Game, config: NetworkConfig) -> None:
        super().__init__(Encoding(game, config.architecture.patterns(game), config.pieces), config)
        self.symmetries = count = game.symmetries if config.symmetric else 1
        self.is_symmetric, self.reader = config.symmetric, PatternReader(self.encoding)
        cells = game.cell_images[:count]
        inputs, units, heads = layer_images(
            self.encoding, count, self.inputs.size, config.embedding, config.width
        )
        mirrors, self.table = commuting_mirrors(cells), None
        members, read = Parts(inputs[mirrors]).members, len(self.encoding.groups) * config.embedding
        self._from_table = int((members[0] < read).sum())  # of each part's inputs, the first
        from_table, from_planes = np.hsplit(members, [self._from_table])
        if read:
            self.table = TiedTable(
                self.encoding, cells, config.embedding, EMBEDDING_SPREAD, from_table
            )
        self.stem = TiedLinear(inputs, units, mirrors)
        blocks = [TiedLinear(units, units, mirrors) for _ in range(config.blocks)]
        self.blocks, self.hidden = nn.ModuleList(blocks), (self.stem, *blocks)
        self.heads = TiedLinear(units, side_by_side(*heads), mirrors)
        self.head_sizes = [head.shape[1] for head in heads]
        for name, array in {
            "plane_members": from_planes[:, None] - read,
            "output_slots": self.heads.outputs.slots,
        }.items():
            self.register_buffer(name, torch.from_numpy(array).contiguous(), persistent=False)

    def tables(self) -> list[nn.Parameter]:
        return [self.table.weight] if self.table else []

    def hidden_matrices(self) -> list[nn.Parameter]:
        return [layer.weight for layer in self.hidden]

    def frozen(self, dtype: torch.dtype) -> nn.Module:
        return _Untied(self, dtype)

    def untied(self) -> list[Tensor]:
        """The table if it has one, and then each plain layer's weight and bias."""
        layers = (each for layer in (*self.hidden, self.heads) for each in layer.untied())
        return [*([self.table.untied()] if self.table else []), *layers]

    def forward(self, planes: Tensor, skill: Tensor | None = None) -> Heads[Tensor]:
        """A GPU is faster at a few large products, and a CPU at less arithmetic."""
        if planes.is_cuda and skill is None:
            return self.forward_untied(planes)
        return self.forward_in_parts(planes, skill)

    def forward_untied(self, planes: Tensor) -> Heads[Tensor]:
        patterns = self.reader(planes) if self.table else None
        return _plainly(self.untied(), self.inputs(planes), patterns, self.head_sizes)

    def forward_in_parts(self, planes: Tensor, skill: Tensor | None = None) -> Heads[Tensor]:
        """The same, in the cheaper form that models/symmetry.py explains."""
        parts, rows, transform = len(self.plane_members), len(planes), self.stem.transform

        def transformed(x: Tensor) -> Tensor:
            """Flattened after the parts, or autograd would copy it for a change in place."""
            return x.flatten(1) if parts == 1 else transform @ x.flatten(1)

        def layer(weights: TiedLinear, x: Tensor) -> Tensor:
            bias, matrices = self._in_parts(weights, skill)
            return transformed(torch.baddbmm(bias, matrices, x.view(parts, -1, rows)))

        bias, matrices = self._in_parts(self.stem, skill)
        x = self.inputs(planes).expand(parts, -1, -1)
        x = x if parts == 1 else x.gather(2, self.plane_members.expand(-1, rows, -1))
        sums = torch.baddbmm(
            bias, matrices[..., self._from_table :], transformed(x).view(parts, rows, -1).mT
        )
        if self.table:
            x = transformed(self.table(self.reader(planes))).view(parts, rows, -1)
            sums = torch.baddbmm(sums, matrices[..., : self._from_table], x.mT)
        x = transformed(transformed(sums).relu_())  # it stays transformed between the layers
        for block in self.hidden[1:]:
            x = torch.addmm(x, transform, layer(block, x).relu_())
        outputs = layer(self.heads, x).view(-1, rows).index_select(0, self.output_slots)
        return Heads(*outputs.T.contiguous().split(self.head_sizes, dim=1))

    def _in_parts(self, layer: TiedLinear, skill: Tensor | None) -> tuple[Tensor, Tensor]:
        return layer.in_parts()

    def _plain(self, layer: TiedLinear) -> dict[str, Tensor]:
        return dict(zip(("weight", "bias"), layer.untied(), strict=True))

    def _layer_names(self) -> dict[TiedLinear, dict[str, int]]:
        """The plain layers that each is made of, with their sizes."""
        names = ["stem", *(f"blocks.{i}" for i in range(len(self.blocks)))]
        width, heads = self.spec.network.width, zip(Heads._fields, self.head_sizes, strict=False)
        hidden = {layer: {name: width} for layer, name in zip(self.hidden, names, strict=True)}
        return hidden | {self.heads: dict(heads)}

    def tensors(self) -> dict[str, Tensor]:
        found = self.inputs.tensors()
        if self.table:
            found["table.weight"] = self.table.untied()
        for layer, sizes in self._layer_names().items():
            for part, whole in self._plain(layer).items():
                rows = torch.split(whole, list(sizes.values()))
                found |= {f"{name}.{part}": each for name, each in zip(sizes, rows, strict=True)}
        return found

    def load(self, tensors: Mapping[str, Tensor], typical: Tensor) -> None:
        self.inputs.load(tensors)
        if self.table:
            self.table.tie(tensors["table.weight"])
        for layer, names in self._layer_names().items():
            parts = ([tensors[f"{name}.{part}"] for name in names] for part in ("weight", "bias"))
            layer.tie(*map(torch.cat, parts))


class _Untied(nn.Module):
    def __init__(self, network: PatternNetwork, dtype: torch.dtype) -> None:
        super().__init__()
        self.inputs, self._head_sizes = copy.deepcopy(network.inputs), network.head_sizes
        self.reader = copy.deepcopy(network.reader) if network.table else None
        self.weights = nn.ParameterList(
            nn.Parameter(each.detach().to(dtype, copy=True), requires_grad=False)
            for each in network.untied()
        )

    def forward(self, planes: Tensor) -> Heads[Tensor]:
        weights, patterns = list(self.weights), self.reader(planes) if self.reader else None
        return _plainly(
            weights, self.inputs(planes).to(weights[0].dtype), patterns, self._head_sizes
        )


def _plainly(
    weights: Sequence[Tensor], x: Tensor, patterns: Tensor | None, head_sizes: list[int]
) -> Heads[Tensor]:
    """The network, from what untied() gives."""
    if patterns is not None:
        table, *weights = weights
        x = torch.cat([table.index_select(0, patterns.flatten()).view(len(x), -1), x], dim=1)
    stem, *blocks, heads = zip(weights[::2], weights[1::2], strict=True)
    x = functional.linear(x, *stem).relu_()
    for block in blocks:
        x = x + functional.linear(x, *block).relu_()
    return Heads(*functional.linear(x, *heads).split(head_sizes, dim=1))
