"""Whether a game is small enough to learn from its whole tree."""

import functools

from sparring.equilibrium.tree import Limit, TooLargeError
from sparring.equilibrium.walk import AT_ONCE, probes
from sparring.games import Game

MOST_NODES = 500_000
MOST_NUMBERS = 10**8  # in the observations of all its nodes


@functools.cache
def is_small(game: Game) -> bool:
    limit = Limit(min(MOST_NODES, MOST_NUMBERS // (game.planes * game.cells)))
    waiting, nodes = [(game.start(1), 0)], 1
    try:
        limit.check_probes(probes(game))
        while waiting:
            states, depth = waiting.pop()
            rows, actions = game.options(states)
            limit.check(nodes := nodes + len(rows), depth)
            parts = (slice(first, first + AT_ONCE) for first in range(0, len(rows), AT_ONCE))
            waiting += [(game.play(states[rows[some]], actions[some]), depth + 1) for some in parts]
    except TooLargeError:
        return False
    return True
