"""The inference servers on Ray, one for each GPU, and which of them each actor is to use."""

import itertools
from dataclasses import dataclass

from sparring.actors.base import ActorReport
from sparring.cluster.placement import Plan
from sparring.cluster.roles.broadcasts import Broadcast
from sparring.cluster.roles.host import HostActor, HostRole
from sparring.cluster.roles.learner import LearnerRole
from sparring.cluster.roles.role import Role
from sparring.cluster.roles.supervisor import Supervisor
from sparring.config.schema import Config, NetworkConfig
from sparring.games import get_game
from sparring.models.inference.weights import Tensors
from sparring.run.events import GpuUse


class ServerActor(HostActor):
    def start(self, config: Config) -> tuple[str | None, str | None]:
        """Its address, and why it cannot use its GPU. It then serves only if it was asked to."""
        import torch

        from sparring.gpu.device import choose_device, why_no_gpu

        torch.set_num_threads(1)
        self.device, self._game, problem = choose_device("auto"), config.game, why_no_gpu()
        self._network_config: NetworkConfig | None = None
        serves = not problem or config.actors.inference == "server"
        return self.open_server(config) if serves else None, problem

    def load(self, tensors: Tensors) -> list[str]:
        import safetensors.torch

        from sparring.models.networks import build_network

        if tensors.network != self._network_config:  # the run has grown
            network = build_network(get_game(self._game), tensors.network)
            self._network = network.to(self.device).eval().requires_grad_(False)
            self._network_config = tensors.network
        self._network.load_state_dict(safetensors.torch.load(tensors.data))
        assert self.server is not None
        return self.server.load(self._network, tensors.version)


class ServerRole(HostRole):
    """On a GPU that is not the learner's."""

    kind = "server"
    worker = ServerActor

    def __init__(self, supervisor: Supervisor, slot: int, config: Config) -> None:
        self._config = config
        self._version: int | None = None
        self._declined = False
        super().__init__(supervisor, f"server {slot}", slot, (config,), num_cpus=0, num_gpus=1)

    @property
    def given_up(self) -> bool:
        """Then the actors on its machine do without it."""
        return self._declined or (
            self.failures > self._config.faults.max_restarts and not self.serving
        )

    def started(self, answer: tuple[str | None, str | None]) -> None:
        self.address, problem = answer
        self._declined, self.holds_gpu = self.address is None, not problem
        if problem:
            instead = "runs on the CPU" if self.address else "is left out"
            self._supervisor.warn(f"{self.name}, on {self.node}, {instead}: {problem}")

    def lost(self, cause: str) -> None:
        super().lost(cause)
        self._version = None

    def answered(self, address: str, report: ActorReport) -> None:
        if report.games and not report.server_lost and address == self.address:
            self.failures = 0
        super().answered(address, report)

    def expendable(self) -> bool:
        return True

    def overdue(self) -> None:
        """Waiting for a GPU is no fault, but the actors that it had must wait no longer."""
        self.machine = None

    def dispatch(self, tensors: Broadcast | None) -> None:
        def loaded(notices: list[str]) -> None:
            self.serving = self.address is not None
            for notice in notices:
                self._supervisor.warn(notice)

        if self.busy or self.address is None:
            return
        if tensors and tensors.version != self._version:
            self._version = tensors.version
            self.call("load", tensors.ref, then=loaded)
        else:
            self.poll()


@dataclass(frozen=True)
class Served:
    host: HostRole
    address: str


class Servers:
    def __init__(
        self, supervisor: Supervisor, config: Config, plan: Plan, learner: LearnerRole
    ) -> None:
        self._supervisor, self._config, self._plan = supervisor, plan.for_role(config), plan
        self._learner = learner
        self._roles: dict[int, ServerRole] = {}

    @property
    def gpus(self) -> tuple[GpuUse, ...]:
        return tuple(host.gpu for host in (self._learner, *self._roles.values()) if host.gpu)

    def resize(self, gpus: int) -> None:
        """One of the cluster's GPUs is always left for a learner that needs it."""
        roles, count = self._roles, max(0, gpus - self._plan.learner_gpus) * self._plan.served
        while len(roles) > count:
            roles.pop(max(roles, key=lambda slot: (not roles[slot].node, slot))).stop()
        while len(roles) < count:
            slot = next(number for number in itertools.count(1) if number not in roles)
            roles[slot] = ServerRole(self._supervisor, slot, self._config)

    def dispatch(self) -> None:
        for role in self._roles.values():
            role.dispatch(self._learner.broadcasts.for_servers.take() if role.address else None)

    def source_for(self, actor: Role) -> Served | Broadcast | None:
        """A server on its machine, or else weights of its own. None if it has to wait."""
        hosts: list[HostRole] = [self._learner] * self._plan.learner_serves
        hosts += [role for role in self._roles.values() if not role.given_up]
        hosts = [host for host in hosts if host.machine == actor.machine]
        if not (hosts and self._learner.broadcasts.servable):
            return self._learner.broadcasts.for_actors.take()
        turn = actor.slot % len(hosts)
        ready = (host for host in hosts[turn:] + hosts[:turn] if host.serving)
        return next((Served(host, host.address) for host in ready if host.address), None)

    def stop(self) -> None:
        for role in self._roles.values():
            role.stop()
