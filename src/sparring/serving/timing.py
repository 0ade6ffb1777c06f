"""Tries a server on this machine: whether it answers rightly, and how fast it could."""

import copy
import math
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import numpy as np
import torch

from sparring.config.loading import override
from sparring.config.schema import Config
from sparring.errors import SparringError
from sparring.games import Floats, States, get_game
from sparring.gpu.streams import WARM_UP
from sparring.heartbeat import beating
from sparring.models.networks import build_network
from sparring.models.networks.network import Network
from sparring.serving.client import Client
from sparring.serving.lane import FULL_BATCH, Request, open_lanes
from sparring.serving.playing import Freezer, TorchModel
from sparring.serving.server import Server
from sparring.serving.slots import SLOTS, Layout

CHECKED_POSITIONS = 50
TOLERANCE = 0.01  # of the mean error in an untrained network's outputs


def try_server(config: Config, device: torch.device) -> list[str]:
    """As an actor would use it. Returns what the server had to tell the user."""
    network = build_network(get_game(config.game), config.network)
    network = network.to(device).eval().requires_grad_(False)
    server = Server(config, device)
    with closing(server), closing(Client(config, server.address)) as client:
        notices = server.load(network, 0)
        try:
            client.submit(0, states := _positions(config))
            _check(network, states, *client.wait(0)[:2])
        finally:
            server.check()
    return notices


def server_speed(config: Config, network: Network, device: torch.device, seconds: float) -> float:
    """Evaluations a second in full batches, with their copies. It also checks the answers."""
    layout = Layout(override(config, {"actors.max_games_in_flight": SLOTS * FULL_BATCH}))
    with layout.new_file() as file:
        memory, (slot, *_) = layout.map(file.fileno())
    request, lanes = Request.of(slot, FULL_BATCH), open_lanes(device, layout)
    slot.planes[:CHECKED_POSITIONS] = layout.game.observations(states := _positions(config))
    frozen, _ = Freezer(config, device).freeze(network, 0)
    graphs = config.learner.cuda_graphs and not network.why_uncapturable()
    for lane in lanes:
        lane.use(frozen, graphs=graphs)

    def launches(rounds: int, seconds: float) -> int:
        count = 0
        for _ in beating(rounds, seconds):
            for lane in lanes:
                lane.stream.wait()
                lane.stream.select()
                lane.launch([request])
                count += 1
        for lane in lanes:
            lane.stream.wait()
        return count

    lanes[0].stream.pin(memory)
    with ThreadPoolExecutor(1) as thread:  # as in a server, so that this one keeps its stream
        thread.submit(launches, WARM_UP * lanes[0].stream.captures, math.inf).result()
        started = time.perf_counter()
        count = thread.submit(launches, sys.maxsize, seconds).result()
    spent = time.perf_counter() - started
    lanes[0].stream.unpin(memory)
    _check(network, states, slot.logits[: len(states)], slot.values[: len(states)])
    return count * FULL_BATCH / spent


def _positions(config: Config) -> States:
    return get_game(config.game).random_positions(CHECKED_POSITIONS, np.random.default_rng(0))


def _check(network: Network, states: States, *answers: Floats) -> None:
    """Against a CPU, which shares none of a GPU's arithmetic."""
    on_cpu = TorchModel(copy.deepcopy(network).cpu(), network.encoding, torch.device("cpu"))
    error = np.abs(np.column_stack(answers) - np.column_stack(on_cpu.evaluate(states))).mean()
    if not error <= TOLERANCE:
        raise SparringError(f"the server's answers are off by {error:.3f}")
