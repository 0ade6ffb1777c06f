"""Whole runs through the Python API, on one real Ray instance."""

import os
import shutil

import numpy as np
import onnx
import psutil
import pytest
import safetensors.numpy

import sparring
from sparring.config.loading import resolve
from sparring.replay.segments import Segments
from sparring.run.checkpoints import MODEL_FILE, Counters, Lineage
from sparring.run.events import Alarmed, Evaluated, Notice, Progress, Restarted, Saved, Started
from sparring.run.folder import RunFolder
from support import ROOT, flip_byte, make_run, new_learner, roles, stored, times_stored

pytestmark = pytest.mark.usefixtures("shared_ray")
UNJUDGED = {"evaluator.workers": 0}  # which saves starting a process


def only(kind, events):
    return [event for event in events if isinstance(event, kind)]


@pytest.fixture(scope="module")
def first_run(tmp_path_factory, shared_ray):
    run, events = tmp_path_factory.mktemp("first"), []
    overrides = {
        "actors.count": min(2, os.cpu_count()),
        "replay.orientations": 2,
        "checkpoints.seconds": 0.5,
        "replay.commit_seconds": 0.2,
        "evaluator": {"cpu_share": 1, "workers": 2},
    }
    status = sparring.train(
        "smoke", run=run, overrides=overrides, games=700, on_event=events.append
    )
    return run, status, events


@pytest.fixture
def copy(first_run, tmp_path):
    return shutil.copytree(first_run[0], tmp_path / "copy")


@pytest.mark.smoke
def test_a_run_commits_exactly_the_games_asked_for(first_run):
    run, status, _ = first_run
    assert (status.state, status.games) == ("finished", 700)
    assert len(stored(run, "length")) == 2 * 700
    assert len(stored(run, "state")) == 2 * status.positions


@pytest.mark.smoke
def test_a_run_holds_its_reuse_and_keeps_actors_weights_fresh(first_run):
    run, status, events = first_run
    assert status.step == status.positions * 2 // 256
    assert {event.event for event in events} >= {"started", "progress", "saved", "evaluated"}
    assert only(Progress, events)[-1].sample_reuse == pytest.approx(2, rel=0.01)
    assert len(set(stored(run, "version").tolist())) > 2


@pytest.mark.smoke
def test_checkpoints_meet_the_league_and_the_run_keeps_its_ladder(first_run):
    run, status, events = first_run
    evaluated = {each.checkpoint: each for each in only(Evaluated, events)}
    assert list(evaluated[status.checkpoint].scores) == list(
        RunFolder(run).config().evaluator.league
    )
    ladder = sparring.ladder(run)
    assert [point.checkpoint for point in ladder.checkpoints] == sorted(evaluated)
    assert ladder.checkpoints[-1].direct.low < ladder.checkpoints[-1].direct.high
    assert (ladder.best, ladder.anchor) == (status.best, "random")
    page = (run / "ladder.html").read_text()
    assert all(f"Chart: {title}" in page for title in ("Elo", "Variety", "Losses", "Throughput"))
    assert "refresh" not in page


@pytest.mark.smoke
def test_a_resume_adds_new_games_and_carries_on_the_counters(first_run, copy):
    before, events = first_run[1], []
    versions = stored(copy, "version")
    overrides = {"pacing.reuse": 4} | UNJUDGED
    after = sparring.resume(copy, games=200, overrides=overrides, on_event=events.append)
    assert only(Started, events)[0].checkpoint == before.checkpoint
    assert after.games == 900
    assert after.step - before.step == pytest.approx(
        (after.positions - before.positions) / 64, abs=3
    )
    assert stored(copy, "version")[len(versions) :].min() > versions.max()
    assert only(Progress, events)[-1].window_positions == int(0.4 * after.positions)
    assert RunFolder(copy).config().pacing.reuse == 4
    # No two actors, and no actor before and after the resume, played the same game.
    assert times_stored(copy) == {2}  # once in each orientation


def test_a_resume_names_and_skips_what_is_damaged(first_run, copy):
    newest, events = first_run[1].checkpoint, []
    flip_byte(copy / f"checkpoints/{newest:06d}/learner.safetensors")
    (copy / "replay.zarr/00000001/probability/c.0").unlink()
    after = sparring.resume(copy, games=50, overrides=UNJUDGED, on_event=events.append)
    notices = " ".join(each.message for each in only(Notice, events))
    assert f"damaged checkpoint {newest}" in notices
    assert "damaged segment 1" in notices
    assert only(Started, events)[0].checkpoint == (newest - 1 or None)
    assert (after.games, after.checkpoint > newest) == (750, True)


def test_a_config_that_cannot_fit_is_refused_and_leaves_no_folder(tmp_path):
    with pytest.raises(sparring.UsageError, match=r"actors\.count is 9999"):
        sparring.train("smoke", run=tmp_path / "run", overrides={"actors.count": 9999})
    assert not (tmp_path / "run").exists()


