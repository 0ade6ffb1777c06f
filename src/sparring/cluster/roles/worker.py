"""The Ray actor's end of a role: it works in one thread, and reports signs of life from another."""

import os
from collections.abc import Mapping
from concurrent import futures
from typing import Any

import ray

from sparring.clock import awake
from sparring.config.own_network import receive
from sparring.games.registry import install
from sparring.games.source import Source
from sparring.heartbeat import beats, if_lost, outliving

START_SECONDS = 300.0  # for loading libraries and models, which cannot beat


class Working:
    """The answer of a call that is alive and not yet done."""


class Worker:
    def __init__(self) -> None:
        self._lost = futures.Future[None]()  # fails if the thread is lost in a user's game
        self._thread = futures.ThreadPoolExecutor(1, "role", if_lost, (self._lost.set_exception,))

    def introduce(
        self,
        environment: Mapping[str, str],
        pulse_seconds: float,
        own_game: tuple[Source, str] | None,
        own_network: tuple[str, Source] | None,
    ) -> tuple[str, str]:
        """Returns the machine's address, and Ray's name for it."""
        self._pulse_seconds = pulse_seconds
        os.environ.update(environment)
        if own_game:
            os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # or its prints would fill Ray's logs
            outliving(lambda: install(*own_game))
        if own_network:
            receive(*own_network)
        return str(ray.util.get_node_ip_address()), ray.get_runtime_context().get_node_id()

    def call(self, method: str, *arguments: Any) -> Any:
        self._excused_until = awake() + START_SECONDS * (method == "start")
        self._beats = beats()
        self._work = self._thread.submit(getattr(self, method), *arguments)
        return self.wait()

    def wait(self) -> Any:
        """The call's result, or Working after a heartbeat. If the work is stuck, so is this."""
        either = [self._work, self._lost]
        while not (done := futures.wait(either, self._pulse_seconds, futures.FIRST_COMPLETED).done):
            if beats() != self._beats or awake() < self._excused_until:
                self._beats = beats()
                return Working()
        return done.pop().result()
