"""Runs the native tree search on many positions at once."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, TypeGuard

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sparring.config.schema import SearchConfig
from sparring.games import Floats, Game, States
from sparring.heartbeat import beat
from sparring.replay.batch import by_action

if TYPE_CHECKING:
    from sparring._core import Evaluator

# states [N, ...] -> policy logits [N, actions] and values [N] for the mover
Evaluate = Callable[[States], tuple[Floats, Floats]]
NATIVE_SECONDS = 0.1  # at most in one call, so that Ctrl-C is heard


def is_native(evaluate: Evaluate) -> TypeGuard["Evaluator"]:
    """Whether a search can call it without Python."""
    return hasattr(evaluate, "engine")


@dataclass(frozen=True)
class Decisions:
    policy: Floats  # [N, actions], the search's improvement on the network's
    visits: NDArray[np.int32]  # [N, actions]
    value: Floats  # [N], for the mover
    action: NDArray[np.int16]  # [N]


@dataclass
class Searcher:
    """Searches batch after batch, and reuses the evaluations of one in the next where it can.

    Without `explore` there is no noise. `leaves` is how many each search may put into one call of
    `evaluate`, for when there are few positions.
    """

    game: Game
    evaluate: Evaluate
    config: SearchConfig
    explore: bool = False
    leaves: int = 1
    _trees: Any = field(default=None, init=False)  # of the last batch

    def search(
        self,
        states: States,
        *,
        seed: int = 0,
        move_numbers: ArrayLike = 0,
        seconds: float | None = None,
    ) -> Decisions:
        """`seconds` ends the searches early, which only PUCT takes well."""
        deadline = time.perf_counter() + (math.inf if seconds is None else seconds)
        moves = np.broadcast_to(move_numbers, len(states))
        self._trees = trees = self.game.batch_search(
            states, moves, self.config, self.explore, seed, self.leaves, self._trees
        )
        beat()
        if is_native(native := self.evaluate):
            while not native.advance(trees, min(NATIVE_SECONDS, deadline - time.perf_counter())):
                beat()
                if time.perf_counter() > deadline:
                    trees.hurry()
        while len(waiting := trees.leaves()):
            evaluations = self.evaluate(waiting)
            if time.perf_counter() > deadline:
                trees.hurry()
            trees.advance(*evaluations)
        found = trees.decisions()
        policy, visits = (
            by_action(found["legal_count"], found["legal"], found[name], self.game.actions)
            for name in ("probability", "visits")
        )
        return Decisions(policy, visits, found["value"], found["action"])
