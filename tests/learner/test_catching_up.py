import numpy as np
import pytest

from sparring.learner.inheriting import inherit
from sparring.models.inference.model import Model
from sparring.run.checkpoints import MODEL_FILE, Counters, Lineage
from support import OTHELLO, make_run, new_learner, play_games, small_config

STATES = OTHELLO.random_positions(40, np.random.default_rng(0))
SMALL = {"network__width": 32, "network__patterns": ["a1 b1 c1 d1"], "learner__batch_size": 32}


@pytest.fixture(scope="module")
def games():
    return play_games(12)


@pytest.fixture(scope="module")
def trained(games):
    learner = new_learner(small_config(**SMALL))
    learner.window.add(games)
    learner.train(120)
    return learner.checkpoint()


def resumed(files, games, **changes):
    learner = new_learner(small_config(**SMALL | changes))
    learner.restore(files)
    learner.window.add(games)
    return learner


def outputs(data):
    return np.column_stack(Model(data).evaluate(STATES))


@pytest.mark.parametrize("changes", [{"network__width": 64}, {"network__blocks": 3}])
def test_a_larger_pattern_network_starts_level_and_trains_its_new_units(trained, games, changes):
    learner = resumed(trained, games, **changes)
    before = outputs(trained[MODEL_FILE])
    np.testing.assert_allclose(outputs(learner.trainer.averaged.to_onnx()), before, atol=1e-4)
    assert "caught up after 1 step," in learner.train(50).notices[0]
    assert learner.train(5).steps == 5
    network, samples = learner.trainer.network, learner.window.training.sample(64, learner._rng)
    learner.trainer._losses(network, samples).sum().backward()
    newest = network.hidden[-1].weight.grad
    assert newest[len(newest) // 2 :].any()
    assert len(learner.checkpoint()[MODEL_FILE]) > len(trained[MODEL_FILE])


@pytest.mark.parametrize(
    "changes",
    [
        {"network__kind": "mlp", "network__width": 64},
        {"network__patterns": ["a2 b2 c2 d2"]},  # whose tensors have the same shapes
    ],
)
def test_another_network_catches_up_while_the_old_one_plays_even_across_a_stop(
    trained, games, changes
):
    learner = resumed(trained, games, **changes)
    first = learner.train(50, seconds=0)
    assert (first.steps, "old one plays" in first.notices[0]) == (1, True)
    assert learner.weights(1).float_model == trained[MODEL_FILE]
    stopped = learner.checkpoint()
    assert stopped[MODEL_FILE] == trained[MODEL_FILE]

    learner = resumed(stopped, games, **changes)
    assert learner.trainer.steps == 1
    assert "its policy and value loss" in learner.train(1).notices[0]
    assert learner.trainer.steps > 100
    assert learner.checkpoint()[MODEL_FILE] == learner.trainer.averaged.to_onnx()
    assert resumed(learner.checkpoint(), games, **changes).train(3).notices == ()


def test_a_network_that_cannot_catch_up_takes_over_in_the_end_and_says_so(trained, games):
    learner = resumed(trained, games, network__width=8, learner__learning_rate=1e-7)
    assert "have not brought it level" in learner.train(1).notices[0]


def test_going_back_to_the_old_network_brings_back_its_schedule(trained, games):
    learner = resumed(trained, games, network__embedding=2)
    assert learner.train(1, seconds=0).catching_up
    assert resumed(learner.checkpoint(), games).trainer.steps == 120


def test_a_new_run_from_an_earlier_checkpoint_gets_that_checkpoints_network(trained, tmp_path):
    config = small_config(network__kind="resnet", network__width=8)
    make_run(tmp_path, checkpoints=0, config=config).checkpoints.write(
        1, Counters(), trained, Lineage()
    )
    network, files = inherit(config, f"{tmp_path}@1")
    assert (network.kind, network.width) == ("pattern", 32)
    assert files[MODEL_FILE] == trained[MODEL_FILE]
