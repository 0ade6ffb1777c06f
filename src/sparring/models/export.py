"""A spec and its tensors as a model file: an ONNX graph that takes the game's observation."""

from collections.abc import Sequence

import numpy as np

from sparring.games.encoding import Encoding
from sparring.models.architectures import MARGIN_UNIT, trace
from sparring.models.graph import Graph
from sparring.models.skill import SKILL
from sparring.models.spec import CLASSIC_WEIGHTS, OBSERVATION, NamedTensors, Spec

FEATURES = "features"  # the input of a classic model whose game cannot trace them


def to_onnx(spec: Spec, encoding: Encoding, tensors: NamedTensors) -> bytes:
    graph, game = _Layers(tensors, encoding), encoding.game
    if spec.is_classic:
        score = (_sum_of_patterns if encoding.groups else _value_of_features)(graph, spec)
        graph.output("value", graph.op("Tanh", score), 1)
        return graph.serialise(spec.metadata())
    planes = graph.planes()
    if spec.levels:
        graph.optional_input(SKILL, 0)
    heads = trace(graph, planes, spec, encoding)
    graph.output("policy", heads.policy, game.actions)
    graph.output("value", graph.op("Tanh", heads.value), 1)
    if heads.ownership and heads.margin:
        graph.output("ownership", graph.op("Tanh", heads.ownership), game.cells)
        graph.output("margin", graph.op("Mul", heads.margin, MARGIN_UNIT * game.cells), 1)
    return graph.serialise(spec.metadata())


class _Layers(Graph):
    """Whatever comes before the stem stays `exact`: a count or an index must not be rounded."""

    def __init__(self, tensors: NamedTensors, encoding: Encoding) -> None:
        super().__init__(tensors)
        self.encoding, self.game = encoding, encoding.game

    def planes(self) -> str:
        game, observation = self.game, self.input(OBSERVATION, self.encoding.shape)
        return self.reshape(observation, -1, game.planes, game.rows, game.columns)

    def digits(self, planes: str) -> str:
        """[N, cells], as Encoding defines them."""
        game = self.game
        pieces = self.take(self.reshape(planes, -1, game.planes, game.cells), range(game.pieces))
        return self.sum(self.op("Mul", pieces, np.arange(game.pieces)[:, None] + 1), 1)

    def numbers(self, digits: str, groups: Sequence[Sequence[int]]) -> str:
        """[N, groups], as integers. No observation can lead outside a table."""
        base, longest = self.encoding.base, max(map(len, groups))
        padded = self.op("Pad", digits, self.constant([0, 0, 0, 1], np.int64))  # an empty cell
        cells = [[*each, *[self.game.cells] * (longest - len(each))] for each in groups]
        read = self.op("Mul", self.take(padded, cells), base ** np.arange(longest))
        numbers = self.op("Max", self.cast(self.sum(read, 2), np.int32), self.integers(0))
        return self.op("Min", numbers, self.integers([base ** len(each) - 1 for each in groups]))

    def integers(self, values: int | Sequence[int]) -> str:
        return self.constant(values, np.int32)

    def look_up(self, planes: str, name: str, size: int) -> str:
        numbers = self.numbers(self.digits(planes), self.encoding.groups)
        rows = self.op("Add", numbers, self.integers(self.encoding.offsets))
        self.exact = False
        found = self.flatten(self.op("Gather", self.tensor(name), rows))
        self.exact = True
        return found

    def _parameters(self, name: str) -> list[str]:
        self.exact &= name != "stem"
        names = (f"{name}.{part}" for part in ("weight", "bias"))
        found = [self.tensor(each) for each in names if self.has(each)]
        if self.has(f"{name}.slope"):
            found[1] = self.op("Add", found[1], self.op("Mul", f"{name}.slope", SKILL))
        return found

    def dense(self, x: str, name: str, size: int | None) -> str:
        x = self.flatten(x) if name in ("ramps", "summary", "places") else x
        return self.op("Gemm", x, *self._parameters(name), transB=1)

    def conv(self, x: str, name: str, size: int | None, side: int) -> str:
        return self.op("Conv", x, *self._parameters(name), pads=[side // 2] * 4)

    def ramps(self, x: str, name: str) -> str:
        return self.op("Clip", self.dense(x, name, None), 0, 1)

    def pool(self, x: str) -> str:
        # MaxPool has an int8 kernel and GlobalMaxPool has none.
        highest = self.op("MaxPool", x, kernel_shape=[self.game.rows, self.game.columns])
        return self.join(self.op("GlobalAveragePool", x), highest)

    def rows(self, name: str) -> int:
        return len(self.tensors[name])

    def pick(self, x: str, name: str, row: int) -> str:
        return self.op("Gather", x, self.op("Gather", name, self.integers(row)), axis=1)

    def scaled(self, x: str, name: str) -> str:
        return self.op("Mul", x, self.tensor(name))

    def relu(self, x: str) -> str:
        return self.op("Relu", x)

    def add(self, x: str, y: str) -> str:
        return self.op("Add", x, y)

    def flatten(self, x: str) -> str:
        return self.op("Flatten", x)

    def join(self, *parts: str) -> str:
        return self.op("Concat", *parts, axis=1) if len(parts) > 1 else parts[0]


def _sum_of_patterns(graph: _Layers, spec: Spec) -> str:
    """As native/models/linear/evaluator.hpp, where the parity of the stones gives the mover."""
    encoding, op, integers = graph.encoding, graph.op, graph.integers
    groups, offsets = encoding.in_each_orientation()
    digits = graph.digits(graph.planes())
    stones = graph.cast(graph.sum(op("Sign", digits), 1, keep=True), np.int32)
    stage = op("Mul", stones, integers(spec.network.stages))
    stage = op("Div", stage, integers(encoding.game.cells + 1))
    both = integers(2 * encoding.table_size)
    shift = op("Mul", op("Mod", stones, integers(2)), integers(encoding.table_size))
    rows = op("Add", op("Add", graph.numbers(digits, groups), integers(offsets)), shift)
    rows = op("Add", op("Mod", rows, both), op("Mul", stage, both))
    return graph.sum(op("Gather", CLASSIC_WEIGHTS, rows), 1, keep=True)


def _value_of_features(graph: _Layers, spec: Spec) -> str:
    """As native/models/linear/feature_value.hpp. All stages but the position's own score 0."""
    stages, hidden, count = spec.network.stages, spec.network.hidden, graph.encoding.features
    features = graph.reshape(graph.input(FEATURES, [stages * count]), -1, stages, 1, count)
    weights = graph.reshape(CLASSIC_WEIGHTS, stages, -1, max(1, hidden))
    if not hidden:
        return graph.sum(graph.flatten(graph.op("MatMul", features, weights)), 1, keep=True)
    units = graph.relu(graph.op("MatMul", features, graph.take(weights, range(count))))
    terms = graph.op("Mul", units, graph.take(weights, [count]))
    return graph.sum(graph.flatten(terms), 1, keep=True)