def test_a_nan_that_keeps_coming_ends_the_run_with_its_cause_and_keeps_the_games(copy, first_run):
    overrides = {"learner.learning_rate": 1e30, "faults.max_restarts": 1, "evaluator.workers": 0}
    with pytest.raises(sparring.SparringError, match=r"crash loop, 2 failures.*NaN"):
        sparring.resume(copy, games=500, overrides=overrides)
    status = sparring.status(copy)
    assert (status.state, status.checkpoint) == ("failed", first_run[1].checkpoint)
    assert "NaN" in status.cause
    assert status.games > 700


def test_a_nan_rolls_back_past_a_doomed_checkpoint_and_is_never_broadcast(copy, first_run):
    run, good, events = RunFolder(copy), first_run[1].checkpoint, []
    checkpoint, files = run.checkpoints.load(good)
    tensors = safetensors.numpy.load(files["learner.safetensors"])
    tensors["optimiser.adamw.heads.weight.exp_avg"] = tensors["network.heads.weight"] * np.nan
    doomed = files | {"learner.safetensors": safetensors.numpy.save(tensors)}
    run.checkpoints.write(good + 1, checkpoint.counters, doomed, checkpoint.lineage)

    overrides = {"evaluator.workers": 0, "actors.int8": False}
    after = sparring.resume(copy, games=300, overrides=overrides, on_event=events.append)
    assert {(each.role, each.cause) for each in only(Restarted, events)} == {
        ("learner", "diverged")
    }
    assert (after.state, after.games, after.step) == ("finished", 1000, after.positions * 2 // 256)
    ancestors = run.checkpoints.manifest(after.checkpoint).ancestors()
    assert (good in ancestors, good + 1 in ancestors) == (True, False)
    assert np.isfinite(stored(copy, "value")).all()
    assert np.isfinite(stored(copy, "probability")).all()


def test_every_role_can_be_killed_and_each_game_is_stored_once(copy):
    events, victims = [], ["EvaluatorActor", "StoreActor", "LearnerActor", "SelfPlayActor"]

    def kill_one(event):
        events.append(event)
        if isinstance(event, Saved) and victims:
            roles(psutil.Process(), victims.pop())[0].kill()

    overrides = {"checkpoints.seconds": 0.05, "checkpoints.keep": 2, "evaluator.workers": 1}
    overrides |= {"actors.max_games_in_flight": 16, "pacing.max_lag_steps": 10}
    after = sparring.resume(copy, games=600, overrides=overrides, on_event=kill_one)
    assert {(each.role, each.cause) for each in only(Restarted, events)} == {
        (role, "died") for role in ("actor", "learner", "store", "evaluator")
    }
    assert (after.state, after.games, after.step) == ("finished", 1300, after.positions * 2 // 256)
    assert (times_stored(copy), len(stored(copy, "length"))) == ({2}, 2 * 1300)
    assert only(Evaluated, events)[-1].checkpoint == after.checkpoint
    kept = RunFolder(copy).checkpoints.numbers()
    assert len(kept) < after.checkpoint
    assert {1, after.best, after.checkpoint} <= set(kept)


SMALL_RESNET = {
    "network": {"width": 16, "blocks": 2},
    "search.simulations": 16,
    "actors.max_games_in_flight": 64,
    "learner": {"batch_size": 128, "learning_rate": 0.005, "warmup_steps": 20},
    "pacing": {"reuse": 3, "max_lag_steps": 100},
}


@pytest.mark.parametrize(
    ("preset", "overrides", "games"),
    [
        ("laptop", {"network.width": 192}, 2000),
        pytest.param("t4-classic", SMALL_RESNET, 1000, marks=pytest.mark.slow),
    ],
)
def test_training_really_learns(tmp_path, preset, overrides, games):
    config = sparring.load_config(preset, overrides | {"seed": 1, "evaluator.workers": 0})
    make_run(tmp_path, config=resolve(config))
    sparring.resume(tmp_path, games=games)
    untrained, trained = (
        sparring.match(f"{tmp_path}@{which}:sims=16", "positional", games=200).score
        for which in ("1", "latest")
    )
    assert untrained < 0.45
    assert trained > 0.65


def test_resume_from_goes_back_without_destroying_anything(first_run, copy):
    newest, events = first_run[1].checkpoint, []
    before = {path: path.read_bytes() for path in copy.glob("checkpoints/*/*")}
    first = RunFolder(copy).checkpoints.manifest(1).counters
    one = {"evaluator.workers": 1, "checkpoints.keep": None}  # a slow machine makes many
    after = sparring.resume(
        copy, from_checkpoint=1, games=50, overrides=one, on_event=events.append
    )
    assert all(path.read_bytes() == data for path, data in before.items())
    assert (copy / f"checkpoints/{newest + 1:06d}/model.onnx").read_bytes() == before[
        copy / "checkpoints/000001/model.onnx"
    ]
    played = after.positions - first_run[1].positions
    assert (after.games, after.step) == (750, first.step + played * 2 // 256)
    # It samples nothing from the branch that it left, and the ladder sets that branch apart.
    lineage = RunFolder(copy).checkpoints.manifest(after.checkpoint).lineage
    segments = Segments(RunFolder(copy).storage)
    kept = segments.covering(10**9, pytest.fail, lineage.abandoned)
    assert len(kept) < len(segments.numbers())
    assert segments.numbers()[-1] in kept
    abandoned = [point.checkpoint for point in sparring.ladder(copy).checkpoints if point.abandoned]
    assert newest in abandoned
    assert 1 not in abandoned


def test_an_alarm_is_announced_and_raises_exploration_for_good(tmp_path):
    run, learner, events = make_run(tmp_path, checkpoints=0), new_learner(), []
    learner.trainer.averaged.heads.weight *= 1000  # a policy that is sure of every move
    run.checkpoints.write(1, Counters(), learner.checkpoint(), Lineage())
    overrides = {
        "actors.opening_moves": 0,
        "response.extra_opening_moves": 12,
        "actors.int8": False,
    }
    status = sparring.resume(tmp_path, games=1, overrides=overrides, on_event=events.append)
    assert [alarm.kind for alarm in (*only(Alarmed, events), *status.alarms)] == ["collapse"] * 2
    assert any("up to 12 random opening moves" in each.message for each in only(Notice, events))
    assert "Collapse at checkpoint 1" in (tmp_path / "ladder.html").read_text()
    sparring.resume(tmp_path, games=30, overrides=UNJUDGED)
    assert stored(tmp_path, "opening_moves")[0] == 0
    assert stored(tmp_path, "opening_moves").max() > 8


def test_a_run_too_short_to_train_says_why_and_keeps_the_weights_that_it_came_from(tmp_path):
    events, overrides = [], {"replay.min_positions": 5000, **UNJUDGED}
    status = sparring.train(
        "smoke",
        run=tmp_path,
        overrides=overrides,
        games=5,
        from_weights="builtin",
        on_event=events.append,
    )
    assert status.step == 0
    assert "replay.min_positions" in status.notes[0]
    assert status.notes[0] in [each.message for each in only(Notice, events)]
    assert sparring.match(f"{tmp_path}:sims=1", "club", games=40).score > 0.7
    page = (tmp_path / "ladder.html").read_text()
    assert ("is unrated" in page, "refresh" in page) == (True, False)


def test_a_starved_evaluator_takes_the_first_and_last_and_an_int8_fallback_is_reported(tmp_path):
    events, overrides = [], {"checkpoints.seconds": 0.1, "evaluator.cpu_share": 0.001}
    overrides["actors.int8_tolerance"] = 1e-9
    status = sparring.train("smoke", run=tmp_path, overrides=overrides, on_event=events.append)
    evaluated = [each.checkpoint for each in only(Evaluated, events)]
    assert (len(evaluated), evaluated[-1]) == (2, status.checkpoint)
    assert status.checkpoint > 3
    assert any("actor 0 is playing with float weights" in n.message for n in only(Notice, events))


def test_a_classic_learner_trains_resumes_and_joins_a_networks_league(tmp_path):
    linear, neural = tmp_path / "linear", tmp_path / "neural"
    evaluator = {"league": ["random", "blocker"], "league_pairs": 30, "direct_pairs": 4}
    overrides = {"game": "hex", "linear.depth": 1, "evaluator": evaluator}
    before = sparring.train("td-leaf", run=linear, overrides=overrides, games=2000)
    after = sparring.resume(linear, games=2000)
    assert (after.games, after.step) == (4000, after.positions // 8192)
    assert after.step > before.step > 0
    assert sparring.ladder(linear).checkpoints[-1].league.low > 0

    evaluator = {"league": ["random", f"{linear}:depth=2"], "league_pairs": 80}
    overrides = {"game": "hex", "evaluator": evaluator}
    sparring.train("smoke", run=neural, overrides=overrides, games=100)
    # It is rated through its games against the network, which is itself too close to compare with.
    ratings = {player.name: player.elo for player in sparring.ladder(neural).players}
    assert ratings[f"{linear}@{after.best}:depth=2"] > ratings["random"] + 100
    with pytest.raises(sparring.UsageError, match="plays hex, not othello"):
        sparring.train("smoke", run=tmp_path / "no", overrides={"evaluator.league": [str(linear)]})


def test_a_run_goes_on_with_a_wider_network_and_then_with_the_users_own(copy, first_run):
    example, events = f"{ROOT / 'examples/network.py'}:Convolutions", []
    # With this reuse, even one step in each of the learner's calls is enough to take over.
    quick = {"evaluator.workers": 0, "replay.window_positions": 2000, "pacing.reuse": 30}
    changes = [({"network.width": 80}, [80, 80]), ({"network.module": example}, [16, 4, 3, 3])]
    for change, its_layer in changes:
        status = sparring.resume(copy, games=20, overrides=quick | change, on_event=events.append)
        model = onnx.load_from_string(
            RunFolder(copy).checkpoints.load(status.checkpoint)[1][MODEL_FILE]
        )
        assert its_layer in [list(each.dims) for each in model.graph.initializer]
    notices = [each.message for each in only(Notice, events)]
    assert sum("its policy and value loss" in each for each in notices) == 2
    assert status.games == first_run[1].games + 40
    assert len(list(copy.glob("network/*network.py"))) == 1
