"""Learning games that are no duel, with the actor and the learner in one process."""

import numpy as np
import pytest

import sparring
from games.secret import Bluff, Inspection, Lock, Ring
from sparring.actors.base import new_actor
from sparring.config.loading import resolve
from sparring.games import get_game
from sparring.replay.rows import own_returns
from sparring.serving.in_process import ServedNetwork
from support import DEVICES, new_learner
from tape import TapeStream, use_tapes

SMALL = {"seed": 1, "network.width": 32, "learner.batch_size": 128, "learner.precision": "fp32"}


def config_of(game, **overrides):
    dotted = {key.replace("__", "."): value for key, value in overrides.items()}
    return resolve(sparring.load_config(game=game, overrides=SMALL | dotted))


def trained(config, rounds, games, steps):
    learner = new_learner(config)
    actor = new_actor(config, learner.weights(0), np.random.SeedSequence(0))
    for version in range(1, rounds + 1):
        learner.window.add(actor.play(60, games)[1])
        learner.train(steps)
        actor.load(learner.weights(version))
    return learner


def saved(learner, folder):
    (path := folder / "model.onnx").write_bytes(learner.checkpoint()["model.onnx"])
    return path


def test_the_gradient_is_exact_only_where_the_tree_is_small():
    assert sparring.load_config(game=Bluff).gradient.exact
    assert not sparring.load_config(game="openspiel:phantom_ttt").gradient.exact
    assert sparring.load_config(game=Bluff, overrides={"gradient.exact": False}).pacing.reuse == 1
    with pytest.raises(sparring.UsageError, match="too large"):
        sparring.load_config(game="openspiel:phantom_ttt", overrides={"gradient.exact": True})


@pytest.mark.parametrize("device", DEVICES)
def test_exact_gradients_find_an_equilibrium_and_a_resume_keeps_it(device, tmp_path):
    config = config_of(Bluff, learner__device=device)
    learner = trained(config, 3, 400, 120)
    assert sparring.exploitability(saved(learner, tmp_path), game=Bluff).exploitability < 0.03
    (again := new_learner(config)).restore(learner.checkpoint())
    again.window.add(
        new_actor(config, again.weights(0), np.random.SeedSequence(1)).play(60, 400)[1]
    )
    again.train(100)
    assert sparring.exploitability(saved(again, tmp_path), game=Bluff).exploitability < 0.03


@pytest.mark.parametrize("device", DEVICES)
def test_sampled_gradients_find_each_seats_mixture(device, tmp_path):
    """Best replies would go round in circles here, and a network that knew no seats could not."""
    rules = type("Uneven", (Inspection,), {"returns": lambda _, s: (3, 1, 0, 2)[2 * s[0] + s[1]]})
    fresh = {"replay__window_positions": 2000, "replay__min_positions": 500}
    fresh |= {"gradient__barrier": 0.1, "learner__learning_rate": 1e-3}
    config = config_of(rules, gradient__exact=False, learner__device=device, **fresh)
    path, game = saved(trained(config, 120, 250, 4), tmp_path), sparring.load_game(rules)
    player = sparring.load_player(path, game)
    chances = [player.evaluate(each).policy["0"] for each in (game.start(), game.position("0"))]
    assert chances == pytest.approx([0.5, 0.25], abs=0.15)


def test_actors_draw_moves_with_the_chances_that_they_store():
    config = config_of(Inspection)
    weights = trained(config, 1, 200, 200).weights(1)
    played = new_actor(config, weights, np.random.SeedSequence(0)).play(60, 4000)[1]
    first = played.mover == 0
    assert (played.action[first] == 0).mean() == pytest.approx(
        played.dense_policy(2)[first, 0].astype(float).mean(), abs=0.025
    )
    assert played.dense_policy(2)[0, 0] < 0.45


def test_a_players_returns_lean_on_its_own_later_values_alone():
    config = config_of(Ring, search__simulations=4)
    actor = new_actor(config, new_learner(config).weights(0), np.random.SeedSequence(0))
    played = actor.play(60, 5)[1]
    expected = []
    for i in range(played.games):
        one, rows = played.select(np.array([i])), []
        returns = one.results[0].copy()
        for mover, value in zip(one.mover[::-1], one.value[::-1], strict=True):
            returns[mover] += 0.3 * (value - returns[mover])
            rows.append(returns.copy())
        expected += rows[::-1]
    np.testing.assert_allclose(own_returns(played, 0.7), expected, atol=1e-6)


def test_three_players_learn_each_ones_value(tmp_path):
    learner = trained(config_of(Ring, search__simulations=16), 3, 150, 100)
    game, model = get_game(config_of(Ring).game), learner.snapshot(0).checked()[0]
    about_to_win = game.play(game.start(1), [1])
    for _ in range(3):
        about_to_win = game.play(about_to_win, [1])
    served = ServedNetwork(learner.playing_network(), config_of(Ring), learner.trainer.device)
    for evaluator in (model, model.kernel, served):
        values = evaluator.evaluate(about_to_win)[1]
        np.testing.assert_allclose(values, [[1, 0.25, -0.75]], atol=0.25)


def test_a_solo_puzzle_is_learnt(tmp_path):
    path = saved(trained(config_of(Lock), 6, 100, 60), tmp_path)
    game = sparring.load_game(Lock)
    state, player = game.start(), sparring.load_player(f"{path}:sims=1", game)
    while state.mover is not None:
        state = state.play(player.choose(state))
    assert state.returns == 1


@pytest.mark.parametrize("exact", [True, False])
def test_updates_that_are_replayed_as_on_a_gpu_train_exactly_as_plain_ones(exact, monkeypatch):
    config = config_of(
        Bluff, gradient__exact=exact, gradient__barrier_steps=2, learner__device="cpu"
    )
    plain = trained(config, 2, 100, 24).checkpoint()
    use_tapes(monkeypatch)
    assert trained(config, 2, 100, 24).checkpoint() == plain
    assert TapeStream.replays >= 10
