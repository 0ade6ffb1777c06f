"""Shares the machines out among the roles, and refuses a config that they cannot hold."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import psutil

from sparring.cluster.footprint import check_memory
from sparring.config.loading import override
from sparring.config.schema import Config
from sparring.cpus import usable_cpus
from sparring.errors import UsageError
from sparring.games import get_game
from sparring.games.abstraction import Show

MAX_LEARNER_THREADS = 8
CPUS_FOR_A_SERVER = 8  # a machine with so many keeps one for each of its servers


@dataclass(frozen=True)
class Node:
    cpus: int
    gpus: int
    memory: float  # bytes


@dataclass(frozen=True)
class Plan:
    actors: int  # at first
    learner_threads: int
    kept_cpus: int = 0  # from the actors, on the coordinator's machine
    learner_gpus: int = 0
    can_grow: bool = False
    has_actors: bool = True  # or else the learner plays for itself
    served: bool = False  # whether each GPU has an inference server
    learner_serves: bool = False
    graphs: bool = True  # whether CUDA graphs work
    cpus: int = 0  # in all
    gpus: int = 0

    def for_role(self, config: Config) -> Config:
        """A GPU that Ray did not grant is not the learner's, even if torch can see it."""
        device = config.learner.device if self.learner_gpus else "cpu"
        graphs = config.learner.cuda_graphs and self.graphs
        keys = {"learner.device": device, "learner.cuda_graphs": graphs}
        own = {} if config.recipe.actor else {"learner.threads": self.learner_threads}
        return override(config, keys | own)


def require_gpu(config: Config, why_none: str) -> None:
    for key, device in [("learner", config.learner.device), ("actors", config.actors.device)]:
        if device == "cuda":
            raise UsageError(f"{key}.device is cuda, but {why_none}")


def prepare_here(config: Config, show: Show) -> int:
    """Does what the recipe needs first, if this machine can hold its table. Returns those bytes."""
    game = get_game(config.game)
    if table := config.recipe.table_bytes(config, game):
        check_memory(config, psutil.virtual_memory().available, 0, on_gpu=False)
    config.recipe.prepare(config, game, usable_cpus(), show)
    return table


def learner_threads(config: Config, spare_cpus: int, *, on_gpu: bool = False) -> int:
    usual = 1 if on_gpu else min(max(1, spare_cpus), MAX_LEARNER_THREADS)
    return config.learner.threads or usual if config.recipe.uses_threads else 1


def plan(
    config: Config,
    nodes: Sequence[Node],
    *,
    can_grow: bool = False,
    gpus_work: bool = True,
    served: bool = False,
) -> Plan:
    """`nodes` says what each machine has free, the coordinator's first.

    Without a GPU the learner stays on that one, since the others may be taken away.
    """
    gpu_nodes = [node for node in nodes if node.gpus and gpus_work]
    on_gpu = bool(gpu_nodes) and config.learner.device != "cpu" and config.recipe.uses_gpu
    home = min(gpu_nodes, key=lambda node: node.memory) if on_gpu else nodes[0]

    threads = learner_threads(config, round(home.cpus / 3), on_gpu=on_gpu)
    if not config.recipe.actor:
        threads = config.learner.threads or max(1, home.cpus)
    if threads > max(1, home.cpus):
        raise UsageError(f"learner.threads is {threads}, but its machine has {home.cpus} CPUs free")
    room, count = sum(node.cpus for node in nodes), config.actors.count
    if not config.recipe.actor:
        check_memory(config, home.memory, 0, on_gpu=False)
        return Plan(0, threads, kept_cpus=min(threads, home.cpus), has_actors=False, cpus=room)
    if not can_grow and (count or 1) > room:
        raise UsageError(
            f"actors.count is {count or 'null'}, but each actor needs a CPU, "
            f"and Ray has room for {room}"
        )
    # The learner often waits for games, so one of its threads shares a CPU with an actor.
    kept = 0 if on_gpu else threads - 1
    if served and gpus_work:
        kept += min(nodes[0].gpus, nodes[0].cpus // CPUS_FOR_A_SERVER)
    if count and not can_grow:
        kept = min(kept, room - count)
    made = Plan(
        actors=0,
        learner_threads=threads,
        kept_cpus=kept,
        learner_gpus=int(on_gpu),
        can_grow=can_grow,
        served=served,
        learner_serves=served and (on_gpu or not gpu_nodes),
        cpus=room,
        gpus=sum(node.gpus for node in nodes),
    )
    actors = min(capacity(made, nodes), count or room)
    check_memory(config, home.memory, actors * home.cpus / max(1, room), on_gpu=on_gpu)
    return replace(made, actors=actors)


def capacity(made: Plan, nodes: Sequence[Node]) -> int:
    """How many actors these machines have room for."""
    return made.has_actors * max(0, sum(node.cpus for node in nodes) - made.kept_cpus)
