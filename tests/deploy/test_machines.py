"""Follows docs/cluster.md with the real `ray up`, on three hosts in network namespaces."""

import json
import os
import re
import shutil
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

import pytest
import yaml
from deploy.hosts import PROGRAMS, Host

from support import ROOT, WATCHFUL_RAY, sparring_json, wait_until

pytestmark = pytest.mark.slow

PATIENCE = 400  # seconds

# Ray finds a node's address by connecting a socket to a public DNS server. Here it is told.
SITECUSTOMIZE = """
import sys
from importlib.machinery import PathFinder

class Finder:
    def find_spec(self, name, path, target=None):
        if name == "ray._common.network_utils":
            spec = PathFinder.find_spec(name, path)
            load = spec.loader.exec_module

            def load_and_replace(module):
                load(module)
                module.node_ip_address_from_perspective = lambda address=None: "{address}"

            spec.loader.exec_module = load_and_replace
            return spec

sys.meta_path.insert(0, Finder())
"""

BASHRC = """
export PYTHONPATH=~/site
export RAY_OVERRIDE_RESOURCES='{"CPU": 1}'
export RAY_worker_niceness=0
""" + "".join(f"export {name}={value}\n" for name, value in WATCHFUL_RAY.items())


def documented(start):
    """The one command on the page that contains this."""
    blocks = re.findall(r"```sh\n(.*?)```", (ROOT / "docs/cluster.md").read_text(), re.DOTALL)
    (line,) = [line for block in blocks for line in block.splitlines() if start in line]
    return line


def edited_config(head, worker):
    """Makes the marked edits. The hosts can download nothing, so they borrow this environment."""
    config = yaml.safe_load((ROOT / "deploy/machines.yaml").read_text())
    config["provider"] |= {"head_ip": head.address, "worker_ips": [worker.address]}
    config["auth"]["ssh_user"] = "root"
    for key in ("head_setup_commands", "worker_setup_commands"):
        (install,) = config[key]
        assert "install.sh" in install
        config[key] = [f"ln -sfn {sys.prefix} ~/sparring/venv"]
    return yaml.safe_dump(config)


@pytest.fixture
def hosts(tmp_path, need):
    for program in [*PROGRAMS, "rsync", "tmux", "uptime"]:
        need(program)
    if os.geteuid() != 0:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("namespaces with sshd need root")
    laptop = Host(tmp_path, "laptop", "192.0.2.1")
    head = Host(tmp_path, "head", "192.0.2.2")
    worker = Host(tmp_path, "worker", "192.0.2.3")

    key = laptop.home / ".ssh/sparring"
    subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key], check=True)
    for host in (laptop, head, worker):
        (host.home / ".bashrc").write_text(BASHRC)
        (host.home / "site").mkdir()
        (host.home / "site/sitecustomize.py").write_text(SITECUSTOMIZE.format(address=host.address))
    for host in (head, worker):
        shutil.copy(key.with_suffix(".pub"), host.home / ".ssh/authorized_keys")
    (worker.home / "site/torch.py").write_text("raise ModuleNotFoundError('workers have no torch')")
    (laptop.home / "cluster.yaml").write_text(edited_config(head, worker))
    with (laptop.home / ".bashrc").open("a") as bashrc:
        print(f"PATH={Path(sys.executable).parent}:$PATH CLUSTER=~/cluster.yaml", file=bashrc)
        print(documented("RAY_TMPDIR"), documented("RUN=runs"), sep="\n", file=bashrc)

    with ExitStack() as stack:
        stack.callback(print_logs, head)
        for host in (laptop, head, worker):
            stack.callback(host.power_off)
        laptop.boot()
        for host in (head, worker):
            host.boot(laptop)
            host.serve_ssh()
        yield laptop, head, worker


