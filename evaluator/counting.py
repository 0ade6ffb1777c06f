"""The end of a game of Go in an arena, where the players have to agree on the dead stones."""

from collections.abc import Sequence

import numpy as np

from sparring.games import States
from sparring.games.go import Go
from sparring.games.go.territory import cleared, count


def agreed_margin(
    game: Go, state: States, claims: Sequence[frozenset[int] | None], is_final: bool
) -> int | None:
    """Black's, without the stones that both players call dead. None if play has to go on.

    The scorer speaks for a player with no claim of its own. Such a player passed by the board as it
    stands, so it objects to losing by a count that is still in doubt.
    """
    setup, counted = game.setup(state), count(game, state)
    stones = frozenset(np.flatnonzero(setup.stones).tolist())
    black, white = (counted.dead_stones if each is None else each & stones for each in claims)
    margin = int(game.margin(cleared(game, state, black & white))[0])
    if is_final or setup.passes < 2:  # without passes, it has reached the limit on its length
        return margin
    is_overturned = np.sign(margin) != np.sign(game.margin(state)[0])
    objects = None in claims and is_overturned and not counted.is_settled
    return None if black != white or objects else margin
