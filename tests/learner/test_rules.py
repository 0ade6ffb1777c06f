"""Each classic rule, on the last four moves of a game of Connect Four.

Columns A and B have two free cells each. The player to move wants high values and searches two
plies, A first. The game goes A, B, A, B, which that player loses.

    (start) 0.1 +- A 0.2  +- AA 0.5 --- AAB 0.7
                |         +- AB 0.3 +- ABA -0.4 --- ABAB, lost: -1
                |                   +- ABB 0.4 ---- ABBA, drawn: 0
                +- B ---- +- BA 0.25
                          +- BB 0.6

From the start the search finds 0.3 at AB, and leaves B after BA, knowing that it is at most 0.25.
From A it finds 0.4 at ABB, from AB the draw, and from ABA the loss.
"""

import numpy as np
import pytest

from sparring.games import mover_sign
from sparring.games.transcripts import parse_moves, positions_after
from support import GAMES

GAME = GAMES["connect4"]
BEFORE = "64425267113425436672141334321551372755"
FREE_CELLS = [5, 6, 12, 13]
VALUES = {"": 0.1, "A": 0.2, "AA": 0.5, "AB": 0.3, "AAB": 0.7, "ABA": -0.4, "ABB": 0.4}
VALUES |= {"B": 0.45, "BA": 0.25, "BB": 0.6}
LAMBDA, RATE = 0.5, 1e-3


def states(lines):
    columns = str.maketrans("AB", "67")
    return positions_after(GAME, [parse_moves(GAME, BEFORE + s.translate(columns)) for s in lines])


def evaluator(values):
    """With one weight for each position of the tree, and the places of those weights."""
    linear = GAME.classic(1, 0, [FREE_CELLS], [0], 3 ** len(FREE_CELLS))
    places, signs = (
        np.array([linear.features(each)[0][0] for each in states(values)[:, None]]),
        mover_sign(GAME, states(values)),
    )
    assert len(set(places)) == len(values)
    linear.weights[places] = signs * np.arctanh([*values.values()])
    return linear, places, signs


def pulls(rule, values=VALUES, games=1):
    """For each position that moves, the sum of its targets less its value."""
    linear, places, signs = evaluator(values)
    before = linear.weights.copy()
    linear.learn(states(["", "A", "AB", "ABA", "ABAB"] * games), rule, 2, LAMBDA, RATE)
    steps = linear.weights - before
    assert not np.delete(steps, places).any()
    return {n: step for n, step in zip(values, signs * steps[places] / RATE, strict=True) if step}


TARGETS = {
    "monte-carlo": {"": [-1], "A": [-1], "AB": [-1], "ABA": [-1]},
    "td0": {"": [0.2], "A": [0.3], "AB": [-0.4], "ABA": [-1]},
    # Half the next value and half the next target: -0.7 = (-0.4 - 1) / 2, -0.2 = (0.3 - 0.7) / 2.
    "td-lambda": {"": [0], "A": [-0.2], "AB": [-0.7], "ABA": [-1]},
    "td-root": {"": [0.4], "A": [0], "AB": [-1], "ABA": [-1]},
    # The searches found 0.3, 0.4, 0 and -1, the last two at finished games, which have no weight.
    "td-leaf": {"AB": [(0.4 - 0.5) / 2], "ABB": [(0 - 1) / 2]},
    # A node is in its own search, and in the one before.
    "treestrap": {"": [0.3], "A": [0.3, 0.4], "B": [0.25], "AA": [0.7], "AB": [0.4, 0]}
    | {"ABA": [-1, -1], "ABB": [0]},
}


@pytest.mark.parametrize("games", [1, 2])
@pytest.mark.parametrize("rule", TARGETS)
def test_a_rule_moves_these_positions_towards_these_values(rule, games):
    expected = {
        name: games * sum(target - VALUES[name] for target in targets)
        for name, targets in TARGETS[rule].items()
    }
    assert pulls(rule, games=games) == pytest.approx(expected, abs=0.01)


def test_treestrap_leaves_a_value_that_is_within_its_bound():
    assert "B" not in pulls("treestrap", VALUES | {"B": -0.1})


def test_play_is_greedy_over_afterstates_or_looks_ahead():
    linear = evaluator(VALUES)[0]
    chosen = [linear.moves(states(["", "A"]), 0, depth).tolist() for depth in (1, 2)]
    assert ["".join("AB"[action - 5] for action in each) for each in chosen] == ["BB", "AB"]
