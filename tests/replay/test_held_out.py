from dataclasses import replace

import numpy as np
import pytest

from sparring.config.schema import ReplayConfig
from sparring.learner.window import Window
from sparring.replay.batch import concatenate
from sparring.replay.formats import from_arrays, to_arrays
from sparring.replay.held_out import SplitWindow, is_held_out
from support import OTHELLO, new_learner, play_games, small_config


@pytest.fixture(scope="module")
def batch():
    return play_games(40)


def test_a_game_is_held_out_whatever_its_batch_or_its_format(batch):
    held = is_held_out(batch, 0.5)
    assert 0 < held.sum() < 40
    assert np.array_equal(is_held_out(batch.select(np.arange(40)[::-1]), 0.5), held[::-1])
    assert np.array_equal(
        is_held_out(from_arrays(to_arrays(batch) | {"policy": batch.dense_policy(65)}, 1), 0.5),
        held,
    )


def test_a_line_that_later_weights_repeat_is_held_out_only_at_times(batch):
    game = batch.select(np.array([0]))
    repeats = concatenate([replace(game, version=game.version + i) for i in range(300)])
    assert 0.1 < is_held_out(repeats, 0.2).mean() < 0.3


def test_both_windows_cover_the_same_games_and_share_none(batch):
    # With lambda 0 a sample's value is its game's number, in hundredths.
    numbered = replace(batch, value=np.repeat(np.arange(40, dtype=np.float32) / 100, batch.length))
    held = is_held_out(numbered, 0.5)
    config = ReplayConfig(held_out=0.5, window_fraction=0.2, min_positions=1)
    window = SplitWindow(config, lambda part: Window(OTHELLO, part, 0))
    for part in np.array_split(np.arange(40), 3):
        window.add(numbered.select(part))
    trained, measured = (
        set((100 * each.sample(5000, np.random.default_rng(0)).value).round().int().tolist())
        for each in (window.training, window.held_out)
    )
    assert min(trained) > 5
    assert not held[list(trained)].any()
    assert {n for n in measured if n > min(trained)} == {
        n for n in np.flatnonzero(held) if n > min(trained)
    }
    assert held[min(measured) : min(trained)].all()


def test_a_first_game_that_would_be_held_out_leaves_something_to_train_on(batch):
    window = SplitWindow(ReplayConfig(held_out=0.5), lambda part: Window(OTHELLO, part, 0))
    window.add(batch.select(np.flatnonzero(is_held_out(batch, 0.5))[:1]))
    assert len(window)


@pytest.mark.parametrize("kind", ["resnet", "linear"])
def test_held_out_games_change_no_weight(batch, kind):
    keys = {"network__kind": kind, "network__width": 8, "learner__batch_size": 32}
    both, alone = (new_learner(small_config(replay__held_out=share, **keys)) for share in (0.5, 0))
    both.window.add(batch)
    alone.window.add(batch.select(np.flatnonzero(~is_held_out(batch, 0.5))))
    for _ in range(2):
        report, unmeasured = both.train(2), alone.train(2)
    assert report.held_out_losses.keys() == report.losses.keys()
    assert (unmeasured.losses, unmeasured.held_out_losses) == (report.losses, {})
    assert both.checkpoint()["learner.safetensors"] == alone.checkpoint()["learner.safetensors"]


def test_games_learnt_by_heart_show_as_a_gap(batch):
    learner = new_learner(
        small_config(replay__held_out=0.5, learner__batch_size=64, network__width=16)
    )
    held = is_held_out(batch, 0.5)
    learner.window.add(batch.select(np.r_[np.flatnonzero(~held)[:2], np.flatnonzero(held)]))
    learner.train(100)
    report = learner.train(32)
    assert report.held_out_losses["ownership"] > report.losses["ownership"] + 0.05
