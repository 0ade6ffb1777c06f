import secrets
import subprocess
import sys
import tempfile
from pathlib import Path

import psutil
import pytest

from sparring.cluster.ray.connect import LOCAL_ENVIRONMENT
from sparring.cluster.ray.start import end_session
from support import WATCHFUL_RAY, free_port

# `ray start` refuses to join a cluster that is confined to loopback.
NODE = """
import sys, time
from sparring.cluster.ray.node import bare_node

port, cpus, gpus, index = map(int, sys.argv[1:])
place = {"gcs_address": f"127.0.0.1:{port}"} if index else {"gcs_server_port": port}
node = bare_node(
    head=not index, num_cpus=cpus, num_gpus=gpus, object_store_memory=200_000_000, **place
)
print("ready", flush=True)
time.sleep(3600)
"""


@pytest.fixture
def cluster(monkeypatch):
    """Starts a node. The first is the head."""
    port, nodes = free_port(), []

    def start(cpus, gpus):
        command = [sys.executable, "-c", NODE, *map(str, (port, cpus, gpus, len(nodes)))]
        nodes.append(subprocess.Popen(command, stdout=subprocess.PIPE, start_new_session=True))
        assert b"ready\n" in nodes[-1].stdout
        return psutil.Process(nodes[-1].pid)

    with tempfile.TemporaryDirectory(prefix="ray", dir="/tmp") as home:
        Path(home, "ray_bootstrap_config.yaml").write_text("{}\n")
        own = {"HOME": home, "RAY_TMPDIR": home, "RAY_AUTH_TOKEN": secrets.token_hex(32)}
        own["CUDA_VISIBLE_DEVICES"] = "99"  # a GPU that only Ray believes in
        for name, value in (LOCAL_ENVIRONMENT | WATCHFUL_RAY | own).items():
            monkeypatch.setenv(name, value)
        start.address = f"127.0.0.1:{port}"
        yield start
        for node in nodes:
            end_session(node.pid)
            node.communicate()
