"""A cluster of several Ray nodes on loopback, which come and go under a run."""

import subprocess
import sys
from pathlib import Path

import pytest

import sparring
from sparring.cluster.ray.start import end_session
from sparring.run.folder import RunFolder
from sparring.run.metrics import read_metrics
from support import Background, fetch, roles, wait_until
from support import sparring as run_sparring

pytestmark = pytest.mark.slow
RAY = Path(sys.executable).with_name("ray")


def test_roles_follow_the_machines_and_do_without_a_gpu_that_torch_cannot_use(cluster, tmp_path):
    head, gpu = cluster(cpus=1, gpus=0), cluster(cpus=0, gpus=1)
    run, at = tmp_path / "run", ["--address", cluster.address]
    settings = ["actors.count=null", "evaluator.workers=0"]
    # A run whose learner has enough games asks for no more actors.
    settings += ["pacing.max_lag_steps=1000000", "search.max_simulations=100000"]
    options = [*at, "--minutes", 10, *(f"--set={each}" for each in settings)]

    def playing(count):
        return f"\nsparring_actors {count}.0\n" in fetch(sparring.status(run).metrics_url)

    def demand():
        return subprocess.check_output([RAY, "status", *at], text=True).partition("Pending Dem")[2]

    with Background(tmp_path / "log", "train", "smoke", "--run", run, *options) as job:
        job.wait_for("checkpoint 1 saved")
        assert (len(roles(gpu, "LearnerActor")), len(roles(head, "LearnerActor"))) == (0, 1)
        assert "the run does without the GPU: torch" in job.output
        wait_until(lambda: playing(1))
        wait_until(lambda: "'CPU': 1.0" in demand())  # what an autoscaler adds machines for

        end_session(gpu.pid)
        bigger = cluster(cpus=2, gpus=1)
        wait_until(lambda: playing(3))
        assert len(roles(bigger, "SelfPlayActor")) == 2
        job.wait_for("saved", job.output.count("saved") + 1)
        job.process.terminate()
        assert job.process.wait(100) == 0, job.output
    assert "raylet" not in job.output
    wait_until(lambda: "'CPU'" not in demand())
    *_, last = read_metrics(RunFolder(run).storage, "progress")
    assert sparring.status(run).games == last["games"]

    refused = run_sparring("resume", run, *at, "--set", "actors.device=cuda")
    assert refused.returncode == 2
    assert "actors.device is cuda, but torch" in refused.stderr
