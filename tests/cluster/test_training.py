"""Whole runs through the Python API, on one real Ray instance."""

import os
import shutil

import numpy as np
import pytest
import zarr

import sparring
from sparring.cluster.connection import connected
from sparring.run.events import Evaluated, Notice, Progress, Started
from sparring.run.folder import RunFolder
from support import OTHELLO, flip_byte


@pytest.fixture(scope="module", autouse=True)
def instance():
    with connected(None):
        yield


def only(kind, events):
    return [event for event in events if isinstance(event, kind)]


def stored(run, column):
    root = zarr.open(run / "replay.zarr", mode="r")
    return np.concatenate([root[name][column][:] for name in sorted(root.keys())])


@pytest.fixture(scope="module")
def first_run(tmp_path_factory):
    run, events = tmp_path_factory.mktemp("first"), []
    overrides = {
        "actors.count": min(2, os.cpu_count()),
        "replay.orientations": 2,
        "checkpoints.seconds": 0.5,
        "replay.commit_seconds": 0.2,
    }
    status = sparring.train(
        "smoke", run=run, overrides=overrides, games=700, on_event=events.append
    )
    return run, status, events


@pytest.fixture
def copy(first_run, tmp_path):
    return shutil.copytree(first_run[0], tmp_path / "copy")


def test_a_run_commits_exactly_the_games_asked_for(first_run):
    run, status, _ = first_run
    assert (status.state, status.games) == ("finished", 700)
    assert len(stored(run, "length")) == 2 * 700
    assert len(stored(run, "state")) == 2 * status.positions


def test_a_run_holds_its_reuse_and_keeps_actors_weights_fresh(first_run):
    run, status, events = first_run
    assert status.step == status.positions * 2 // 256
    assert only(Progress, events)[-1].reuse == pytest.approx(2, rel=0.01)
    assert len(set(stored(run, "version").tolist())) > 2


def test_every_checkpoint_meets_every_bot(first_run):
    run, status, events = first_run
    evaluated = only(Evaluated, events)
    assert sorted(each.checkpoint for each in evaluated) == list(range(1, status.checkpoint + 1))
    assert set(status.scores) == set(RunFolder(run).config().evaluator.opponents)


def test_a_resume_adds_new_games_and_carries_on_the_counters(first_run, copy):
    before, events = first_run[1], []
    versions = stored(copy, "version")
    after = sparring.resume(copy, games=200, overrides={"pacing.reuse": 4}, on_event=events.append)
    assert only(Started, events)[0].checkpoint == before.checkpoint
    assert after.games == 900
    assert after.step - before.step == pytest.approx(
        (after.positions - before.positions) / 64, abs=3
    )
    assert stored(copy, "version")[len(versions) :].min() > versions.max()
    assert only(Progress, events)[-1].window == int(0.4 * after.positions)
    assert RunFolder(copy).config().pacing.reuse == 4
    # No two actors, and no actor before and after the resume, played the same game.
    ends = stored(copy, "final_state")
    images = [OTHELLO.transform(ends, np.full(len(ends), s))[:, 0] for s in range(8)]
    assert len(set(np.min(images, axis=0).tolist())) == 900


def test_a_resume_names_and_skips_what_is_damaged(first_run, copy):
    newest, events = first_run[1].checkpoint, []
    flip_byte(copy / f"checkpoints/{newest:06d}/learner.safetensors")
    (copy / "replay.zarr/00000001/policy/c.0.0").unlink()
    after = sparring.resume(copy, games=50, on_event=events.append)
    notices = " ".join(each.message for each in only(Notice, events))
    assert f"damaged checkpoint {newest}" in notices
    assert "damaged segment 1" in notices
    assert only(Started, events)[0].checkpoint == (newest - 1 or None)
    assert (after.games, after.checkpoint > newest) == (750, True)


def test_a_config_that_cannot_fit_is_refused_and_leaves_no_folder(tmp_path):
    with pytest.raises(sparring.UsageError, match=r"actors\.count is 9999"):
        sparring.train("smoke", run=tmp_path / "run", overrides={"actors.count": 9999})
    assert not (tmp_path / "run").exists()


def test_a_nan_ends_the_run_with_its_cause_and_keeps_the_games(copy, first_run):
    with pytest.raises(sparring.SparringError, match="NaN"):
        sparring.resume(copy, games=500, overrides={"learner.learning_rate": 1e30})
    status = sparring.status(copy)
    assert (status.state, status.checkpoint) == ("failed", first_run[1].checkpoint)
    assert "NaN" in status.cause
    assert status.games > 700


def test_an_int8_fallback_is_reported(tmp_path):
    events, overrides = [], {"actors.int8_tolerance": 1e-9, "evaluator.opponents": []}
    sparring.train("smoke", run=tmp_path, overrides=overrides, games=10, on_event=events.append)
    assert "actor 0 is playing with float weights" in only(Notice, events)[0].message


SMALL_RESNET = {
    "network": {"width": 16, "blocks": 2},
    "search.simulations": 16,
    "actors.max_games_in_flight": 64,
    "learner": {"batch_size": 128, "learning_rate": 0.005, "warmup_steps": 20},
    "pacing": {"reuse": 3, "max_lag_steps": 100},
}


@pytest.mark.parametrize(
    ("preset", "overrides", "games"), [("laptop", {}, 2000), ("t4-classic", SMALL_RESNET, 1000)]
)
def test_training_really_learns(tmp_path, preset, overrides, games):
    overrides = overrides | {"seed": 1, "evaluator.opponents": []}
    sparring.train(preset, run=tmp_path, overrides=overrides, games=1)
    sparring.resume(tmp_path, games=games)
    untrained, trained = (
        sparring.match(f"{tmp_path}@{which}:sims=16", "positional", games=200).score
        for which in ("1", "latest")
    )
    assert untrained < 0.45
    assert trained > 0.65
