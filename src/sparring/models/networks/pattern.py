"""The pattern network: Logistello's tables of cell groups, feeding a small residual MLP.

With no patterns it is that MLP alone.
"""

from collections.abc import Sequence
from itertools import accumulate, pairwise

import numpy as np
import torch
from torch import Tensor, nn

from sparring.config.schema import NetworkConfig
from sparring.games import Game
from sparring.games.encoding import Encoding
from sparring.models.networks.graph import Graph
from sparring.models.networks.network import Heads, TracedNetwork
from sparring.models.networks.symmetry import TiedLinear, TiedTable
from sparring.models.symmetry import Parts, commuting_mirrors, layer_images, side_by_side

EMBEDDING_SPREAD = 0.05  # small, so that an arrangement never seen in training says nothing
WHOLE = slice(None)


class PatternNetwork(TracedNetwork):
    plane_members: Tensor  # [parts, 1, inputs in a part that are not from a table]
    output_slots: Tensor  # among the heads' parts

    def __init__(self, game: Game, config: NetworkConfig) -> None:
        patterns = () if config.kind == "mlp" else config.patterns or game.patterns
        super().__init__(Encoding(game, patterns), with_ramps=True)
        self.symmetries = count = game.symmetries if config.symmetric else 1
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
        self._sizes = [head.shape[1] for head in heads]
        for name, array in {
            "plane_members": from_planes[:, None] - read,
            "output_slots": self.heads.outputs.slots,
        }.items():
            self.register_buffer(name, torch.from_numpy(array).contiguous(), persistent=False)

    def tables(self) -> list[nn.Parameter]:
        return [self.table.weight] if self.table else []

    def hidden_matrices(self) -> list[nn.Parameter]:
        return [layer.weight for layer in self.hidden]

    def forward(
        self, planes: Tensor, patterns: Tensor, skill: Tensor | None = None
    ) -> Heads[Tensor]:
        """What trace() says plainly, in the cheaper form that models/symmetry.py explains."""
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
            x = transformed(self.table(patterns)).view(parts, rows, -1)
            sums = torch.baddbmm(sums, matrices[..., : self._from_table], x.mT)
        x = transformed(transformed(sums).relu_())  # it stays transformed between the layers
        for block in self.hidden[1:]:
            x = torch.addmm(x, transform, layer(block, x).relu_())
        outputs = layer(self.heads, x).view(-1, rows).index_select(0, self.output_slots)
        return Heads(*outputs.T.contiguous().split(self._sizes, dim=1))

    def trace(self, graph: Graph, planes: str, patterns: str) -> Heads[str]:
        x = self.inputs.trace(graph, planes)
        if self.table:
            looked_up = graph.op("Gather", graph.constant(self.table.untied()), patterns)
            x = graph.op("Concat", graph.op("Flatten", looked_up), x, axis=1)
        x = graph.op("Relu", self._trace_layer(graph, x, self.stem, WHOLE))
        for block in self.hidden[1:]:
            x = graph.op("Add", x, graph.op("Relu", self._trace_layer(graph, x, block, WHOLE)))
        heads = (slice(*ends) for ends in pairwise(accumulate(self._sizes, initial=0)))
        return Heads(*(self._trace_layer(graph, x, self.heads, rows) for rows in heads))

    def _in_parts(self, layer: TiedLinear, skill: Tensor | None) -> tuple[Tensor, Tensor]:
        return layer.in_parts()

    def _trace_layer(self, graph: Graph, x: str, layer: TiedLinear, rows: slice) -> str:
        return graph.linear(x, *(whole[rows] for whole in layer.untied()))

    def untrace(self, constants: Sequence[Tensor]) -> None:
        """Takes its weights from the constants that trace() wrote, in their order."""
        rest = list(constants)
        for buffer in self.inputs.buffers():
            buffer.copy_(rest.pop(0))
        if self.table:
            self.table.tie(rest.pop(0))
        layers = list(zip(rest[::2], rest[1::2], strict=True))
        hidden, heads = layers[: -len(self._sizes)], layers[-len(self._sizes) :]
        for layer, weights in zip(self.hidden, hidden, strict=True):
            layer.tie(*weights)
        self.heads.tie(*(torch.cat(part) for part in zip(*heads, strict=True)))
