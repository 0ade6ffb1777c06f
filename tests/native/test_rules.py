import importlib

import numpy as np
import pyspiel
import pytest

from sparring import _core
from sparring.games import CORE, GAMES, is_over, random_positions
from sparring.reference.othello import Othello
from sparring.transcripts import parse_moves, positions_after
from support import OTHELLO

PERFT = [4, 12, 56, 244, 1396, 8200, 55092, 390216, 3005288, 24571284]


@pytest.mark.parametrize("build", sorted({"sparring._core", CORE}))
def test_perft_matches_the_published_counts(build):
    game = importlib.import_module(build).GAMES["othello"]
    assert [game.perft(depth) for depth in range(1, 11)] == PERFT


def test_the_vector_build_is_used_where_the_cpu_has_it():
    assert CORE.endswith("avx2") == _core.cpu_has_avx2()


def test_native_and_reference_rules_agree_with_openspiel():
    rng, passes = np.random.default_rng(0), 0
    for _ in range(60):
        referee = pyspiel.load_game("othello").new_initial_state()
        state, reference = OTHELLO.start(1), Othello()
        while True:
            legal = referee.legal_actions()
            assert np.flatnonzero(OTHELLO.legal(state)).tolist() == reference.legal() == legal
            _, black, white = np.reshape(referee.observation_tensor(0), (3, 64))
            assert np.array_equal(OTHELLO.board(state)[0], black - white)
            assert tuple(state[0].tolist()) == reference.pack()
            if not legal:
                break
            assert OTHELLO.mover(state)[0] == referee.current_player()
            action = int(rng.choice(legal))
            passes += action == OTHELLO.pass_action
            referee.apply_action(action)
            state, reference = OTHELLO.play(state, [action]), reference.after(action)
        assert OTHELLO.margin(state)[0] == reference.margin()
        assert np.sign(reference.margin()) == referee.returns()[0]
    assert passes > 5


def test_a_wipe_out_gives_the_winner_the_empty_squares():
    state = positions_after(OTHELLO, [parse_moves(OTHELLO, "d3c3b3d2e1d6d7e3f4")])
    assert is_over(OTHELLO, state)[0]
    assert OTHELLO.margin(state)[0] == 64


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
def test_every_symmetry_commutes_with_the_rules(game):
    states = random_positions(game, 300, np.random.default_rng(1))
    actions = game.style_moves(states, 2, "random")
    assert len({tuple(images) for images in game.cell_images.tolist()}) == game.symmetries
    for symmetry, images in enumerate(game.action_images):
        which = np.full(len(states), symmetry)
        turned = game.transform(states, which)
        assert np.array_equal(game.board(turned)[:, game.cell_images[symmetry]], game.board(states))
        assert np.array_equal(game.legal(turned)[:, images], game.legal(states))
        assert np.array_equal(
            game.play(turned, images[actions]), game.transform(game.play(states, actions), which)
        )


@pytest.mark.parametrize("action", [0, 64, -1, 999])
def test_an_illegal_action_is_refused(action):
    with pytest.raises(ValueError, match="illegal action"):
        OTHELLO.play(OTHELLO.start(1), [action])


def test_an_array_of_the_wrong_shape_is_refused():
    with pytest.raises(ValueError, match="shape"):
        OTHELLO.legal(np.zeros((2, 2), np.uint64))
