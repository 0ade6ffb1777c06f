"""One network plays every seat, so it has to be told its seat if the observation does not."""

import numpy as np

from sparring.games.core import draw_seed
from sparring.games.game import Game
from sparring.games.interface import is_decision
from sparring.games.views import sights

GAMES, MOST_PLIES = 256, 4000


def needs_seats(game: Game) -> bool:
    """Whether two movers ever see the same, in games that are the same on every machine.

    In a duel, `check` makes sure that such positions are each other's mirror images.
    """
    if game.is_duel or game.players == 1:
        return False
    rng, states, plies = np.random.default_rng(0), game.start(GAMES), 0
    movers: dict[bytes, int] = {}
    while len(states := states[~game.over(states)]):
        deciding = states[is_decision(game, states)]
        seats = zip(sights(game, deciding), game.mover(deciding).tolist(), strict=True)
        if any(movers.setdefault(seen, mover) != mover for seen, mover in seats):
            return True
        plies += len(states)
        states = states[: 4 if plies > MOST_PLIES else None]  # a few go on to their ends
        states = game.play(states, game.random_moves(states, draw_seed(rng)))
    return False
