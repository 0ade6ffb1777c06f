import os
import shutil
import signal

import numpy as np
import pytest

import sparring
from sparring.errors import UsageError
from sparring.games.records.record import Record
from sparring.replay.batch import concatenate
from sparring.replay.held_out import is_held_out
from sparring.replay.records import from_records
from sparring.replay.rows import value_targets
from sparring.replay.store import read_segment
from sparring.run.folder import RunFolder
from sparring.run.origin import read_origin
from support import OTHELLO, ROOT, flip_byte, random_game

RELEASED = ROOT / "tests" / "released" / "0.1.0"
TINY = {
    "network": {"kind": "mlp", "width": 8},
    "learner.batch_size": 64,
    "replay": {"held_out": 0.3, "min_positions": 100},
    "evaluator.workers": 0,
    "prometheus.enabled": False,
    "limit.games": None,
}


@pytest.fixture(autouse=True)
def no_page(monkeypatch):
    """Drawing it would take most of these tests' time."""
    monkeypatch.setattr("sparring.evaluator.ladder.report.draw_page", lambda *_, **__: "")


def train(path, replay, overrides=TINY, **options):
    return sparring.train("smoke", run=path / "run", replay=replay, overrides=overrides, **options)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.slow
def test_a_released_runs_games_are_learnt_once_and_left_as_they_were(tmp_path):
    source = shutil.copytree(RELEASED / "resumed", tmp_path / "source")
    before = contents(source)
    league = {"workers": 1, "league": ["random"], "league_pairs": 2, "simulations": 1}
    status = train(tmp_path, source, TINY | {"evaluator": league, "actors.int8": False})
    assert contents(source) == before
    assert (status.state, status.notes, status.warnings) == ("finished", (), ())
    assert status.games == 24  # of its 32, since a rollback abandoned 8
    assert status.step == 2 * status.positions // 64
    assert status.held_out_losses.keys() == status.losses.keys() != set()
    assert status.best_league_elo is not None
    run = RunFolder(status.run)
    assert read_origin(run.storage).replay == (str(source),)
    first = read_segment(RunFolder(source).storage, 1).once_each()
    assert np.array_equal(
        is_held_out(read_segment(run.storage, 1), 0.5)[:16], is_held_out(first, 0.5)
    )


def test_a_limit_beyond_the_games_goes_over_them_again_from_inherited_weights(tmp_path):
    source, events = RELEASED / "linear", []
    keys = {key: value for key, value in TINY.items() if key != "network"}
    wanted = sparring.status(source).games + 3
    status = train(
        tmp_path, source, keys, games=wanted, from_weights=source, on_event=events.append
    )
    assert (status.games, status.game) == (wanted, sparring.status(source).game)
    assert status.checkpoint > 1
    assert any("over them again" in event.message for event in events if event.event == "notice")


def test_ctrl_c_saves(tmp_path):
    def interrupt(event):
        if event.event == "notice":  # the end of the first pass
            os.kill(os.getpid(), signal.SIGINT)

    status = train(tmp_path, RELEASED / "resumed", minutes=10, on_event=interrupt)
    assert (status.state, status.games > 0, status.step > 0) == ("stopped", True, True)


def test_a_record_teaches_its_moves_and_its_result():
    (names, lead), problems = random_game(0, with_pass=True), []
    written = tuple(name for name in names if name != OTHELLO.action_names[OTHELLO.pass_action])
    records = [
        Record(written),
        Record(written[:9], margin=-64, ending="resignation"),
        Record(written[:9], margin=64, ending="time"),
        Record(written[:9]),
        Record(("a1",)),
    ]
    whole, resigned = from_records(OTHELLO, records, problems)
    assert [OTHELLO.action_names[i] for i in whole.dense_policy(65).argmax(axis=1)] == names
    for batch, result in [(whole, np.sign(lead)), (resigned, -1)]:
        np.testing.assert_allclose(value_targets(batch, 0.3), result * (1 - 2 * batch.mover), 1e-5)
    assert [problem[:6] for problem in problems] == ["game 3", "game 4", "game 5"]
    repeats = concatenate(list(from_records(OTHELLO, records[1:2] * 40, [])))
    assert 0 < is_held_out(repeats, 0.5).sum() < 40


def test_a_folder_of_records_is_learnt_and_its_bad_games_are_named(tmp_path):
    (folder := tmp_path / "games").mkdir()
    (folder / "a.txt").write_text("".join(random_game(1)[0]))
    (folder / "c.txt").write_text("f5f5")
    (folder / "b.bin").write_bytes(bytes(100))
    events = []
    status = train(tmp_path, folder, on_event=events.append)
    assert (status.games, status.step) == (1, 1)
    notices = " ".join(event.message for event in events if event.event == "notice")
    assert "c.txt, such as game 1: move 2" in notices
    assert "b.bin" in notices


def test_bad_sources_are_refused_before_a_folder_is_made(tmp_path):
    (tmp_path / "unfinished.txt").write_text("f5d6\n")
    damaged = shutil.copytree(RELEASED / "pattern", tmp_path / "damaged")
    flip_byte(damaged / "replay.zarr" / "00000001" / "value" / "c.0")
    for source, options, cause in [
        (tmp_path / "missing", {}, "no run or file"),
        (tmp_path / "unfinished.txt", {}, "game 1: it is unfinished"),
        (damaged, {}, "damaged segment 1"),
        (RELEASED / "resumed", {"game": "hex"}, "plays othello, not hex"),
        (RELEASED / "resumed", {"address": "auto"}, "no --address"),
    ]:
        with pytest.raises(UsageError, match=cause):
            train(tmp_path, source, **options)
    assert not (tmp_path / "run").exists()
