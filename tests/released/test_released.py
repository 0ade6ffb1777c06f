"""Every later release keeps the names and opens the files of each. Never change a release's runs.

record.py makes a release's folder: tiny runs, their exports, what that release read from them,
and its interface.
"""

import json
import shutil
from collections import Counter
from pathlib import Path

import pytest

import sparring
from released.contents import contents, opinions, other_files, own_code
from released.interface import interface
from sparring.config.loading import override
from sparring.learner.base import new_learner
from sparring.models.inference.model import Model
from sparring.run.checkpoints import MODEL_FILE
from sparring.run.events import Notice, Progress
from sparring.run.folder import RunFolder

RUNS = sorted(path.parent for path in Path(__file__).parent.glob("*/*/run.json"))
RELEASES = sorted({run.parent for run in RUNS})
# A run stores its whole config, so a better default reaches new runs alone. Each is named here.
CHANGED_DEFAULTS = {"config replay.window_positions"}
NEW_GAMES = 8


@pytest.fixture(params=RUNS, ids=lambda path: f"{path.parent.name}-{path.name}")
def stored(request, tmp_path):
    """A copy of the run, its export, and what they hold."""
    path = request.param
    expected = json.loads((path.parent / "expected.json").read_text())[path.name]
    return shutil.copytree(path, tmp_path / "run"), path.with_suffix(".onnx"), expected


def assert_holds(found, expected, where="run"):
    """A later release may add keys. It may not drop one, or add or drop an item of a list."""
    if isinstance(expected, dict):
        assert expected.keys() <= found.keys(), where
        for key, inner in expected.items():
            assert_holds(found[key], inner, f"{where}.{key}")
    elif isinstance(expected, list):
        assert len(found) == len(expected), where
        for i, pair in enumerate(zip(found, expected, strict=True)):
            assert_holds(*pair, f"{where}[{i}]")
    else:
        assert found == pytest.approx(expected, abs=1e-5), where


def metric_keys(text):
    return {(row["event"], key) for row in map(json.loads, text.splitlines()) for key in row}


def test_every_release_is_here():
    assert Counter(run.parent.name for run in RUNS) == {"0.1.0": 4, "0.2.0": 12}


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)
def test_no_released_name_argument_default_or_json_key_has_changed(release):
    gone = set((release / "interface.txt").read_text().splitlines()) - set(interface())
    assert {
        fact for fact in gone if fact.partition(" default ")[0] not in CHANGED_DEFAULTS
    } == set()


def test_every_segment_checkpoint_and_evaluation_reads_as_it_did(stored):
    path, _, expected = stored
    assert_holds(found := contents(path), expected)
    assert found["status"]["warnings"] == []
    for count in ("games", "positions"):
        assert sum(segment[count] for segment in found["segments"]) == found["status"][count]


def test_a_run_from_before_lost_starts_trains_on_without_them():
    assert RunFolder(RUNS[0]).config().actors.lost_starts == 0


def test_its_export_and_its_restored_learners_give_the_same_values(stored):
    path, export, expected = stored
    run, own = RunFolder(path), own_code(path)
    game, config = run.game(own["game"]), override(run.config(), own["overrides"])

    def assert_thinks(onnx, checkpoint):
        assert_holds(checkpoint | opinions(Model(onnx, game=game)), checkpoint)

    assert_thinks(export.read_bytes(), expected["checkpoints"][-1])
    for checkpoint in expected["checkpoints"]:
        learner = new_learner(config)
        learner.restore(run.checkpoints.load(checkpoint["number"])[1])
        assert_thinks(learner.checkpoint()[MODEL_FILE], checkpoint)


@pytest.mark.parametrize("release", RELEASES[1:], ids=lambda path: path.name)
def test_its_book_tables_and_model_of_people_read_as_they_did(release):
    assert_holds(other_files(release), json.loads((release / "expected.json").read_text())["files"])


@pytest.mark.parametrize("release", RELEASES[1:], ids=lambda path: path.name)
def test_its_tournament_goes_on_after_the_games_that_it_had(release, tmp_path):
    for each in release.glob("tournament.*"):
        shutil.copy(each, tmp_path)
    before = (saved := tmp_path / "tournament.ggf").read_text()
    ladder = sparring.tournament("random", "greedy", games=22, save=saved, jobs=1)
    assert [player.games for player in ladder.players] == [22, 22]
    assert saved.read_text().removeprefix(before).count("GM[") == 2


@pytest.mark.slow
def test_it_trains_on_from_its_own_games_and_loses_nothing(stored, shared_ray):
    (path, _, expected), events = stored, []
    before, logged = expected["status"], (path / "metrics.jsonl").read_text()
    options = own_code(path)
    options["overrides"]["replay.window_fraction"] = 1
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
