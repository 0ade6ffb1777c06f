"""The pattern network: Logistello's tables of cell groups, feeding a small residual MLP."""

import torch
from torch import Tensor, nn

from sparring.config.schema import NetworkConfig
from sparring.encoding import Encoding
from sparring.games import Game
from sparring.networks.graph import Graph
from sparring.networks.network import Heads, Network

EMBEDDING_SPREAD = 0.05  # small, so that an arrangement never seen in training says nothing


class PatternNetwork(Network):
    def __init__(self, game: Game, config: NetworkConfig) -> None:
        super().__init__(Encoding(game, config.patterns or game.patterns))
        width = config.width
        features = len(self.encoding.groups) * config.embedding + game.planes * game.cells
        shape = (self.encoding.table_size, config.embedding)
        self.table = nn.Parameter(EMBEDDING_SPREAD * torch.randn(shape))
        self.stem = nn.Linear(features, width)
        self.blocks = nn.ModuleList(nn.Linear(width, width) for _ in range(config.blocks))
        self.policy = nn.Linear(width, game.actions)
        self.value = nn.Linear(width, 1)
        self.ownership = nn.Linear(width, game.cells)
        self.margin = nn.Linear(width, 1)

    def forward(self, planes: Tensor, patterns: Tensor) -> Heads[Tensor]:
        # The same as an embedding, whose backward pass takes twice as long on a CPU.
        rows = patterns.long().reshape(-1, 1).expand(-1, self.table.shape[1])
        looked_up = self.table.gather(0, rows).reshape(len(patterns), -1)
        x = self.stem(torch.cat([looked_up, planes.flatten(1).float()], dim=1)).relu()
        for block in self.blocks:
            x = x + block(x).relu()
        return Heads(self.policy(x), self.value(x), self.ownership(x), self.margin(x))

    def trace(self, graph: Graph, planes: str, patterns: str) -> Heads[str]:
        looked_up = graph.op("Flatten", graph.op("Gather", graph.constant(self.table), patterns))
        x = graph.op("Concat", looked_up, graph.op("Flatten", graph.to_float(planes)), axis=1)
        x = graph.op("Relu", graph.linear(x, self.stem))
        for block in self.blocks:
            assert isinstance(block, nn.Linear)
            x = graph.op("Add", x, graph.op("Relu", graph.linear(x, block)))
        heads = (self.policy, self.value, self.ownership, self.margin)
        return Heads(*(graph.linear(x, head) for head in heads))
