"""Fits a launch to the machines that it finds: its config's open keys, and its roles' places."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from threading import Event as Flag

from sparring.cluster.placement import Node, Plan, plan, require_gpu
from sparring.cluster.roles.trial import Tried, try_gpu
from sparring.cluster.sizing import MACHINE_KEYS, Machine
from sparring.config.loading import adjusted
from sparring.config.schema import Config
from sparring.run.sizing import Sizing


@dataclass(frozen=True)
class Fit:
    config: Config  # to be stored
    sizing: Sizing
    plan: Plan
    notices: list[str]


def fit(config: Config, sizing: Sizing, nodes: Sequence[Node], can_grow: bool, stop: Flag) -> Fit:
    """`nodes` is as for plan()."""
    keys = {key for key in sizing.unsized if sizing.is_new or key in MACHINE_KEYS}
    config = adjusted(config, {key: sizing.unsized[key] for key in keys})
    tried, notices = Tried(None), []
    gpus, cpus = sum(node.gpus for node in nodes), sum(node.cpus for node in nodes if node.gpus)
    wanted = config.actors.wants_server or config.learner.device != "cpu"
    if gpus and wanted and config.recipe.uses_gpu:
        machine = Machine(cpus, gpus, sum(node.cpus for node in nodes) - cpus)
        if count := config.actors.count:
            machine = Machine(min(cpus, count), gpus, min(machine.other_cpus, max(0, count - cpus)))
        tried = try_gpu(config, keys, machine, stop)
    if tried.choice is None:
        require_gpu(config, tried.problem or "Ray has no free GPU; set it to cpu")
        notices += [f"the run does without the GPU: {tried.problem}"] * bool(tried.problem)
    elif tried.problem:
        lacking = ["CUDA graphs"] * (not tried.graphs) + ["a server"] * (not tried.server)
        without = " or ".join(lacking)
        notices.append(f"the GPU runs without {without}, more slowly, since {tried.problem}")

    chosen = tried.choice.values if tried.choice else {}
    config = adjusted(config, chosen)
    served = tried.choice.served if tried.choice else config.actors.wants_server
    made = plan(config, nodes, can_grow=can_grow, gpus_work=bool(tried.choice), served=served)
    earlier = {key: value for key, value in sizing.chosen.items() if key not in keys}
    sizing = replace(sizing, chosen=earlier | chosen, is_new=False)
    return Fit(config, sizing, replace(made, graphs=tried.graphs), notices)
