"""Logs offline with the real wandb, and reads its files back."""

import json
import os
import struct
from pathlib import Path

import pytest
from wandb.proto.wandb_internal_pb2 import Record

from sparring.config.loading import override
from sparring.monitoring import wandb_feed
from sparring.monitoring.watchers import Watchers
from sparring.run.events import Alarmed, GpuUse, Notice
from support import make_run, progress, sparring_json, wait_until

BLOCK_BYTES, HEADER_BYTES, ENDS_A_RECORD = 2**15, 7, (1, 4)


@pytest.fixture(autouse=True)
def offline(monkeypatch, tmp_path):
    for name in [name for name in os.environ if name.startswith(("WANDB_", "XDG_"))]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("WANDB_MODE", "offline")
    monkeypatch.setenv("WANDB_BASE_URL", "http://127.0.0.1:9")


def records(path, kind):
    """A .wandb file is a LevelDB log of protobuf records."""
    data, at, pending = path.read_bytes(), HEADER_BYTES, b""
    while at + HEADER_BYTES <= len(data):
        _, length, part = struct.unpack_from("<IHB", data, at)
        pending += data[at + HEADER_BYTES : (at := at + HEADER_BYTES + length)]
        if part in ENDS_A_RECORD:
            record, pending = Record.FromString(pending), b""
            if record.HasField(kind):
                yield getattr(record, kind)
        if -at % BLOCK_BYTES < HEADER_BYTES:
            at += -at % BLOCK_BYTES


def history(path):
    return [
        {item.key or ".".join(item.nested_key): json.loads(item.value_json) for item in row.item}
        for row in records(path, "history")
    ]


def watchers(folder, events):
    run = make_run(folder)
    overrides = {"wandb.enabled": True, "wandb.id": "abc", "prometheus.enabled": False}
    run.write_config(config := override(run.config(), overrides))
    return Watchers(run, config, events.append)


@pytest.mark.slow
def test_a_run_and_its_resume_log_to_one_wandb_run(tmp_path, monkeypatch):
    monkeypatch.setenv("WANDB_PROJECT", "Othello")
    run, options = tmp_path / "Mine", ["--set=wandb.enabled=true"]
    statuses = [sparring_json("train", "smoke", "--run", run, "--games", 200, *options)]
    monkeypatch.setenv("WANDB_PROJECT", "Another")
    statuses += [sparring_json("resume", run, "--games", 100)]
    logs = sorted(run.glob("wandb/offline-run-*/*.wandb"))
    (identity,) = {(r.run_id, r.project, r.display_name) for f in logs for r in records(f, "run")}
    stored = json.loads((run / "run.json").read_text())["config"]
    assert identity == (stored["wandb"]["id"], "Othello", "Mine")
    for log, status in zip(logs, statuses, strict=True):
        config = {item.key: item.value_json for item in next(records(log, "run")).config.update}
        assert json.loads(config["search"]) == stored["search"]
        latest = {key: value for row in history(log) for key, value in row.items()}
        assert (latest["step"], latest["train/games"]) == (status["step"], status["games"])
        assert latest["checkpoint"] == status["checkpoint"]
        assert {"train/loss/policy", "evaluation/league_elo", "evaluation/score/greedy"} <= {
            *latest
        }
        table = json.loads((log.parent / "files" / latest["ladder.path"]).read_text())
        assert f"@{status['checkpoint']}" in [row[0] for row in table["data"]]
        *_, model = (each for each in records(log, "artifact") if each.type == "model")
        assert {"best", f"checkpoint-{status['best']}"} <= {*model.aliases}
        best = run / f"checkpoints/{status['best']:06d}/model.onnx"
        assert Path(model.manifest.contents[0].local_path).read_bytes() == best.read_bytes()


@pytest.mark.slow
def test_events_become_charts_and_alerts_and_a_step_may_go_back(tmp_path):
    gpus = GpuUse(0, "a", "H100", 0.9, 5, 80), GpuUse(2, "b", "T4", None, 3, 16)
    with watchers(tmp_path / "run", []) as emit:
        for seconds, step in [(0, 0), (10, 500), (20, 100)]:
            emit(progress(seconds=seconds, step=step, gpus=gpus, bottleneck="server"))
        emit(Alarmed("fall", 7, "greedy", "It has fallen."))
    (log,) = tmp_path.glob("run/wandb/offline-run-*/*.wandb")
    assert [row["step"] for row in history(log) if "step" in row] == [500, 100]
    latest = {key: value for row in history(log) for key, value in row.items()}
    expected = {"gpu/0/load": 0.9, "gpu/2/memory_bytes": 3, "gpu/2/load": None}
    expected |= {"bottleneck/server": 1, "bottleneck/actors": 0, "samples_per_second": 7}
    assert {name: latest.get(f"train/{name}") for name in expected} == expected
    alerts = [(alert.title, alert.text) for alert in records(log, "alert")]
    assert alerts == [("fall at checkpoint 7", "It has fallen.")]


def test_without_a_key_there_is_a_notice_and_the_run_goes_on(tmp_path, monkeypatch):
    monkeypatch.setenv("WANDB_MODE", "online")
    events = []
    with watchers(tmp_path / "run", events) as emit:
        wait_until(lambda: emit(progress()) or any(isinstance(each, Notice) for each in events))
        emit(progress())
    (notice,) = (each.message for each in events if isinstance(each, Notice))
    assert "training goes on without it" in notice
    assert "key" in notice


def test_a_wandb_that_hangs_holds_nothing_up(tmp_path, monkeypatch):
    (tmp_path / "wandb.py").write_text("import time; time.sleep(999)")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.setattr(wandb_feed, "FINISH_SECONDS", 0.5)
    events = []
    with watchers(tmp_path / "run", events) as emit:
        for _ in range(200):  # far more than a pipe holds
            emit(Notice("x" * 1000))
    assert "did not finish" in events[200].message
