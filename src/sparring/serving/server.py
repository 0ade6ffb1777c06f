"""Evaluates the leaves of a machine's actors, in a thread of its own."""

import os
import secrets
import selectors
import socket
import threading
import time
from collections import deque
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn

from sparring.config.schema import Config
from sparring.gpu.streams import exclusive
from sparring.models.networks.network import Network
from sparring.serving.lane import Request, open_lanes
from sparring.serving.playing import Freezer
from sparring.serving.slots import REQUEST, Layout, Slot, is_own_user, new_socket

NAP_SECONDS = 2e-5  # while every lane is busy
IDLE_SECONDS = 0.1


@dataclass(frozen=True)
class _Actor:
    memory: NDArray[np.uint8]
    slots: list[Slot]


class Server:
    """Requests that arrive while the lanes are busy go into one batch.

    One other thread may call its methods. It answers nothing until it has been given weights.
    """

    def __init__(self, config: Config, device: torch.device) -> None:
        self.device, self._config, self._layout = device, config, Layout(config)
        self._freezer = Freezer(config, device)
        self._lanes = open_lanes(device, self._layout)
        self._playing: nn.Module | None = None
        self._shapes: object = None
        self._version = -1
        self._actors: dict[socket.socket, _Actor] = {}
        self._waiting: deque[tuple[socket.socket, Slot, Request]] = deque()

        self.address = f"\0sparring-{secrets.token_hex(16)}"  # Linux's name for one with no file
        self._listener, self._selector = new_socket(), selectors.DefaultSelector()
        self._listener.bind(self.address)
        self._listener.listen(socket.SOMAXCONN)
        self._selector.register(self._listener, selectors.EVENT_READ)
        self._closing = False
        self._failure: Exception | None = None
        self._thread = threading.Thread(target=self._serve, name="server", daemon=True)

    def load(self, network: Network, version: int) -> list[str]:
        """Takes a copy of a network that is in eval mode. Returns what to tell the user.

        The copy is made while the old weights play, and swapped in between two batches.
        """
        frozen, notice = self._freezer.freeze(network, version)
        notices, tensors = [notice] if notice else [], frozen.state_dict()
        sizes = [each.shape for each in tensors.values()]
        shapes = self._freezer.dtype, sizes, network.encoding.patterns
        with exclusive:
            self._drain()
            if self._playing is not None and shapes == self._shapes:
                with self._lanes[0].stream.in_turn():
                    self._playing.load_state_dict(tensors)
            else:
                self._playing, self._shapes = frozen, shapes
                notices += self._prepare_lanes(network, frozen)
            self._drain()
            self._version = version
        if self._thread.ident is None:
            self._thread.start()
        return notices

    def check(self) -> None:
        """Raises what ended its thread, if anything has."""
        if self._failure:
            raise self._failure

    def close(self) -> None:
        self._closing = True
        if self._thread.ident is None:
            self._hang_up()
        else:
            self._thread.join()

    def _prepare_lanes(self, network: Network, frozen: nn.Module) -> list[str]:
        wanted = self._config.learner.cuda_graphs and self._lanes[0].stream.captures
        problem = network.why_uncapturable() if wanted else None
        for lane in self._lanes:
            lane.use(frozen, graphs=wanted and not problem)
            lane.warm_up()
        return [f"the server runs the network without CUDA graphs: {problem}"] if problem else []

    def _drain(self) -> None:
        for lane in self._lanes:
            lane.stream.wait()

    def _serve(self) -> None:
        try:
            while not self._closing:
                ready = self._selector.select(0 if self._waiting else IDLE_SECONDS)
                with exclusive:
                    for key, _ in ready:
                        assert isinstance(key.fileobj, socket.socket)
                        self._hear(key.fileobj)
                    launched = self._launch()
                if self._waiting and not launched:
                    time.sleep(NAP_SECONDS)
            with exclusive:
                for connection in list(self._actors):
                    self._drop(connection)
        except Exception as error:  # for check() to raise
            self._failure = error
        finally:
            self._hang_up()

    def _launch(self) -> bool:
        idle = (lane for lane in self._lanes if lane.stream.is_idle())
        if not self._waiting or (lane := next(idle, None)) is None:
            return False
        requests, room = [], lane.rows
        while self._waiting and (room := room - len(self._waiting[0][2])) >= 0:
            _, slot, request = self._waiting.popleft()
            slot.version[0] = self._version
            requests.append(request)
        lane.stream.select()
        lane.launch(requests)
        return True

    def _hear(self, connection: socket.socket) -> None:
        if connection is self._listener:
            newcomer, _ = connection.accept()
            self._selector.register(newcomer, selectors.EVENT_READ)
            if not is_own_user(newcomer):
                self._drop(newcomer)
            return
        read = self._take_request if connection in self._actors else self._admit
        with suppress(ConnectionError):
            if read(connection):
                return
        self._drop(connection)

    def _admit(self, connection: socket.socket) -> bool:
        """An actor's first message brings its memory. False if it has died instead."""
        _, files, *_ = socket.recv_fds(connection, REQUEST.size, 1)
        for file in files:
            self._actors[connection] = actor = _Actor(*self._layout.map(file))
            os.close(file)
            self._lanes[0].stream.pin(actor.memory)
        return bool(files)

    def _take_request(self, connection: socket.socket) -> bool:
        """False if the actor has gone."""
        if message := connection.recv(REQUEST.size):
            number, rows = REQUEST.unpack(message)
            slot = self._actors[connection].slots[number]
            self._waiting.append((connection, slot, Request.of(slot, rows)))
        return bool(message)

    def _drop(self, connection: socket.socket) -> None:
        self._selector.unregister(connection)
        connection.close()
        self._waiting = deque(each for each in self._waiting if each[0] is not connection)
        if actor := self._actors.pop(connection, None):
            self._drain()  # a copy into its memory may be under way
            self._lanes[0].stream.unpin(actor.memory)

    def _hang_up(self) -> None:
        """So that the actors know at once."""
        for key in self._selector.get_map().values():
            assert isinstance(key.fileobj, socket.socket)
            key.fileobj.close()
        self._selector.close()
