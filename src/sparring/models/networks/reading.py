"""Turns a model file back into a torch network."""

import numpy as np
import torch

from sparring.errors import DamagedError
from sparring.models.inference.model import Model
from sparring.models.networks import build_network
from sparring.models.networks.network import BuiltInNetwork

TYPICAL_POSITIONS = 256


def read_network(model: Model) -> BuiltInNetwork:
    """Of any built-in network, in eval mode. People are at their default level."""
    model, game = model.at_level(), model.game
    network = build_network(game, model.spec.network).eval()
    assert isinstance(network, BuiltInNetwork)
    states = game.random_positions(TYPICAL_POSITIONS, np.random.default_rng(0))
    tensors = network.tensors() | {name: torch.tensor(x) for name, x in model.tensors.items()}
    try:
        with torch.no_grad():
            network.load(tensors, torch.from_numpy(model.encoding.planes(states)))
    except (ValueError, RuntimeError) as error:
        raise DamagedError(f"{model.name} does not fit its own spec: {error}") from None
    return network
