"""A network in a server's form, for a caller in the same process that waits for each answer."""

import numpy as np
import torch

from sparring.config.schema import Config
from sparring.games import Floats, States
from sparring.gpu.streams import open_stream
from sparring.heartbeat import beat
from sparring.models.networks.network import Network
from sparring.serving.lane import Lane, Request
from sparring.serving.playing import Freezer
from sparring.serving.slots import Layout


class ServedNetwork:
    """On a GPU, batches are padded to a lane's few sizes, so cuDNN tunes itself only for those."""

    def __init__(self, network: Network, config: Config, device: torch.device) -> None:
        self.game, self._encoding = network.encoding.game, network.encoding
        network = network.to(device).eval().requires_grad_(False)
        frozen, self.notice = Freezer(config, device).freeze(network, 0)
        self._lane = Lane(open_stream(device), Layout(config))
        self._lane.use(frozen, graphs=config.learner.cuda_graphs and not network.why_uncapturable())
        self._lane.warm_up()

    def evaluate(self, states: States) -> tuple[Floats, Floats]:
        lane, planes = self._lane, self._encoding.planes(states)
        logits = np.empty((len(states), self.game.actions), np.float32)
        values = np.empty((len(states), *self.game.value_shape), np.float32)
        for first in range(0, len(states), lane.rows):
            parts = (each[first : first + lane.rows] for each in (planes, logits, values))
            with lane.stream.in_turn():
                lane.launch([Request(*map(torch.from_numpy, parts))])
            lane.stream.wait()
            beat()
        return logits, values
