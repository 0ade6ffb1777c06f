"""Shares the machines out among the roles, and refuses a config that they cannot hold."""

from collections.abc import Sequence
from dataclasses import dataclass

from sparring.config.schema import Config
from sparring.encoding import Encoding
from sparring.errors import UsageError
from sparring.games import get_game
from sparring.replay.window import row_type

MAX_LEARNER_THREADS = 8
MAX_PARAMETERS = 200_000_000  # an ONNX file holds 2 GB
TREE_NODE_BYTES = 250
COPIES_OF_WEIGHTS = 12  # trained, averaged, gradient, two moments, and a checkpoint in transit


@dataclass(frozen=True)
class Node:
    """What a machine has free."""

    cpus: int
    gpus: int
    memory: float  # bytes


@dataclass(frozen=True)
class Plan:
    cpus: int
    actors: int
    learner_threads: int
    learner_cpus: int  # reserved from Ray
    learner_gpus: int


def plan(config: Config, nodes: Sequence[Node]) -> Plan:
    cpus = sum(node.cpus for node in nodes)
    gpu_nodes = [node for node in nodes if node.gpus and config.learner.device != "cpu"]
    if config.learner.device == "cuda" and not gpu_nodes:
        raise UsageError("learner.device is cuda, but Ray has no free GPU; set it to auto or cpu")
    home = max(gpu_nodes or nodes, key=lambda node: (node.cpus, node.memory))

    usual = 1 if gpu_nodes else min(max(1, round(home.cpus / 3)), MAX_LEARNER_THREADS)
    threads = config.learner.threads or usual
    # The learner often waits for games, so one of its threads shares a CPU with an actor.
    actors = config.actors.count or max(1, cpus - (threads - 1))
    if actors > cpus:
        raise UsageError(
            f"actors.count is {actors}, but each actor needs a CPU and Ray has {cpus} free"
        )
    if threads > max(1, home.cpus):
        raise UsageError(f"learner.threads is {threads}, but its machine has {home.cpus} CPUs free")
    _check_memory(config, home, actors / cpus, on_gpu=bool(gpu_nodes))
    return Plan(cpus, actors, threads, min(threads - 1, cpus - actors), int(bool(gpu_nodes)))


def _check_memory(config: Config, home: Node, actors_per_cpu: float, *, on_gpu: bool) -> None:
    game, network = get_game(config.game), config.network
    if network.kind == "resnet":
        parameters = 18 * network.blocks * network.width**2
        activations = 6 * network.blocks * network.width * game.cells
    else:
        table = Encoding(game, network.patterns or game.patterns).table_size * network.embedding
        parameters = table + network.blocks * network.width**2
        activations = 3 * network.blocks * network.width
    if parameters > MAX_PARAMETERS:
        raise UsageError(
            f"network.width and network.blocks make about {parameters:,} parameters; "
            f"the limit is {MAX_PARAMETERS:,}"
        )
    # An actor keeps fewer games in flight when each is slow, but always one.
    nodes = config.search.simulations * config.actors.max_games_in_flight
    nodes = min(nodes, max(config.search.simulations, 2**20))
    needs = {
        "replay.window_positions": config.replay.window_positions * row_type(game).itemsize,
        "network.width": 4 * parameters * COPIES_OF_WEIGHTS,
        "learner.batch_size": 0 if on_gpu else 4 * activations * config.learner.batch_size,
        "search.simulations": actors_per_cpu * home.cpus * nodes * TREE_NODE_BYTES,
    }
    if (total := sum(needs.values())) > home.memory:
        raise UsageError(
            f"this config needs about {total / 1e9:,.1f} GB and the learner's machine has "
            f"{home.memory / 1e9:,.1f} GB free; lower {max(needs, key=needs.__getitem__)}"
        )
