"""A cluster of several Ray nodes on loopback, which come and go under a run."""

import secrets
import subprocess
import sys
import tempfile
from pathlib import Path

import psutil
import pytest

import sparring
from sparring.cluster.connection import LOCAL_ENVIRONMENT
from sparring.cluster.supervisor import end_session
from sparring.run.folder import RunFolder
from sparring.run.metrics import read_metrics
from support import Background, fetch, free_port, roles, wait_until
from support import sparring as run_sparring

pytestmark = pytest.mark.slow
RAY = Path(sys.executable).with_name("ray")


@pytest.fixture
def cluster(monkeypatch):
    """Starts a node with these `ray start` options. The first is the head."""
    port, nodes = free_port(), []

    def start(*options):
        role = f"--head --port={port} --include-dashboard=false --temp-dir={home}".split()
        role = [f"--address=127.0.0.1:{port}"] if nodes else role
        common = ["--block", "--object-store-memory=200000000", "--min-worker-port=0"]
        with (log := Path(home, f"{len(nodes)}.log")).open("w") as output:
            command = [RAY, "start", *role, *common, "--max-worker-port=0", *options]
            node = subprocess.Popen(command, stdout=output, stderr=output, start_new_session=True)
        nodes.append(node)
        wait_until(lambda: "Ray runtime started" in log.read_text() or node.poll() is not None)
        assert node.poll() is None, log.read_text()
        return psutil.Process(node.pid)

    with tempfile.TemporaryDirectory(prefix="ray", dir="/tmp") as home:
        Path(home, "ray_bootstrap_config.yaml").write_text("{}\n")
        own = {"HOME": home, "RAY_AUTH_TOKEN": secrets.token_hex(32), "PYTHONUNBUFFERED": "1"}
        own |= {"RAY_TMPDIR": home, "CUDA_VISIBLE_DEVICES": "99"}  # a GPU that only Ray believes in
        for name, value in (LOCAL_ENVIRONMENT | own).items():
            monkeypatch.setenv(name, value)
        start.address = f"127.0.0.1:{port}"
        yield start
        for node in nodes:
            end_session(node.pid)
            node.wait()


def test_roles_follow_the_machines_and_the_learner_the_gpu(cluster, tmp_path):
    head, gpu = cluster("--num-cpus=1", "--num-gpus=0"), cluster("--num-cpus=0", "--num-gpus=1")
    run, at = tmp_path / "run", ["--address", cluster.address]
    settings = ["actors.count=null", "evaluator.workers=0", "faults.heartbeat_seconds=20"]
    options = [*at, "--minutes", 10, *(f"--set={each}" for each in settings)]

    def playing(count):
        return f"\nsparring_actors {count}.0\n" in fetch(sparring.status(run).metrics)

    def demand():
        return subprocess.check_output([RAY, "status", *at], text=True).partition("Pending Dem")[2]

    with Background(tmp_path / "log", "train", "smoke", "--run", run, *options) as job:
        job.wait_for("checkpoint 1 saved")
        assert (len(roles(gpu, "LearnerActor")), roles(head, "LearnerActor")) == (1, [])
        wait_until(lambda: playing(1))
        wait_until(lambda: "'CPU': 1.0" in demand())  # what an autoscaler adds machines for

        end_session(gpu.pid)
        bigger = cluster("--num-cpus=2", "--num-gpus=1")
        wait_until(lambda: playing(3))
        job.wait_for("the learner goes on from checkpoint")
        assert len(roles(bigger, "LearnerActor")) == 1
        job.wait_for("saved", job.output.count("saved") + 1)
        job.process.terminate()
        assert job.process.wait(100) == 0, job.output
    wait_until(lambda: "'CPU'" not in demand())
    *_, last = read_metrics(RunFolder(run).storage, "progress")
    assert sparring.status(run).games == last["games"]

    refused = run_sparring("resume", run, *at, "--set", "actors.device=cuda")
    assert refused.returncode == 2
    assert "actors.device is cuda, but torch" in refused.stderr
