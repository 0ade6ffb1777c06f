import numpy as np
import pytest

from sparring.config.growth import network_at, simulations_at
from sparring.config.loading import load_config, override
from sparring.learner.inheriting import inherit
from sparring.models.inference.model import Model
from sparring.models.inference.weights import load_checked
from sparring.run.checkpoints import MODEL_FILE, Counters, Lineage
from support import OTHELLO, make_run, new_learner, play_games, small_config

STATES = OTHELLO.random_positions(40, np.random.default_rng(0))
GROWING = {
    "network__width": 64,
    "network__patterns": ["a1 b1 c1 d1"],
    "learner__batch_size": 32,
    "growth__steps": 20,
    "growth__width": 3,
    "growth__times": 1,
}
RESNET = {
    "network__kind": "resnet",
    "network__patterns": None,
    "network__width": 8,
    "network__blocks": 2,
    "growth__blocks": 2.5,
}
each_kind = pytest.mark.parametrize(
    ("kind", "title"), [({}, "pattern 1x192"), (RESNET, "resnet 5x24")]
)


def trained(steps, **changes):
    learner = new_learner(small_config(**GROWING | changes))
    learner.window.add(play_games(6))
    return learner, learner.train(steps)


def outputs(learner):
    return np.column_stack(Model(learner.checkpoint()[MODEL_FILE]).evaluate(STATES))


def test_a_run_grows_each_time_that_its_steps_double_and_then_stops():
    growth = {"steps": 100, "times": 2, "width": 2, "simulations": 1.5}
    config, steps = load_config("laptop", {"growth": growth}), (0, 99, 100, 199, 200, 10**9)
    assert [network_at(config, step).width for step in steps] == [384, 384, 768, 768, 1536, 1536]
    assert [simulations_at(config, step) for step in steps] == [32, 32, 48, 48, 72, 72]


def test_growth_keeps_within_the_limits_of_the_keys():
    growth = {"times": 20, "width": 4, "simulations": 10}
    config = load_config("laptop", {"growth": growth, "search.max_simulations": 500})
    assert (network_at(config, 10**12).width, simulations_at(config, 10**12)) == (4096, 500)


def test_a_size_that_the_user_sets_stays_unless_its_growth_is_set_too():
    late, default = 10**9, load_config()
    assert network_at(default, late).width > default.network.width
    assert simulations_at(default, late) > default.search.simulations
    fixed = override(default, {"network.width": 128, "search": {"simulations": 16}})
    assert (network_at(fixed, late).width, simulations_at(fixed, late)) == (128, 16)
    both = override(default, {"network.width": 128, "growth.width": 2, "growth.times": 1})
    assert network_at(both, late).width == 256


def test_a_network_that_cannot_be_widened_keeps_its_size():
    config = load_config("td-gammon", {"growth.width": 2, "growth.blocks": 2})
    assert network_at(config, 10**9) == config.network


@each_kind
def test_a_network_that_has_just_grown_plays_as_before_and_trains_on(kind, title):
    (fixed, _), (grown, report) = trained(20, growth__times=0, **kind), trained(20, **kind)
    assert (report.steps, *report.notices) == (20, f"the network has grown to {title}")
    assert grown.hardware().parameters > fixed.hardware().parameters
    np.testing.assert_allclose(outputs(grown), outputs(fixed), atol=1e-4)
    assert load_checked(grown.weights(1), 0.05).int8_error < 0.05
    later = grown.train(30)
    assert (later.steps, later.notices, grown.trainer.steps) == (30, (), 50)
    weights = [each for name, each in grown.trainer.network.named_parameters() if "blocks" in name]
    assert all(each.count_nonzero() > 0.9 * each.numel() for each in weights)


@each_kind
def test_a_grown_run_resumes_as_it_was_and_one_that_did_not_grow_is_widened(kind, title):
    grown, _ = trained(20, **kind)
    grown.train(5)
    resumed = new_learner(small_config(**GROWING | kind))
    resumed.restore(grown.checkpoint())
    assert not resumed.catching_up
    assert resumed.checkpoint() == grown.checkpoint()

    fixed, _ = trained(25, growth__times=0, **kind)
    resumed = new_learner(small_config(**GROWING | kind))
    resumed.restore(fixed.checkpoint())
    assert (resumed.network_config.title, resumed.trainer.steps) == (title, 25)
    exported = Model(resumed.trainer.averaged.to_onnx()).evaluate(STATES)
    np.testing.assert_allclose(np.column_stack(exported), outputs(fixed), atol=1e-3)


def test_a_run_from_a_grown_one_takes_the_width_that_it_has_reached(tmp_path):
    grown, _ = trained(20)
    run = make_run(tmp_path / "run", config=small_config(**GROWING))
    run.checkpoints.write(9, Counters(), grown.checkpoint(), Lineage())
    assert inherit(small_config(), f"{run.location}@9")[0].width == 192


@pytest.mark.parametrize("game", ["connect4", "hex", "othello6", "openspiel:tic_tac_toe"])
def test_other_games_grow_too_unless_the_user_sets_a_size(game):
    config, late = load_config(game=game), 10**9
    assert network_at(config, late).width > config.network.width
    assert simulations_at(config, late) > config.search.simulations
    assert network_at(load_config("laptop", {"network.width": 64}, game=game), late).width == 64