def print_logs(head):
    """pytest shows them if the test failed."""
    for log in [*head.home.glob("*.log"), *head.disk.glob("tmp/ray/session_2*/logs/monitor.*")]:
        print(f"--- {log}\n{log.read_text(errors='replace')[-6000:]}")


def rows(head, event):
    path = head.home / "runs/big/metrics.jsonl"
    lines = path.read_text().split("\n")[:-1] if path.exists() else []
    return [row for row in map(json.loads, lines) if row["event"] == event]


def latest(head):
    return (rows(head, "progress") or [{"node_games": {}, "actors": 0}])[-1]


def games_from(host, head):
    return latest(head)["node_games"].get(host.address, 0)


def is_training(head):
    time.sleep(0.5)  # asking costs several processes, on cores that the cluster needs
    return head.run("tmux has-session -t train", check=False).returncode == 0


def wait_in_run(head, condition):
    def holds():
        assert is_training(head), "the run has ended"
        return condition()

    return wait_until(holds, PATIENCE)


def test_a_run_on_two_machines_outlives_its_worker(hosts):
    laptop, head, worker = hosts

    def follow(start, old="", new=""):
        command = documented(start)
        assert old in command
        return laptop.run(command.replace(old, new), ROOT).stdout

    output = follow("ray up -y $CLUSTER")
    # Only the head gets this game's file.
    follow("rsync-up $CLUSTER my.py", "my.py my.py", "examples/ur.py ur.py")
    smoke = "train smoke --game ur.py --set actors.count=null --set faults.heartbeat_seconds=20"
    follow(
        "--minutes 2880",
        "train gpu --run $RUN --address auto --minutes 2880",
        f"{smoke} --run $RUN --address auto --minutes 10",
    )
    wait_in_run(head, lambda: games_from(head, head) and games_from(worker, head))
    assert (worker.home / "sparring/source/src/sparring/actors/actor.py").exists()
    assert not (worker.home / "runs").exists()

    # Ray never retries a machine that it lost while still setting it up.
    state = head.disk / "tmp/ray/cluster-sparring.state"
    wait_in_run(head, lambda: state.read_text().count("up-to-date") == 2)
    worker.power_off()
    wait_in_run(head, lambda: latest(head)["actors"] == 1)
    before = games_from(worker, head)
    worker.boot(laptop)
    worker.serve_ssh()

    token = (laptop.home / ".ray/auth_token").read_text().strip()
    assert token not in output + (head.home / "ray_bootstrap_config.yaml").read_text()
    for host in (head, worker):
        assert (host.home / ".ray/auth_token").read_text().strip() == token
    assert {port for port in head.listening() if port.endswith(":8265")} == {"127.0.0.1:8265"}
    ask = f"ray status --address {head.address}:6379"
    laptop.run(f"RAY_AUTH_MODE=token {ask}")
    refused = laptop.run(f"RAY_AUTH_MODE=disabled {ask}", check=False)
    assert refused.returncode != 0
    assert "authenticat" in refused.stdout.lower()

    wait_in_run(head, lambda: latest(head)["actors"] == 2 and games_from(worker, head) > before)
    follow("send-keys")
    assert not is_training(head)

    follow("--out model.onnx", "sparring export", "sparring export --game ur.py")
    follow("rsync-down $CLUSTER model.onnx")
    follow("rsync-down $CLUSTER $RUN/")
    status = sparring_json("status", laptop.home / "big")
    assert (status["state"], status["game"]) == ("stopped", "ur")
    assert not list(worker.home.glob("ur.py"))
    assert status["games"] >= sum(latest(head)["node_games"].values())
    best = laptop.home / f"big/checkpoints/{status['best']:06d}/model.onnx"
    assert (laptop.home / "model.onnx").read_bytes() == best.read_bytes()

    assert any(port.endswith(":6379") for port in head.listening())
    follow("ray down")
    wait_until(lambda: not any(port.endswith(":6379") for port in head.listening()))
    assert [host.attempts_to_leave() for host in hosts] == [0, 0, 0]
