"""A built-in network in the native integer kernel."""

from typing import Any

from sparring.games import Floats, Game, States
from sparring.games.core import native
from sparring.heartbeat import beat
from sparring.models.inference.sparse import SPARSE
from sparring.models.inference.steps import RESNET

INSTRUCTION_SETS: tuple[str, ...] = native.INSTRUCTION_SETS  # fastest last


class Kernel:
    """It needs no batch to be fast, and gives the same bits on every CPU."""

    def __init__(self, packed: bytes, game: Game, instructions: str = INSTRUCTION_SETS[-1]) -> None:
        """`packed` comes from packing.pack(), and never from a file."""
        self.packed, self.game = packed, game
        if packed.startswith(SPARSE):
            self._native = game.sparse(packed).evaluator()
            return
        kind = native.ResNet if packed.startswith(RESNET) else native.Network
        self._network = kind(packed, instructions)
        self._native = self._network.evaluator(game)

    def evaluate(self, states: States) -> tuple[Floats, Floats]:
        """Policy logits [N, actions], not masked, and values [N, *game.value_shape]."""
        beat()
        is_observed = states.ndim > 2  # as a plugin's states are stored
        return self._network(states) if is_observed else self._native(states)

    __call__ = evaluate

    def engine(self, threads: int, leaves: int, memory: int) -> Any:
        """As Game.engine(), but one that never calls Python."""
        return self._native.engine(threads, leaves, memory)

    def sampled_search(self, states: States, *settings: Any) -> dict[str, Any]:
        """As Game.sampled_search(), with this network in place of random games."""
        return self._native.sampled_search(states, *settings)

    def play(self, games: Any, version: int, seconds: float, enough: int) -> int:
        """Without Python, until the time is up or enough games end. Counts the evaluations."""
        beat()
        return self._native.play(games, version, seconds, enough)

    def advance(self, searches: Any, seconds: float) -> bool:
        """Runs a BatchSearch for about that long, without Python. True once it is done."""
        beat()
        return self._native.advance(searches, seconds)
