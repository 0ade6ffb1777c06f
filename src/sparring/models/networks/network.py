"""What every network has: inputs, heads and an ONNX export."""

from abc import ABC, abstractmethod
from typing import Generic, NamedTuple, TypeVar

from torch import Tensor, nn

from sparring.games.encoding import Encoding
from sparring.models.inference.model import describe
from sparring.models.networks.graph import Graph
from sparring.models.networks.inputs import InputLayer

T = TypeVar("T")

MARGIN_UNIT = 0.25  # of the number of cells, so that the margin head's outputs are near 1


class Heads(NamedTuple, Generic[T]):
    """Raw outputs for the mover: tensors in training, and their names in an ONNX graph.

    A game without ownership has only the first two.
    """

    policy: T  # [N, actions], logits before masking
    value: T  # [N, 1], x such that the expected result is tanh(x)
    ownership: T | None = None  # [N, cells], x such that the expected final owner is tanh(x)
    margin: T | None = None  # [N, 1], in MARGIN_UNITs


class Network(nn.Module, ABC):
    def __init__(self, encoding: Encoding, *, with_ramps: bool) -> None:
        super().__init__()
        self.encoding = encoding
        self.inputs = InputLayer(encoding.game, with_ramps=with_ramps)

    def tables(self) -> list[nn.Parameter]:
        """Of these a position reads only a few entries."""
        return []

    def hidden_matrices(self) -> list[nn.Parameter]:
        """The weights that Muon may train."""
        return []

    @abstractmethod
    def forward(self, planes: Tensor, patterns: Tensor) -> Heads[Tensor]:
        """Takes the two arrays of sparring.games.encoding.Inputs."""

    @abstractmethod
    def to_onnx(self, *, search_only: bool = False) -> bytes:
        """The model file. With `search_only`, it has the policy and the value and no more."""


class TracedNetwork(Network):
    """It writes its own ONNX graph."""

    @abstractmethod
    def trace(self, graph: Graph, planes: str, patterns: str) -> Heads[str]:
        """Adds to the graph what forward() computes in eval mode."""

    def to_onnx(self, *, search_only: bool = False) -> bytes:
        game, groups = self.encoding.game, len(self.encoding.groups)
        graph = self._new_graph()
        planes = graph.input(
            "planes",
            "uint8" if game.has_stones else "float32",
            [game.planes, game.rows, game.columns],
        )
        patterns = graph.input("patterns", "int32", [groups]) if groups else ""
        heads = self.trace(graph, planes, patterns)
        graph.output("policy", heads.policy, [game.actions])
        graph.output("value", graph.op("Tanh", heads.value), [1])
        if heads.ownership and heads.margin and not search_only:
            unit = graph.constant(MARGIN_UNIT * game.cells)
            graph.output("ownership", graph.op("Tanh", heads.ownership), [game.cells])
            graph.output("margin", graph.op("Mul", heads.margin, unit), [1])
        return graph.serialise(self._metadata())

    def _new_graph(self) -> Graph:
        return Graph()

    def _metadata(self) -> dict[str, str]:
        return describe(self.encoding)
