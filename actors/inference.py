"""What evaluates an actor's leaves: its own CPU, or the server on its machine."""

from typing import Protocol

from sparring.games import States
from sparring.models.inference.kernel import Kernel
from sparring.models.inference.weights import Answer, Evaluates, Loaded

# Trees whose positions are objects, scattered over the memory, stay in the cache only if few.
MOST_SCATTERED_GAMES = 8


class Inference(Protocol):
    """Each pool of games has the slot with its number, and has one batch there at a time."""

    waited: float  # seconds, for another process

    def pool_sizes(self, games: int) -> tuple[int, int]:
        """How to divide about so many games."""

    def submit(self, slot: int, states: States) -> None: ...

    def wait(self, slot: int) -> Answer: ...


class LocalInference:
    """The kernel or ONNX Runtime. Nothing goes on meanwhile, so a second pool would not help."""

    waited = 0.0

    def __init__(self, loaded: Loaded[Evaluates], version: int) -> None:
        self.loaded, self.version = loaded, version
        self.kernel = loaded.model if isinstance(loaded.model, Kernel) else None
        self._leaves: dict[int, States] = {}

    def pool_sizes(self, games: int) -> tuple[int, int]:
        """ONNX Runtime needs a large batch, and the kernel does not."""
        if self.kernel and not self.kernel.game.packs_states:
            return min(games, MOST_SCATTERED_GAMES), 0
        return games, 0

    def submit(self, slot: int, states: States) -> None:
        self._leaves[slot] = states

    def wait(self, slot: int) -> Answer:
        return *self.loaded.model.evaluate(self._leaves.pop(slot)), self.version
