import numpy as np
import pytest

import sparring
from sparring.actors.value_actor import ValueActor
from sparring.config.loading import load_config, resolve
from sparring.config.schema import LinearConfig
from sparring.learner.value_learner import ValueLearner
from sparring.run.checkpoints import MODEL_FILE
from support import GAMES, OTHELLO

RULES = LinearConfig.model_fields["rule"].annotation.__args__
STATES = OTHELLO.random_positions(50, np.random.default_rng(0))


def trained(rule="td-lambda", rounds=2, **overrides):
    small = {"seed": 1, "network.stages": 1, "replay.min_positions": 4000}
    config = resolve(load_config(rule, small | {"learner.batch_size": 4000} | overrides))
    learner = ValueLearner(config)
    actor = ValueActor(config, learner.weights(0), np.random.SeedSequence(0))
    for version in range(1, rounds + 1):
        batch = actor.play(60, 100)[1]
        learner.window.add(batch)
        learner.train(1)
        actor.load(learner.weights(version))
    return config, learner, batch


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    path = tmp_path_factory.mktemp("linear") / "model.onnx"
    path.write_bytes(trained()[1].checkpoint()[MODEL_FILE])
    return path


@pytest.mark.parametrize(("rule", "game"), list(zip(RULES, sorted(GAMES) * 2, strict=False)))
def test_every_rule_learns_to_beat_the_zero_weights_that_it_starts_from(tmp_path, rule, game):
    config, learner, _ = trained(rule, rounds=12, game=game)
    assert config.linear.rule == rule
    for name, each in [("zero", ValueLearner(config)), ("trained", learner)]:
        (tmp_path / name).write_bytes(each.checkpoint()[MODEL_FILE])
    players = (f"{tmp_path / name}:depth=1" for name in ("trained", "zero"))
    assert sparring.match(*players, games=400).score_low > 0.5


def test_a_sample_is_whole_games_in_order():
    _, learner, batch = trained(rounds=1)
    sample, ends = learner.window.training.sample(300, np.random.default_rng(0))
    over = OTHELLO.over(sample)
    assert 300 <= len(sample) < 370
    assert over[-1]
    assert np.array_equal(ends - 1, np.flatnonzero(over))
    played = dict(zip(map(bytes, batch.state), batch.action, strict=True))
    late = np.flatnonzero(~over & (np.abs(OTHELLO.board(sample)).sum(axis=1) > 20))
    actions = [played[bytes(state)] for state in sample[late]]
    assert np.array_equal(OTHELLO.play(sample[late], actions), sample[late + 1])


def test_a_restored_learner_goes_on_exactly_as_the_first():
    config, first, batch = trained(rounds=1)
    second = ValueLearner(config)
    second.restore(first.checkpoint())
    second.window.add(batch)
    before = first.checkpoint()
    assert first.train(2).losses == second.train(2).losses
    assert first.checkpoint() == second.checkpoint() != before


def test_it_plays_under_either_search_and_deeper_is_better(model):
    for stronger in ("", ":sims=64"):
        assert sparring.match(f"{model}{stronger}", f"{model}:depth=1", games=60).low > 0


def test_what_needs_a_network_says_so():
    with pytest.raises(sparring.UsageError, match="runs on the CPU"):
        load_config("td0", {"actors.device": "cuda"})
