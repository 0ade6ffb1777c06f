"""Every later release keeps the names and opens the files of each. Never change a release's folder.

record.py makes one: tiny runs, their exports, what that release read from them, and its interface.
"""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import sparring
from released.interface import interface
from sparring.inference.model import Model
from sparring.learner.learner import Learner
from sparring.learner.linear import LinearLearner
from sparring.replay.segments import Segments
from sparring.replay.store import read_segment
from sparring.run.checkpoints import MODEL_FILE
from sparring.run.folder import RunFolder
from sparring.transcripts import parse_moves, positions_after

RUNS = sorted(path.parent for path in Path(__file__).parent.glob("*/*/run.json"))


@pytest.fixture(params=RUNS, ids=lambda path: f"{path.parent.name}-{path.name}")
def stored(request, tmp_path):
    """A copy of the run, its export, and what they hold."""
    path = request.param
    expected = json.loads((path.parent / "expected.json").read_text())[path.name]
    return shutil.copytree(path, tmp_path / "run"), path.with_suffix(".onnx"), expected


def test_the_first_release_is_here():
    assert {run.name for run in RUNS if run.parent.name == "0.1.0"} == {
        "linear",
        "pattern",
        "resnet",
    }


@pytest.mark.parametrize(
    "release", sorted({run.parent for run in RUNS}), ids=lambda path: path.name
)
def test_no_released_name_is_gone(release):
    assert set((release / "interface.txt").read_text().splitlines()) - set(interface()) == set()


def test_its_counts_ladder_and_games_are_whole(stored):
    path, _, expected = stored
    status, storage = sparring.status(path), RunFolder(path).storage
    assert {key: getattr(status, key) for key in expected["status"]} == expected["status"]
    assert {each.name: each.games for each in sparring.ladder(path).players} == expected["ladder"]
    batches = [read_segment(storage, number) for number in Segments(storage).numbers()]
    assert sum(batch.positions for batch in batches) == status.positions
    assert batches[0].action[: batches[0].length[0]].tolist() == expected["first_game"]


def test_a_run_from_before_lost_starts_trains_on_without_them():
    assert RunFolder(RUNS[0]).config().actors.lost_starts == 0


def test_its_export_and_its_restored_learner_give_the_same_values(stored):
    path, export, expected = stored
    run = RunFolder(path)
    learner = (LinearLearner if run.config().is_linear else Learner)(run.config())
    learner.restore(run.checkpoints.load(expected["status"]["checkpoint"])[1])
    for model in map(Model, (export.read_bytes(), learner.checkpoint()[MODEL_FILE])):
        lines = [parse_moves(model.game, line) for line in expected["values"]]
        values = model.evaluate(positions_after(model.game, lines))[1]
        np.testing.assert_allclose(values, [*expected["values"].values()], atol=1e-5)


@pytest.mark.slow
def test_it_resumes(stored):
    path, _, expected = stored
    after = sparring.resume(path, games=20, overrides={"evaluator.workers": 0})
    assert after.games == expected["status"]["games"] + 20
    assert after.step > expected["status"]["step"]
