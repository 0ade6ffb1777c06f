import numpy as np
import pytest

import sparring
from sparring.games import mover_sign, random_positions
from support import OTHELLO


def test_greedy_takes_the_most_discs():
    for state in random_positions(OTHELLO, 100, np.random.default_rng(0))[:, None]:
        actions = np.flatnonzero(OTHELLO.legal(state))
        after = OTHELLO.play(state.repeat(len(actions), axis=0), actions)
        leads = OTHELLO.board(after).sum(axis=1) * mover_sign(OTHELLO, state)
        assert OTHELLO.greedy_moves(state, 0)[0] in actions[leads == leads.max()]


@pytest.mark.parametrize("bot", ["random", "greedy", "positional"])
def test_equal_moves_are_drawn_evenly(bot):
    moves = getattr(OTHELLO, f"{bot}_moves")(OTHELLO.start(2000), 0)
    np.testing.assert_allclose(np.unique(moves, return_counts=True)[1], [500] * 4, atol=80)


@pytest.mark.parametrize(
    ("stronger", "weaker"),
    [
        ("greedy", "random"),
        ("positional", "greedy"),
        ("alphabeta:depth=2", "positional"),
        ("alphabeta:depth=4", "alphabeta:depth=2"),
    ],
)
def test_each_bot_beats_the_one_below_it(stronger, weaker):
    assert sparring.match(stronger, weaker, games=300).low > 0
