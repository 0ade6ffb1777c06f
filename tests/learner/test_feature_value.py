import numpy as np
import pytest
from pieces import piece_values

import sparring
from sparring.actors.actor import Actor
from sparring.actors.value_actor import ValueActor
from sparring.config.loading import load_config, resolve
from sparring.errors import UsageError
from sparring.games import get_game
from sparring.learner.value_learner import ValueLearner
from sparring.models.inference.model import Model
from support import new_learner


def trained(preset, rounds, **overrides):
    config = resolve(load_config(preset, {"seed": 1, "learner.batch_size": 2048, **overrides}))
    learner = ValueLearner(config)
    actor = ValueActor(config, learner.weights(0), np.random.SeedSequence(1))
    for version in range(rounds):
        learner.window.add(batch := actor.play(60, 64)[1])
        learner.train(1 + batch.positions // 2048)
        actor.load(learner.weights(version))
    return learner.weights(rounds).float_model


@pytest.mark.parametrize(
    ("preset", "rounds", "bot"), [("chinook", 8, "safe"), ("td-gammon", 25, "hitter")]
)
@pytest.mark.slow
def test_each_preset_learns_from_zero_to_beat_a_beginner(tmp_path, preset, rounds, bot):
    scores = []
    for count in (0, rounds):
        (path := tmp_path / f"{count}.onnx").write_bytes(trained(preset, count))
        scores.append(sparring.match(f"{path}:depth=1", bot, games=100).score)
    assert scores[0] < 0.4 < 0.55 < scores[1]


def test_an_untrained_hidden_layer_prefers_no_move_so_its_first_games_end():
    model = Model(trained("td-gammon", 0))
    states = model.game.random_positions(20, np.random.default_rng(0))
    assert model.linear.weights.all() and not model.linear.native.searched(states, 0).any()


def test_expectimax_averages_the_best_reply_to_each_roll():
    state = sparring.load_game("backgammon").position("31: 8/5 6/5")
    native = sparring.load_player("builtin", "backgammon")._player.model.linear.native
    best = {
        roll: min(
            native.searched(state.play(roll).play(m)._row, 0)[0] for m in state.play(roll).moves()
        )
        for roll in state.moves()
    }
    expected = sum(chance * best[roll] for roll, chance in state.chances().items())
    assert native.searched(state._row, 1)[0] == pytest.approx(expected, abs=1e-5)


def test_captures_are_played_out_beyond_the_depth():
    before, after = "W:W22,30,32:B1,3,18", "W:W22,30,32:B1,3,9"  # only in the first is a man lost
    native = sparring.load_player("veteran", "checkers")._player.model.linear.native
    lost, kept = (
        native.searched(get_game("checkers").position(fen), 0)[0] for fen in (before, after)
    )
    assert lost < kept - 0.3


@pytest.mark.parametrize("deeper", ["depth=5", "depth=5,seconds=60"])
def test_a_deeper_search_wins(deeper):
    assert sparring.match(f"builtin:{deeper}", "builtin:depth=1", game="checkers", games=20).low > 0


@pytest.mark.parametrize("game", ["checkers", "backgammon"])
def test_the_alphazero_recipe_plays_and_learns_on_it_too(game):
    config = resolve(load_config("smoke", {"seed": 1}, game=game))
    learner = new_learner(config)
    batch = Actor(config, learner.weights(0), np.random.SeedSequence(0)).play(60, 8)[1]
    learner.window.add(batch)
    first, last = (learner.train(steps).losses for steps in (20, 100))
    assert last["policy"] + last["value"] < first["policy"] + first["value"]


@pytest.mark.parametrize(
    ("preset", "overrides", "message"),
    [
        ("td-gammon", {"linear.rule": "td-leaf"}, "without dice"),
        ("td-gammon", {"network.width": 80}, "multiple of 32"),
        ("td-gammon", {"linear.depth": 4}, "the most in backgammon is 3"),
        ("td0", {"game": "openspiel:tic_tac_toe"}, "has no features"),
    ],
)
def test_what_cannot_work_is_refused(preset, overrides, message):
    with pytest.raises(UsageError, match=message):
        load_config(preset, overrides)


@pytest.mark.parametrize(("preset", "rounds"), [("knightcap", 12), ("meep", 3)])
@pytest.mark.slow
def test_chess_learns_from_random_weights_what_the_pieces_are_worth(preset, rounds):
    pawn, knight, bishop, rook, queen = piece_values(Model(trained(preset, rounds))).values()
    assert 0 < pawn < min(knight, bishop, rook) and max(knight, bishop) < queen


def test_a_shape_is_worth_the_same_however_the_board_is_turned():
    model, rng = Model(trained("mogo", 1, **{"actors.opening_moves": 30})), np.random.default_rng(0)
    go, native = model.game, model.linear.native
    state = go.position("." * 18 + ".XO......" + "..XO....." + "." * 45 + " B")
    turned = go.position("." * 45 + ".....OX.." + "......OX." + "." * 18 + " B")
    others = native.searched(go.random_positions(20, rng), 0)
    assert native.searched(state, 0) == pytest.approx(native.searched(turned, 0), abs=1e-3)
    assert others.std() > 0.01
