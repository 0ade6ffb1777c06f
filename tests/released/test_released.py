"""Every later release keeps the documented names and opens the files of each earlier one.

record.py makes a release's folder: tiny runs and models, and what that release read from them.
Never change what is in one.
"""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
import yaml
import zarr

import sparring
from released.contents import batches, contents, opinions, other_files, own_game
from released.interface import interface
from sparring.learner.base import new_learner
from sparring.models.inference.model import Model
from sparring.run.checkpoints import MODEL_FILE
from sparring.run.events import Notice, Progress
from sparring.run.folder import RunFolder

pytestmark = pytest.mark.slow

HERE = Path(__file__).parent
EXPECTED = {
    path.parent.name: json.loads(path.read_text()) for path in sorted(HERE.glob("*/expected.json"))
}
NEW_GAMES = 8
TOLERANCES = {"afterstates": 2**-10}  # a classic search rounds its scores
INT8_TOLERANCE = 0.1  # its sums differ from one CPU to the next


def each_of(part):
    return [f"{release}/{name}" for release, held in EXPECTED.items() for name in held[part]]


@pytest.fixture(params=each_of("runs"))
def stored(request, tmp_path):
    """A copy of the run, and what it holds."""
    release, name = request.param.split("/")
    return shutil.copytree(HERE / release / name, tmp_path / "run"), EXPECTED[release]["runs"][name]


def assert_holds(found, expected, where="run", tolerance=1e-5):
    """A later release may add keys. It may not drop one, or add or drop an item of a list."""
    if isinstance(expected, dict):
        assert expected.keys() <= found.keys(), where
        for key, inner in expected.items():
            assert_holds(found[key], inner, f"{where}.{key}", TOLERANCES.get(key, tolerance))
    elif isinstance(expected, list):
        assert len(found) == len(expected), where
        for i, pair in enumerate(zip(found, expected, strict=True)):
            assert_holds(*pair, f"{where}[{i}]", tolerance)
    else:
        assert found == pytest.approx(expected, abs=tolerance), where


def metric_keys(text):
    return {(row["event"], key) for row in map(json.loads, text.splitlines()) for key in row}


def test_every_name_argument_and_json_key_in_a_releases_user_docs_is_still_there():
    shown = yaml.safe_load((HERE / "interface.yaml").read_text())
    games = [subject.split()[1] for subject in shown if subject.startswith("players ")]
    pinned = {(subject, name) for subject, names in shown.items() for name in str(names).split()}
    assert pinned - interface(games) == set()


def test_every_segment_checkpoint_and_evaluation_reads_as_it_did(stored):
    path, expected = stored
    assert_holds(found := contents(path), expected)
    assert found["status"]["warnings"] == []
    for count in ("games", "positions"):
        assert sum(segment[count] for segment in found["segments"]) == found["status"][count]


def test_the_replay_is_read_whole(stored):
    path, _ = stored
    game = RunFolder(path).game(own_game(path))
    for number, batch in batches(path).items():
        segment = zarr.open(path / "replay.zarr" / f"{number:08}", mode="r")
        for name, array in segment.arrays():
            np.testing.assert_array_equal(as_published(game, batch, name), array[:], name)


def as_published(game, batch, name):
    """A batch's array, under its name in the release's docs/formats.md."""
    if name == "policy":
        return batch.dense_policy(game.actions)
    return batch.state if name == "observation" else getattr(batch, name)


def test_a_run_from_before_lost_starts_trains_on_without_them():
    assert RunFolder(HERE / "0.1.0" / "resumed").config().actors.lost_starts == 0


def test_a_learner_restores_each_checkpoints_weights(stored):
    path, expected = stored
    run = RunFolder(path)
    game, config = run.game(own_game(path)), run.config()
    for checkpoint in expected["checkpoints"]:
        learner = new_learner(config)
        learner.restore(run.checkpoints.load(checkpoint["number"])[1])
        restored = Model(learner.checkpoint()[MODEL_FILE], game=game)
        assert_holds(checkpoint | opinions(restored), checkpoint)


@pytest.mark.parametrize("model", each_of("models"))
def test_an_export_gives_the_same_values_and_policy(model):
    release, name = model.split("/")
    found = opinions(Model((HERE / f"{model}.onnx").read_bytes()))
    tolerance = INT8_TOLERANCE if name == "int8" else 1e-5
    assert_holds(found, EXPECTED[release]["models"][name], name, tolerance)


@pytest.mark.parametrize("release", [*EXPECTED][1:])
def test_its_book_tables_and_model_of_people_read_as_they_did(release, need):
    need("c++")
    assert_holds(other_files(HERE / release), EXPECTED[release]["files"])


@pytest.mark.parametrize("release", [*EXPECTED][1:])
def test_its_tournament_goes_on_after_the_games_that_it_had(release, tmp_path):
    for each in (HERE / release).glob("tournament.*"):
        shutil.copy(each, tmp_path)
    before = (saved := tmp_path / "tournament.ggf").read_text()
    ladder = sparring.tournament("random", "greedy", games=22, save=saved, jobs=1)
    assert [player.games for player in ladder.players] == [22, 22]
    assert saved.read_text().removeprefix(before).count("GM[") == 2


def test_it_trains_on_from_its_own_games_and_loses_nothing(stored, shared_ray):
    (path, expected), events = stored, []
    before, logged = expected["status"], (path / "metrics.jsonl").read_text()
    options = {"game": own_game(path), "overrides": {"replay.window_fraction": 1}}
    sparring.resume(path, games=NEW_GAMES, on_event=events.append, **options)
    found = contents(path)
    notices = [event.message for event in events if isinstance(event, Notice)]
    assert [each for each in notices if not each.startswith("league outgrown")] == []
    assert (found["status"]["games"], found["status"]["warnings"]) == (
        before["games"] + NEW_GAMES,
        [],
    )
    assert found["status"]["step"] > before["step"]
    window = max(each.window_positions for each in events if isinstance(each, Progress))
    assert window > found["status"]["positions"] - before["positions"]  # so old games are in it
    for part in ("segments", "checkpoints", "evaluations"):
        assert len(found[part]) > len(expected[part])
        assert_holds(found[part][: len(expected[part])], expected[part], part)
    old, new = (log := (path / "metrics.jsonl").read_text())[: len(logged)], log[len(logged) :]
    assert old == logged
    assert {key for key in metric_keys(old) if key[0] != "notice"} <= metric_keys(new)
