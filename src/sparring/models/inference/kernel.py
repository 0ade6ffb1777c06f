"""The pattern network in the native integer kernel."""

import importlib
from typing import Any

from sparring.games import CORE, Floats, States
from sparring.games.encoding import Encoding
from sparring.heartbeat import beat

INSTRUCTION_SETS: tuple[str, ...] = importlib.import_module(CORE).INSTRUCTION_SETS  # fastest last


class Kernel:
    """It needs no batch to be fast, and gives the same bits on every CPU."""

    def __init__(
        self, packed: bytes, encoding: Encoding, instructions: str = INSTRUCTION_SETS[-1]
    ) -> None:
        """`packed` comes from packing.pack(), and never from a file."""
        self.packed = packed
        self.game = game = encoding.game
        self._native = game.kernel(packed, instructions, encoding.groups, encoding.offsets)

    def evaluate(self, states: States) -> tuple[Floats, Floats]:
        """Policy logits [N, actions], not masked, and values [N] for the mover."""
        beat()
        return self._native(states)

    __call__ = evaluate

    def engine(self, threads: int, leaves: int, memory: int) -> Any:
        """As Game.engine(), but one that never calls Python."""
        return self._native.engine(threads, leaves, memory)

    def advance(self, searches: Any, seconds: float) -> bool:
        """Runs a BatchSearch for about that long, without Python. True once it is done."""
        beat()
        return self._native.advance(searches, seconds)
