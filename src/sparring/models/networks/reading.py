"""Turns a model file back into a torch network."""

import numpy as np
import torch

from sparring.errors import DamagedError
from sparring.models.inference.model import Model
from sparring.models.networks.network import BuiltInNetwork
from sparring.models.networks.pattern import PatternNetwork
from sparring.models.networks.resnet import ResNet

TYPICAL_POSITIONS = 256


def read_network(model: Model) -> BuiltInNetwork:
    """Of a pattern network, an MLP or a ResNet, in eval mode. People are at their default level."""
    model, game = model.at_level(), model.game
    network = (PatternNetwork if model.spec.is_dense else ResNet)(game, model.spec.network).eval()
    states = game.random_positions(TYPICAL_POSITIONS, np.random.default_rng(0))
    tensors = network.tensors() | {name: torch.tensor(x) for name, x in model.tensors.items()}
    try:
        with torch.no_grad():
            network.load(tensors, torch.from_numpy(model.encoding.planes(states)))
    except (ValueError, RuntimeError) as error:
        raise DamagedError(f"{model.name} does not fit its own spec: {error}") from None
    return network
