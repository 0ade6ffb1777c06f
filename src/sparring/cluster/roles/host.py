"""What the learner and a further GPU's role have in common: each may hold a GPU, and a server."""

from __future__ import annotations

import sys
from dataclasses import replace
from typing import TYPE_CHECKING

from sparring.actors.base import ActorReport
from sparring.clock import awake
from sparring.cluster.roles.role import Role
from sparring.cluster.roles.worker import Worker
from sparring.config.schema import Config
from sparring.run.events import GpuUse

if TYPE_CHECKING:
    import torch

    from sparring.serving.server import Server

POLL_SECONDS = 1.0
SWITCH_SECONDS = 1e-4  # by default, a thread waits 5 ms for Python's lock, and a GPU with it


class HostActor(Worker):
    device: torch.device
    server: Server | None = None

    def open_server(self, config: Config) -> str:
        """Returns its address."""
        from sparring.serving.server import Server

        if self.device.type == "cuda":
            sys.setswitchinterval(SWITCH_SECONDS)
        self.server = Server(config, self.device)
        return self.server.address

    def poll(self) -> GpuUse | None:
        """It fails if the server has."""
        from sparring.gpu.device import read_gpu

        if self.server:
            self.server.check()
        return read_gpu(self.device)


class HostRole(Role):
    address: str | None = None  # of its server
    serving = False  # whether that has weights, and answers
    gpu: GpuUse | None = None
    holds_gpu = False
    _polled_at = 0.0

    def lost(self, cause: str) -> None:
        self.address, self.serving, self.gpu = None, False, None

    def poll(self) -> bool:
        """Asks how it is, if that is due."""
        due = bool(self.address or self.holds_gpu) and awake() - self._polled_at >= POLL_SECONDS
        if due:
            self._polled_at = awake()
            self.call("poll", then=self._polled)
        return due

    def answered(self, address: str, report: ActorReport) -> None:
        """If an actor has lost that server because its process died, the poll finds that out."""
        if (how := report.server_lost) and address == self.address:
            self.address, self.serving = None, False
            message = f"{self.name} hung: an actor lost its inference server ({how})"
            self.call("poll", then=lambda _: self._fail("hung", message))

    def _polled(self, gpu: GpuUse | None) -> None:
        self.gpu = gpu and replace(gpu, slot=self.slot, node=self.node or "")
