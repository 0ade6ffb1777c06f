"""A spec and its tensors as a model file: an ONNX graph that takes the game's observation."""

from collections.abc import Sequence

import numpy as np

from sparring.games.encoding import Encoding
from sparring.models.architectures import MARGIN_UNIT, trace
from sparring.models.graph import Features, Graph
from sparring.models.skill import SKILL
from sparring.models.sparse import trace_sparse
from sparring.models.spec import CLASSIC_WEIGHTS, OBSERVATION, NamedTensors, Spec

FEATURES = "features"  # the input of a classic model whose game cannot trace them
PASSES = "passes"  # the optional input of one that reads patterns, in a game with passes


def to_onnx(spec: Spec, encoding: Encoding, tensors: NamedTensors) -> bytes:
    graph, game = _Layers(tensors, encoding), encoding.game
    if spec.is_classic:
        score = _classic_score(graph, spec.network.stages, spec.network.architecture.hidden)
        graph.output("value", graph.op("Tanh", score), 1)
        return graph.serialise(spec.metadata())
    if spec.is_table:
        _look_up_rows(graph)
        return graph.serialise(spec.metadata())
    planes = graph.planes(graph.input(OBSERVATION, game.shape))
    if spec.levels:
        graph.optional_input(SKILL, 0)
    heads = (
        trace_sparse(graph, planes, game)
        if spec.is_sparse
        else trace(graph, planes, spec, encoding)
    )
    graph.output("policy", heads.policy, game.actions)
    graph.output("value", graph.op("Tanh", heads.value), game.values)
    if heads.ownership and heads.margin:
        graph.output("ownership", graph.op("Tanh", heads.ownership), game.cells)
        graph.output("margin", graph.op("Mul", heads.margin, MARGIN_UNIT * game.cells), 1)
    return graph.serialise(spec.metadata())


class _Layers(Graph):
    """Whatever comes before the stem stays `exact`: a count or an index must not be rounded."""

    def __init__(self, tensors: NamedTensors, encoding: Encoding) -> None:
        super().__init__(tensors)
        self.encoding, self.game = encoding, encoding.game

    def planes(self, observation: str) -> str:
        return self.reshape(observation, -1, self.game.planes, self.game.rows, self.game.columns)

    def digits(self, planes: str) -> str:
        """[N, cells], as Encoding defines them."""
        game, kinds = self.game, self.encoding.pieces
        pieces = self.take(self.reshape(planes, -1, game.planes, game.cells), range(kinds))
        return self.sum(self.op("Mul", pieces, np.arange(kinds)[:, None] + 1), 1)

    def numbers(self, digits: str, groups: Sequence[Sequence[int]]) -> str:
        """[N, groups], as integers. No observation can lead outside a table."""
        base, cells = self.encoding.base, self.encoding.padded(groups)
        padded = self.op("Pad", digits, self.constant([0, 0, 0, 1], np.int64))  # an empty cell
        read = self.op("Mul", self.take(padded, cells), base ** np.arange(cells.shape[1]))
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


def _look_up_rows(graph: Graph) -> None:
    """A table's graph takes a bucket for each round, and gives those rows of its strategy."""
    names = [name for name in graph.tensors if name.endswith(".strategy")]
    buckets = graph.cast(graph.input("buckets", [len(names)]), np.int32)
    for number, name in enumerate(names):
        rows = graph.op("Flatten", graph.op("Gather", name, graph.take(buckets, [number])))
        chances = graph.op("Div", graph.cast(rows), 255)
        graph.output(name.partition(".")[0], chances, graph.tensors[name][0].size)


def _classic_score(graph: _Layers, stages: int, hidden: int) -> str:
    """As native/models/classic/value.hpp."""
    game, op, count = graph.game, graph.op, 2 * graph.encoding.table_size
    count = count or game.feature_count
    weights = graph.reshape(CLASSIC_WEIGHTS, stages, -1, max(1, hidden))
    traced = _arrangements(graph, stages) if graph.encoding.groups else None
    if traced := traced or game.trace_features(graph, OBSERVATION, stages):
        graph.input(OBSERVATION, game.shape)
        numbers, amounts, stage = traced
        table = graph.reshape(weights, -1, max(1, hidden))
        first = op("Mul", graph.cast(stage, np.int32), graph.integers(count + bool(hidden)))
        rows = op("Gather", table, op("Add", first, graph.cast(numbers, np.int32)))
        sums = op("MatMul", op("Unsqueeze", amounts, graph.constant([1], np.int64)), rows)
        outgoing = op("Gather", table, op("Add", first, graph.integers(count))) if hidden else ""
    else:  # a score for each stage, which is 0 for all but the position's own
        amounts = graph.reshape(graph.input(FEATURES, [stages * count]), -1, stages, 1, count)
        ends = (graph.constant([each], np.int64) for each in (0, count, 1))
        sums = op("MatMul", amounts, op("Slice", weights, *ends))
        outgoing = graph.take(weights, [count]) if hidden else ""
    terms = op("Mul", graph.relu(sums), outgoing) if hidden else sums
    return graph.sum(graph.flatten(terms), 1, keep=True)


def _arrangements(graph: _Layers, stages: int) -> Features:
    """As native/models/classic/patterns.hpp. The stones and passes so far give the mover."""
    encoding, game, op = graph.encoding, graph.game, graph.op
    groups, offsets = encoding.in_each_orientation()
    digits = graph.digits(OBSERVATION)
    stones = plies = graph.sum(op("Sign", digits), 1, keep=True)
    if game.pass_action >= 0:
        graph.optional_input(PASSES, 0)
        plies = op("Add", stones, PASSES)
    shift = op("Mul", graph.cast(plies, np.int32), graph.integers(encoding.table_size))
    rows = op("Add", op("Add", graph.numbers(digits, groups), graph.integers(offsets)), shift)
    rows = op("Mod", rows, graph.integers(2 * encoding.table_size))
    ones = op("Expand", 1, graph.constant([1, len(groups)], np.int64))
    return rows, ones, graph.quotient(stones, stages, game.cells + 1)
