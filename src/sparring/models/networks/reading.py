"""Turns a pattern network's model file back into a network that can be trained."""

from contextlib import suppress

import numpy as np
import onnx
import torch
from onnx import numpy_helper

from sparring.config.schema import NetworkConfig
from sparring.games import random_positions
from sparring.models.inference.model import Model
from sparring.models.networks.inputs import InputLayer
from sparring.models.networks.pattern import PatternNetwork


def read_network(data: bytes, model: Model) -> tuple[NetworkConfig, PatternNetwork] | None:
    """None for an int8 file or another kind, which no longer has the weights that were trained."""
    if model.levels:
        return read_network(model.at_level().data, model.at_level())
    game, stored = model.game, onnx.load_from_string(data).graph.initializer
    constants = [torch.tensor(numpy_helper.to_array(each)) for each in stored if each.dims]
    has_table, heads = bool(model.encoding.groups), 4 if game.has_ownership else 2
    first = len(list(InputLayer(game, with_ramps=True).buffers()))
    for symmetric in (True, False):
        with suppress(ValueError, IndexError, RuntimeError):
            config = NetworkConfig(
                kind="pattern" if has_table else "mlp",
                patterns=model.encoding.patterns or None,
                symmetric=symmetric,
                width=constants[first + has_table].shape[0],
                blocks=(len(constants) - first) // 2 - heads - 1,
                embedding=constants[first].shape[1] if has_table else NetworkConfig().embedding,
            )
            network = PatternNetwork(game, config)
            network.untrace(constants)
            if _agree(Model(network.to_onnx()), model):  # the same shapes may be wired otherwise
                return config, network
    return None


def _agree(one: Model, other: Model) -> bool:
    states = random_positions(one.game, 8, np.random.default_rng(0))
    return np.allclose(one.evaluate(states)[0], other.evaluate(states)[0], atol=1e-4)
