"""The PyTorch networks. Whatever runs on a CPU plays their ONNX export instead."""

from sparring.config.schema import NetworkConfig
from sparring.errors import UsageError
from sparring.games import Game
from sparring.models.networks.custom import CustomNetwork
from sparring.models.networks.network import Network
from sparring.models.networks.pattern import PatternNetwork
from sparring.models.networks.resnet import ResNet
from sparring.models.networks.sparse import SparseNetwork


def build_network(game: Game, config: NetworkConfig) -> Network:
    if config.kind == "linear":
        raise UsageError("this needs a neural network; network.kind must be pattern, mlp or resnet")
    if config.kind == "custom":
        return CustomNetwork(game, config)
    if config.kind == "sparse":
        return SparseNetwork(game, config)
    return ResNet(game, config) if config.kind == "resnet" else PatternNetwork(game, config)
