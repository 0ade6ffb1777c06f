import numpy as np
import pytest
import torch

import sparring
from sparring.cli import app
from sparring.errors import UsageError
from sparring.games import get_game
from sparring.learner.distillation import relabelled, self_played
from sparring.models.inference.model import Model
from sparring.models.inference.weights import Probe
from sparring.models.networks.reading import read_network
from sparring.play.players.spec import read_model
from sparring.replay.store import ReplayStore
from sparring.serving.in_process import ServedNetwork
from support import DEVICES, OTHELLO, make_run, play_games, sparring_json

TINY = {"network.width": 32, "seed": 1}
TEACHER = Model(read_model("builtin", OTHELLO))


def test_distillation_data_is_whole_games_with_the_teachers_opinion_of_each_position():
    own = self_played(TEACHER, np.random.default_rng(0), 20)
    ends = np.cumsum(own.length) - 1
    after = OTHELLO.play(own.state, own.action)
    assert np.array_equal(after[ends], own.final_state)
    assert np.array_equal(np.delete(after, ends, 0), np.delete(own.state[1:], ends[:-1], 0))
    borrowed = list(relabelled(TEACHER, play_games(70)))
    assert sum(batch.games for batch in borrowed) == 70
    for batch in (own, *borrowed):
        opinion = Probe.of(TEACHER, batch.state)
        np.testing.assert_allclose(batch.dense_policy(65), opinion.policy, atol=1e-3)
        np.testing.assert_allclose(batch.value, opinion.value, atol=1e-3)


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize(("game", "count"), [("othello", 1100), ("go", 70)])
def test_a_served_teacher_answers_as_its_file_does_in_a_batch_of_any_size(device, game, count):
    config = sparring.load_config(game=game)
    model = Model(read_model("builtin", get_game(config.game)))
    served = ServedNetwork(read_network(model), config, torch.device(device))
    states = model.game.random_positions(count, np.random.default_rng(0))
    for some in (states, states[:3]):
        assert Probe.of(model, some).error(served) < 0.03


@pytest.mark.parametrize("device", DEVICES)
def test_the_default_student_has_its_games_kind_of_network_and_the_winner_is_named(
    tmp_path, capsys, device
):
    out, options = tmp_path / "a.onnx", ["--positions=1", "--games=16", "--move-seconds=0.001"]
    options += ["--game=hex", f"--set=learner.device={device}", "--set=seed=1"]
    app(["distill", "builtin", f"--out={out}", *options], standalone_mode=False)
    said = capsys.readouterr().out
    assert f"learning on {device}" in said
    assert said.splitlines()[-1].startswith("On equal time the teacher wins: the student is at -")
    assert Model(out.read_bytes()).spec.network.title == "pattern 2x128"


def test_a_sparse_student_is_no_larger_than_a_teacher_of_its_width(tmp_path):
    made = sparring.distill("builtin", tmp_path / "a", game="checkers", positions=1, games=2)
    assert not made.int8 and made.student.bytes < 1.01 * made.teacher.bytes


@pytest.mark.gpu
def test_a_student_learns_on_the_gpu_when_there_is_one(tmp_path):
    made = sparring.distill("builtin", tmp_path / "a", positions=200_000, games=2, overrides=TINY)
    assert made.device == "cuda"
    assert made.move_agreement > 0.35


@pytest.mark.slow
def test_a_student_is_small_learns_and_is_a_player(tmp_path):
    untaught = sparring.distill("builtin", tmp_path / "a", positions=1, games=2, overrides=TINY)
    out = tmp_path / "new folder" / "student.onnx"
    options = [
        "--positions",
        50_000,
        "--games",
        4,
        "--move-seconds",
        0.001,
        "--set",
        "network.width=32",
    ]
    made = sparring_json("distill", "builtin", "--out", out, *options)
    assert made["int8"]
    assert made["student"]["bytes"] == out.stat().st_size < made["teacher"]["bytes"]
    assert made["move_agreement"] > untaught.move_agreement + 0.1
    assert made["value_error"] < untaught.value_error
    assert made["match"]["games"] == 4
    assert sparring.match(f"{out}:sims=16", "random").score > 0.8


def test_a_runs_replay_is_used_and_left_as_it_was(tmp_path):
    run = make_run(tmp_path / "run")
    with run.storage.locked():
        ReplayStore(run.storage, run.config(), print).commit(games := play_games(30), "first")
    before = {path: path.stat().st_mtime_ns for path in (tmp_path / "run").rglob("*")}
    made = sparring.distill(tmp_path / "run", tmp_path / "a", positions=1, games=2, overrides=TINY)
    assert (made.replay_positions, made.selfplay_positions) == (games.positions, 0)
    assert before == {path: path.stat().st_mtime_ns for path in (tmp_path / "run").rglob("*")}


@pytest.mark.slow
def test_a_bot_can_teach(tmp_path):
    made = sparring.distill("positional", tmp_path / "a", positions=50_000, games=2, overrides=TINY)
    assert made.move_agreement > 0.35
    assert (made.teacher.bytes, made.value_error) == (None, None)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"out": "taken"}, "exists"),
        ({"out": "taken/student.onnx"}, "cannot write"),
        ({"minutes": 0}, "minutes"),
        ({"player": "builtin:sims=8"}, "name builtin alone"),
        ({"games": 3}, "even number"),
        ({"overrides": {"network.wdth": 8}}, "did you mean"),
    ],
)
def test_a_mistake_is_refused_before_any_training(tmp_path, monkeypatch, options, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "taken").write_text("mine")
    with pytest.raises(UsageError, match=message):
        sparring.distill(**{"player": "builtin", "out": "a", "minutes": 10**4} | options)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_a_student_plays_its_teachers_game(tmp_path):
    overrides = TINY | {"network.width": 20}  # which Othello's symmetries would not allow
    out = tmp_path / "student.onnx"
    sparring.distill(
        "builtin", out, game="connect4", positions=20_000, games=2, overrides=overrides
    )
    assert sparring.match(f"{out}:sims=16", "greedy").score > 0.6
