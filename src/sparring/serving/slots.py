"""What an actor and its server share: two slots in memory, and a socket to ring the server on.

The actor writes leaves into a slot, and sends a request that names it. The server's device copies
the logits into the slot, and then the values, which is how the actor knows that all is there. The
socket closes when either process dies, and the memory has no name, so nothing is left behind.
"""

import ctypes
import math
import mmap
import os
import socket
import struct
from dataclasses import dataclass
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from sparring.config.schema import Config
from sparring.games import Floats, get_game

SLOTS = 2
FEWEST_ROWS = 64
UNANSWERED = 2.0  # in place of a value, which lies between -1 and 1
REQUEST = struct.Struct("ii")  # the slot, and how many of its rows are filled
CREDENTIALS = struct.Struct("iII")  # a process, its user and its group


@dataclass(frozen=True)
class Slot:
    planes: NDArray[Any]  # [rows, planes, board rows, board columns]
    logits: Floats  # [rows, actions]
    values: Floats  # [rows, *game.value_shape]
    version: NDArray[np.int64]  # [1], of the weights that answered


class Layout:
    """Both ends work it out from the run's config."""

    def __init__(self, config: Config) -> None:
        self.game = game = get_game(config.game)
        self.plane_dtype = np.uint8 if game.has_bit_planes else np.float32
        self.rows = max(FEWEST_ROWS, math.ceil(config.actors.max_games_in_flight / SLOTS))
        fields = [
            ("version", np.int64, (1,)),
            ("values", np.float32, (self.rows, *game.value_shape)),
            ("logits", np.float32, (self.rows, game.actions)),
            ("planes", self.plane_dtype, (self.rows, game.planes, game.rows, game.columns)),
        ]
        self._slot = np.dtype(fields, align=True)
        self.size = SLOTS * self._slot.itemsize

    def new_file(self) -> IO[bytes]:
        """In memory. Some Pythons lack os.memfd_create, and a container's /dev/shm is tiny."""
        file = os.fdopen(ctypes.CDLL(None).memfd_create(b"sparring", 0), "r+b")
        file.truncate(self.size)
        return file

    def map(self, file: int) -> tuple[NDArray[np.uint8], list[Slot]]:
        """All the memory, and the slots in it. It stays mapped for as long as any is in use."""
        memory = np.frombuffer(mmap.mmap(file, self.size), np.uint8)
        both, names = memory.view(self._slot), self._slot.names or ()
        return memory, [Slot(**{name: both[name][i] for name in names}) for i in range(SLOTS)]


def batch_sizes(most: int) -> list[int]:
    """A CUDA graph has one size, so a batch is padded to the next of 64, 96, 128, 192, 256..."""
    sizes = (FEWEST_ROWS * halves << power >> 1 for power in range(16) for halves in (2, 3))
    return [*(size for size in sizes if size < most), most]


def new_socket() -> socket.socket:
    return socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET)


def is_own_user(peer: socket.socket) -> bool:
    """Any user of the machine can reach a socket that has no file."""
    credentials = peer.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, CREDENTIALS.size)
    return bool(CREDENTIALS.unpack(credentials)[1] == os.geteuid())
