"""An actor's connection to the server on its machine."""

import socket
import time
from contextlib import suppress

import numpy as np

from sparring.clock import awake
from sparring.config.schema import Config
from sparring.errors import ServerLostError
from sparring.games import States
from sparring.heartbeat import beat
from sparring.models.inference.weights import Answer
from sparring.serving.slots import (
    REQUEST,
    SLOTS,
    UNANSWERED,
    Layout,
    batch_sizes,
    is_own_user,
    new_socket,
)

# A GPU answers by a copy, which wakes nobody. So an actor looks again after a nap, of this share
# of its wait so far.
NAP_SHARE, SHORTEST_NAP, LONGEST_NAP = 0.1, 2e-5, 2e-3
LARGE = 256  # games in a pool
PATIENT_SECONDS = 0.01  # before it also asks whether the server lives


class Client:
    """If the server dies or falls silent, a call raises ServerLostError."""

    def __init__(self, config: Config, address: str) -> None:
        self.address, self._layout = address, Layout(config)
        self._patience = config.faults.heartbeat_seconds
        self._socket: socket.socket | None = None
        self._asked = [0] * SLOTS  # rows
        self._rest: list[States | None] = [None] * SLOTS  # that did not fit
        self.waited = 0.0  # seconds

    def pool_sizes(self, games: int) -> tuple[int, int]:
        """A large one is rounded down to a batch that needs no padding. Small ones get merged."""
        sizes = [size for size in batch_sizes(self._layout.rows) if LARGE <= size <= games // 2]
        return (sizes[-1], sizes[-1]) if sizes else (games - games // 2, games // 2)

    def submit(self, slot: int, states: States) -> None:
        """The slot's last answer must have been waited for."""
        rows = min(len(states), self._layout.rows)
        planes = self._layout.game.observations(states[:rows])
        try:
            connection = self._socket or self._connect()
            self._slots[slot].planes[:rows] = planes
            self._slots[slot].values[:rows] = UNANSWERED
            connection.send(REQUEST.pack(slot, rows))
        except ConnectionError as error:
            raise self._lost(str(error)) from None
        self._asked[slot], self._rest[slot] = rows, states[rows:] if len(states) > rows else None

    def wait(self, slot: int) -> Answer:
        """Its arrays last until the slot's next use."""
        answer, parts = self._answer(slot), []
        while (rest := self._rest[slot]) is not None:
            parts.append((answer[0].copy(), answer[1].copy()))
            self.submit(slot, rest)
            answer = self._answer(slot)
        if not parts:
            return answer
        logits, values = map(np.concatenate, zip(*parts, answer[:2], strict=True))
        return logits, values, answer[2]

    def close(self) -> None:
        if self._socket:
            self._socket.close()
        self._socket = None

    def _connect(self) -> socket.socket:
        """With new memory each time, so that no late answer can land in it."""
        self._socket = connection = new_socket()
        connection.connect(self.address)
        if not is_own_user(connection):
            raise ConnectionRefusedError("another user has its address")
        with self._layout.new_file() as file:
            self._slots = self._layout.map(file.fileno())[1]
            socket.send_fds(connection, [b"slots"], [file.fileno()])
        return connection

    def _answer(self, slot: int) -> Answer:
        shared, rows, started = self._slots[slot], self._asked[slot], time.perf_counter()
        values, deadline = shared.values[:rows], awake() + self._patience
        while values.flat[-1] == UNANSWERED or UNANSWERED in values:
            if (waited := time.perf_counter() - started) > PATIENT_SECONDS:
                self._check_server(deadline)
            time.sleep(min(max(SHORTEST_NAP, NAP_SHARE * waited), LONGEST_NAP))
        self.waited += time.perf_counter() - started
        beat()
        return shared.logits[:rows], values, int(shared.version[0])

    def _check_server(self, deadline: float) -> None:
        """Waiting is no fault of the actor's, which would lose its games if it were replaced."""
        assert self._socket is not None
        beat()
        if awake() > deadline:
            raise self._lost(f"no answer for {self._patience:g} s")
        with suppress(BlockingIOError):  # the server never sends, so anything else is its end
            with suppress(ConnectionError):
                self._socket.recv(1, socket.MSG_DONTWAIT)
            raise self._lost("it closed the connection")

    def _lost(self, why: str) -> ServerLostError:
        self.close()
        return ServerLostError(why)
