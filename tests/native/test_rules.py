import importlib

import numpy as np
import pytest

from sparring import _core
from sparring.games import CORE, get_game
from sparring.games.transcripts import parse_moves, positions_after
from support import OTHELLO

PERFT = [4, 12, 56, 244, 1396, 8200, 55092, 390216, 3005288, 24571284]


@pytest.mark.parametrize("build", sorted({"sparring._core", CORE}))
def test_perft_matches_the_published_counts(build):
    game = importlib.import_module(build).Game("othello", [])
    assert [game.count_lines(game.start(1), depth, True)[0] for depth in range(1, 11)] == PERFT


def test_perft_matches_the_published_counts_on_6x6():
    game = get_game("othello6")
    counts = [game.count_lines(game.start(1), depth, True)[0] for depth in range(1, 10)]
    assert counts == [4, 12, 56, 244, 1364, 7604, 47740, 308716, 2114912]


def test_the_vector_build_is_used_where_the_cpu_has_it():
    assert CORE.endswith("avx2") == _core.cpu_has_avx2()


def test_a_wipe_out_gives_the_winner_the_empty_squares():
    state = positions_after(OTHELLO, [parse_moves(OTHELLO, "d3c3b3d2e1d6d7e3f4")])
    assert OTHELLO.over(state)[0]
    assert OTHELLO.margin(state)[0] == 64


@pytest.mark.parametrize("action", [0, 64, -1, 999])
def test_an_illegal_action_is_refused(action):
    with pytest.raises(ValueError, match="illegal action"):
        OTHELLO.play(OTHELLO.start(1), [action])


def test_an_array_of_the_wrong_shape_is_refused():
    with pytest.raises(ValueError, match="shape"):
        OTHELLO.legal(np.zeros((2, 2), np.uint64))
