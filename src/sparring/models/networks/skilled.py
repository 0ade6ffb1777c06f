"""A pattern network with one more input: the skill of the person whose move it predicts."""

import torch
from torch import Tensor, nn

from sparring.config.schema import NetworkConfig
from sparring.games import Game
from sparring.models.inference.model import describe
from sparring.models.networks.graph import Graph
from sparring.models.networks.pattern import PatternNetwork
from sparring.models.networks.symmetry import TiedLinear
from sparring.models.skill import LEVELS_KEY, SKILL, Levels


class SkilledNetwork(PatternNetwork):
    """Every bias has a slope, by which it moves for each unit of skill."""

    def __init__(self, game: Game, config: NetworkConfig, levels: Levels) -> None:
        super().__init__(game, config)
        self.levels = levels
        self.slopes = nn.ParameterList(torch.zeros_like(each.bias) for each in self._layers())

    def _layers(self) -> tuple[TiedLinear, ...]:
        return (*self.hidden, self.heads)

    def _slopes_of(self, layer: TiedLinear) -> Tensor:
        slopes: Tensor = self.slopes[self._layers().index(layer)]
        return slopes

    def _in_parts(self, layer: TiedLinear, skill: Tensor | None) -> tuple[Tensor, Tensor]:
        bias, matrices = layer.in_parts()
        if skill is None:
            return bias, matrices
        return torch.addcmul(bias, layer.bias_in_parts(self._slopes_of(layer)), skill), matrices

    def _trace_layer(self, graph: Graph, x: str, layer: TiedLinear, rows: slice) -> str:
        weight, bias, slopes = *layer.untied(), self._slopes_of(layer)[layer.bias_index]
        shift = graph.op("Mul", graph.constant(slopes[rows]), SKILL)
        shifted = graph.op("Add", graph.constant(bias[rows]), shift)
        return graph.op("Gemm", x, graph.constant(weight[rows]), shifted, transB=1)

    def _new_graph(self) -> Graph:
        graph = Graph(half=True)
        graph.optional_input(SKILL, 0)
        return graph

    def _metadata(self) -> dict[str, str]:
        return describe(self.encoding) | {LEVELS_KEY: self.levels.model_dump_json()}
