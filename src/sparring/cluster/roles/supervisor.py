"""All of a launch's roles: waits for their answers, and watches for their silence."""

import math
import queue
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, Protocol

from sparring.clock import awake
from sparring.cluster.ray.head import Head
from sparring.config.own_network import module_source
from sparring.config.schema import FaultsConfig, NetworkConfig
from sparring.errors import SparringError
from sparring.games import Game
from sparring.run.events import Observer, warning_once

TICK_SECONDS = 0.1
CHECK_SECONDS = 0.5


class Caller(Protocol):
    """Whatever waits for an answer."""

    def finish(self, sent: "Future[Any]") -> None: ...


class Supervised(Caller, Protocol):
    """What the supervisor needs of a role."""

    def check(self, now: float) -> None: ...
    def stop(self) -> None: ...


class Supervisor:
    """Answers arrive in a queue, so each costs the same however many roles there are."""

    def __init__(
        self,
        config: FaultsConfig,
        emit: Observer,
        guard: Callable[[], None],
        game: Game | None = None,
        network: NetworkConfig | None = None,
    ) -> None:
        """`guard` raises if the roles must be given no more to do."""
        self.config, self.emit, self.warn = config, emit, warning_once(emit)
        self.own_game = (game.source, game.id) if game and game.source else None  # for workers
        module = network.module if network else None
        self.own_network = (module, module_source(network)) if network and module else None
        self.head = Head()
        self.roles: set[Supervised] = set()
        self._guard = guard
        self._answers: queue.SimpleQueue[tuple[Caller, Future[Any]]] = queue.SimpleQueue()
        self._checked_at = 0.0

    def expect(self, role: Caller, sent: "Future[Any]") -> None:
        sent.add_done_callback(lambda done: self._answers.put((role, done)))

    def settle(self) -> None:
        """Waits a moment for a call to end, and follows up all that have."""
        try:
            for _ in range(max(1, self._answers.qsize())):
                self._guard()  # first, so that no answer is taken and then dropped
                role, sent = self._answers.get(timeout=TICK_SECONDS)
                role.finish(sent)
        except queue.Empty:
            pass
        if (now := awake()) - self._checked_at >= CHECK_SECONDS:
            self._checked_at = now
            self.head.probe()
            for role in list(self.roles):
                role.check(now)

    def drain(self, busy: Callable[[], bool], seconds: float = math.inf) -> list[Exception]:
        """Settles while `busy`, or for that long. One role's failure does not cut it short."""
        deadline = awake() + seconds
        faults: list[Exception] = []
        while busy() and awake() < deadline:
            self._guard()
            self.head.check()
            try:
                self.settle()
            except (SparringError, OSError) as error:
                faults.append(error)
        return faults

    def stop(self) -> None:
        for role in [] if self.head.dead else list(self.roles):
            role.stop()
