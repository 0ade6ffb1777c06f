"""Runs the native tree search on many positions at once."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sparring.config.schema import SearchConfig
from sparring.games import Floats, Game, States

# states [N, words] -> policy logits [N, actions] and values [N] for the mover
Evaluate = Callable[[States], tuple[Floats, Floats]]


@dataclass(frozen=True)
class Decisions:
    state: States
    policy: Floats  # [N, actions], the search's improvement on the network's
    visits: NDArray[np.int32]  # [N, actions]
    value: Floats  # [N], for the mover
    action: NDArray[np.int16]  # [N]


def search(
    game: Game,
    states: States,
    evaluate: Evaluate,
    config: SearchConfig,
    *,
    explore: bool = False,
    seed: int = 0,
    move_numbers: ArrayLike = 0,
    leaves: int = 1,
) -> Decisions:
    """Searches each position. Without `explore` there is no noise, and `seed` is unused.

    `leaves` is how many each search may put into one batch, for when there are few positions.
    """
    searches = game.BatchSearch(
        states, np.broadcast_to(move_numbers, len(states)), config, explore, seed, leaves
    )
    while len(waiting := searches.leaves()):
        searches.advance(*evaluate(waiting))
    return Decisions(**searches.decisions())
