"""The classic evaluators as model files."""

import torch

from sparring.models.classic import Classic
from sparring.models.inference.model import describe
from sparring.models.networks.graph import Graph


def linear_to_onnx(linear: Classic) -> bytes:
    """Sparring takes the `weights` output and evaluates natively. Others can use `value`."""
    graph = Graph()
    size = len(linear.groups) or linear.stages * linear.game.feature_count
    weights = graph.constant(torch.from_numpy(linear.weights)[:, None])
    if linear.groups:
        terms, count = graph.op("Gather", weights, graph.input("features", "int32", [size])), size
    else:
        inputs = graph.input("features", "float32", [size])
        terms, count = _each_stage(graph, linear, weights, inputs), linear.stages
    score = graph.linear(graph.op("Flatten", terms), torch.ones(1, count), torch.zeros(1))
    graph.output("value", graph.op("Tanh", score), [1])
    graph.output("weights", weights, [1], rows=len(linear.weights))
    return graph.serialise(describe(linear.encoding, linear.stages, linear.hidden))


def _each_stage(graph: Graph, value: Classic, weights: str, inputs: str) -> str:
    """A score for each stage, which is 0 for all but the position's own."""

    def shaped(x: str, *shape: int) -> str:
        return graph.op("Reshape", x, graph.constant(torch.tensor(shape)))

    count = value.game.feature_count
    inputs, layers = (
        shaped(inputs, -1, value.stages, 1, count),
        shaped(weights, *value.by_stage.shape),
    )
    if not value.hidden:
        return graph.op("MatMul", inputs, layers)
    incoming, outgoing = (
        graph.op("Gather", layers, graph.constant(rows), axis=1)
        for rows in (torch.arange(count), torch.tensor([count]))
    )
    units = graph.op("Relu", graph.op("MatMul", inputs, incoming))
    return graph.op("MatMul", units, shaped(outgoing, value.stages, value.hidden, 1))
