"""Which cell of a board to click for each action, where the game hides something.

The board after a move would show what the move reveals. So this is learnt from other games.
"""

import functools
from collections import defaultdict

import numpy as np

from sparring.games import Game
from sparring.games.drawing import draw

POSITIONS = 32
FEWEST_TIMES = 2  # that an action must have been seen to change its cell


@functools.cache
def cells_of_actions(game: Game) -> dict[int, int]:
    """Of those that always changed the same cell of the mover's board, if they changed one."""
    changes = defaultdict[int, list[int]](list)
    for state in game.random_positions(POSITIONS, np.random.default_rng(0))[:, None]:
        seat, actions = int(game.mover(state)[0]), game.options(state)[1].tolist()
        if not (before := draw(game, state, seat).cells):
            continue
        for action in actions:
            after = draw(game, game.play(state, [action]), seat).cells
            if (
                len(after) == len(before)
                and len(at := np.flatnonzero(np.not_equal(before, after))) == 1
            ):
                changes[action].append(int(at[0]))
    return {a: at[0] for a, at in changes.items() if len(at) >= FEWEST_TIMES and len({*at}) == 1}
