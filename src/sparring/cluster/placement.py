"""Shares the machines out among the roles, and refuses a config that they cannot hold."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from sparring.cluster.footprint import check_memory
from sparring.config.schema import Config
from sparring.errors import UsageError

MAX_LEARNER_THREADS = 8
ACTORS_PER_GPU = 8
LEARNER_GPU_SHARE = 0.5  # in Ray's books, when actors use the GPU too


@dataclass(frozen=True)
class Node:
    cpus: int
    gpus: int
    memory: float  # bytes


@dataclass(frozen=True)
class Plan:
    actors: int  # at first
    learner_threads: int
    learner_cpus: int  # kept from the actors
    learner_gpus: float
    actor_gpus: float
    can_grow: bool


def plan(config: Config, nodes: Sequence[Node], *, can_grow: bool = False) -> Plan:
    """`nodes` says what each machine has free, the coordinator's first.

    Without a GPU the learner stays on that one, since the others may be taken away.
    """
    gpu_nodes = [node for node in nodes if node.gpus]
    for key, device in [("learner", config.learner.device), ("actors", config.actors.device)]:
        if device == "cuda" and not gpu_nodes:
            raise UsageError(f"{key}.device is cuda, but Ray has no free GPU; set it to cpu")
    on_gpu = bool(gpu_nodes) and config.learner.device != "cpu" and not config.is_classic
    home = min(gpu_nodes, key=lambda node: node.memory) if on_gpu else nodes[0]

    usual = (
        1 if on_gpu or config.is_classic else min(max(1, round(home.cpus / 3)), MAX_LEARNER_THREADS)
    )
    threads = config.learner.threads or usual
    if threads > max(1, home.cpus):
        raise UsageError(f"learner.threads is {threads}, but its machine has {home.cpus} CPUs free")
    actor_gpus = 1 / ACTORS_PER_GPU if config.actors.device == "cuda" else 0
    learner_gpus = on_gpu * (LEARNER_GPU_SHARE if actor_gpus else 1)
    bare = Plan(0, threads, 0, learner_gpus, actor_gpus, can_grow)
    room, count = capacity(bare, nodes), config.actors.count
    if not can_grow and (count or 1) > room:
        needs = "a CPU and an eighth of a GPU" if actor_gpus else "a CPU"
        raise UsageError(
            f"actors.count is {count or 'null'}, but each actor needs {needs}, "
            f"and Ray has room for {room}"
        )
    # The learner often waits for games, so one of its threads shares a CPU with an actor.
    kept = 0 if on_gpu else threads - 1
    if count and not can_grow:
        kept = min(kept, room - count)
    made = replace(bare, learner_cpus=kept)
    actors = min(capacity(made, nodes), count or room)
    actors_at_home = actors * home.cpus / max(1, sum(node.cpus for node in nodes))
    check_memory(config, home.memory, actors_at_home, on_gpu=on_gpu)
    return replace(made, actors=actors)


def capacity(made: Plan, nodes: Sequence[Node]) -> int:
    """How many actors these machines have room for."""
    if not made.actor_gpus:
        return max(0, sum(node.cpus for node in nodes) - made.learner_cpus)
    by_cpu = sum(min(node.cpus, node.gpus * ACTORS_PER_GPU) for node in nodes)
    by_gpu = (sum(node.gpus for node in nodes) - made.learner_gpus) * ACTORS_PER_GPU
    return max(0, min(by_cpu - made.learner_cpus, int(by_gpu)))
