"""What every network has: inputs, heads and an ONNX export."""

import copy
from abc import ABC, abstractmethod
from typing import Generic, NamedTuple, TypeVar

import torch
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
    is_symmetric = False  # whether a turned board gets the same answer, turned, untaught
    is_pure = False  # whether forward() changes nothing, and takes each row by itself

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

    def why_uncapturable(self) -> str | None:
        """What it does that a CUDA graph could not repeat."""
        return None

    def frozen(self, dtype: torch.dtype) -> nn.Module:
        """A copy that only plays, in its fastest form. It shares no tensor with this one."""
        return _Autocast(copy.deepcopy(self), dtype)

    @abstractmethod
    def forward(self, planes: Tensor) -> Heads[Tensor]:
        """From observations [N, planes, rows, columns]."""

    @abstractmethod
    def to_onnx(self, *, search_only: bool = False) -> bytes:
        """The model file. With `search_only`, it has the policy and the value and no more."""


class _Autocast(nn.Module):
    def __init__(self, network: Network, dtype: torch.dtype) -> None:
        super().__init__()
        self.network, self._dtype = network, dtype

    def forward(self, planes: Tensor) -> Heads[Tensor]:
        with in_precision(planes.device, self._dtype):
            heads: Heads[Tensor] = self.network(planes)
        return heads


def in_precision(device: torch.device, dtype: torch.dtype) -> torch.autocast:
    """With no cache of cast weights, which would go stale in a CUDA graph."""
    return torch.autocast(device.type, dtype, dtype != torch.float32, cache_enabled=False)


class TracedNetwork(Network):
    """It writes its own ONNX graph."""

    @abstractmethod
    def trace(self, graph: Graph, planes: str, patterns: str) -> Heads[str]:
        """Adds to the graph what forward() computes in eval mode."""

    def to_onnx(self, *, search_only: bool = False) -> bytes:
        game, groups = self.encoding.game, len(self.encoding.groups)
        graph = self._new_graph()
        shape = [game.planes, game.rows, game.columns]
        planes = graph.input("planes", self.encoding.dtype.name, shape)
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
