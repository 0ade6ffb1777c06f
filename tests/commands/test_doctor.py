import http.server
import json
import resource
import socketserver
import threading

import pytest
import torch

import sparring
from sparring.learner.dry_run import on_a_working_device
from support import small_config
from support import sparring as run_sparring

no_gpu = pytest.mark.skipif(torch.cuda.is_available(), reason="it needs a GPU that does not work")


def failures(source="smoke", **options):
    return {c.name: c.detail for c in sparring.doctor(source, **options).checks if not c.ok}


def test_each_thing_that_is_wrong_is_named_and_the_rest_are_still_tried(tmp_path, monkeypatch):
    assert failures(run=tmp_path, overrides={"replay.disk_budget_gb": 0.01}) == {}
    monkeypatch.setenv("CXX", "no-such-compiler")
    wrong = {"replay.disk_budget_gb": 1e9, "replay.window_positions": 10**12}
    found = failures(run=tmp_path / "new", overrides=wrong | {"actors.int8_tolerance": 1e-9})
    assert found.keys() == {"compiler", "disk", "memory", "int8"}
    assert "lower replay.window_positions" in found["memory"]
    assert not any(tmp_path.iterdir())


def test_too_few_open_files_fail_the_command_and_refuse_a_run(tmp_path):
    low = {
        "cwd": tmp_path,
        "preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (64, 64)),
    }
    done = run_sparring("doctor", "td0", "--json", **low)
    checks = {check["name"]: check["ok"] for check in json.loads(done.stdout)["checks"]}
    assert (done.returncode, checks["open files"], checks["compiler"]) == (1, False, True)
    assert "this shell allows 64" in run_sparring("train", "smoke", **low).stderr
    assert not any(tmp_path.iterdir())


@no_gpu
def test_a_gpu_that_fails_its_step_is_reported_and_the_cpu_is_used(monkeypatch):
    monkeypatch.setattr("sparring.gpu.device.why_no_gpu", lambda: None)
    assert (
        "a step on cuda failed, so a run will do without graphs or the GPU"
        in failures()["training"]
    )
    config, problem = on_a_working_device(small_config(learner__device="auto"))
    assert (config.learner.device, "the GPU failed" in problem) == ("cpu", True)
    insisting = small_config(learner__device="cuda")
    assert on_a_working_device(insisting) == (insisting, None)


@no_gpu
def test_a_gpu_that_is_asked_for_or_that_torch_cannot_use_fails_the_check(monkeypatch):
    quick = {"replay.disk_budget_gb": 0.01, "actors.int8": False}
    assert (
        "actors.device is cuda, but torch"
        in failures(overrides=quick | {"actors.device": "cuda"})["gpu"]
    )
    monkeypatch.setattr("sparring.commands.doctor.driver_version", lambda: "535.1")
    assert "will do without this machine's GPU: torch" in failures(overrides=quick)["gpu"]


def test_the_server_is_tried_where_a_run_would_use_it(monkeypatch):
    served = {"replay.disk_budget_gb": 0.01, "actors.inference": "server"}
    assert failures(overrides=served) == {}
    monkeypatch.setattr(
        "sparring.serving.lane.Lane._evaluate", lambda lane, _: lane._logits.fill_(1)
    )
    assert "the server's answers are off" in failures(overrides=served)["server"]


class Refusing(http.server.BaseHTTPRequestHandler):
    def do_POST(self):
        self.send_error(401)


@pytest.mark.slow
def test_a_wandb_key_that_is_refused_is_reported(monkeypatch, tmp_path):
    with socketserver.TCPServer(("127.0.0.1", 0), Refusing) as server:
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        monkeypatch.setenv("WANDB_BASE_URL", f"http://127.0.0.1:{server.server_address[1]}")
        monkeypatch.setenv("WANDB_API_KEY", "0" * 40)
        monkeypatch.setenv("WANDB_MODE", "online")
        monkeypatch.setenv("HOME", str(tmp_path))
        found = failures("td0", overrides={"wandb.enabled": True})
        server.shutdown()
    assert "wandb login" in found["wandb"]
    assert "no answer" not in found["wandb"]
