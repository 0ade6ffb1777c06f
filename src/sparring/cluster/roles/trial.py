"""Tries and times a GPU before a run counts on it, in a process that a crash can take with it."""

import itertools
from collections.abc import Collection
from dataclasses import dataclass, replace
from threading import Event as Flag
from typing import Any

from sparring.cluster.roles.role import Role
from sparring.cluster.roles.supervisor import Supervisor
from sparring.cluster.roles.worker import Worker
from sparring.cluster.sizing import Choice, Machine, choose
from sparring.config.loading import override
from sparring.config.schema import Config
from sparring.errors import TrainingError
from sparring.games import get_game


@dataclass(frozen=True)
class Tried:
    choice: Choice | None  # None if the GPU is of no use
    problem: str | None = None
    graphs: bool = True  # whether they work
    server: bool = True


class TrialActor(Worker):
    def start(self, config: Config, keys: Collection[str], machine: Machine) -> Tried:
        import torch

        from sparring.cluster.timer import MachineTimer

        if problem := self.why_no_gpu():
            return Tried(None, problem)
        torch.set_num_threads(1)
        return Tried(choose(config, keys, machine, MachineTimer()))

    def why_no_gpu(self) -> str | None:
        from sparring.gpu.device import why_no_gpu

        return why_no_gpu()


class Trial(Role):
    kind = "learner"
    worker = TrialActor

    def __init__(self, config: Config, keys: Collection[str], machine: Machine) -> None:
        self.tried: Tried | None = None
        faults = config.faults.model_copy(update={"max_restarts": 0})
        game = get_game(config.game)
        supervisor = Supervisor(faults, lambda _: None, lambda: None, game, config.network)
        arguments = config, keys, machine
        super().__init__(supervisor, "a trial of the GPU", 0, arguments, num_cpus=0, num_gpus=1)

    def started(self, answer: Tried) -> None:
        self.tried = answer

    def result(self, stop: Flag) -> Tried:
        try:
            while self.tried is None:
                if stop.is_set():
                    raise KeyboardInterrupt
                self._supervisor.settle()
        finally:
            self._supervisor.stop()
        return self.tried


def try_gpu(config: Config, keys: Collection[str], machine: Machine, stop: Flag) -> Tried:
    """If it fails, it tries with less. Each try has its own process, as CUDA may not recover."""
    problem, optional = None, config.actors.inference == "auto" and not config.actors.wants_server
    with_graphs = [True, False] if config.learner.cuda_graphs else [True]
    for server, graphs in itertools.product([True, False] if optional else [True], with_graphs):
        less: dict[str, Any] = {} if graphs else {"learner.cuda_graphs": False}
        less |= {} if server else {"actors.inference": "local"}
        try:
            tried = Trial(override(config, less), keys, machine).result(stop)
        except TrainingError as error:
            problem = problem or str(error).partition("\n")[0][:400]
        else:
            return replace(tried, problem=tried.problem or problem, graphs=graphs, server=server)
    return Tried(None, problem)
