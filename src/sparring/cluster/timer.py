"""Times this machine's search, network and learner, for sizing.py."""

import gc
import math

from sparring.actors.timing import NoNetwork, Pace, self_play_pace
from sparring.config.loading import override
from sparring.config.schema import Config
from sparring.gpu.device import choose_device
from sparring.learner.base import new_learner
from sparring.learner.dry_run import dry_run, learner_speed
from sparring.serving.timing import server_speed


class MachineTimer:
    """The server runs on a GPU if there is one, wherever the config puts the learner."""

    def __init__(self, seconds: float = 0.4) -> None:
        """For each timing."""
        self._seconds, self._device = seconds, choose_device("auto")

    def search(self, config: Config) -> Pace:
        return self_play_pace(config, NoNetwork(config), 2 * self._seconds)

    def local(self, config: Config) -> Pace:
        weights = new_learner(override(config, {"learner.device": "cpu"})).weights(0)
        return self_play_pace(config, weights, self._seconds)

    def gpu(self, config: Config) -> tuple[float, float]:
        gc.collect()  # the last network, and its graphs
        learner = dry_run(config)
        samples = learner_speed(learner, config, self._seconds)
        if config.actors.inference == "local" or not (network := learner.playing_network()):
            return math.inf, samples
        return server_speed(config, network.to(self._device), self._device, self._seconds), samples
