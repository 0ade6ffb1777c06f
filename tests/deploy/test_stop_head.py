"""How a cloud's bill ends. `sudo` is always a stand-in, so nothing here powers anything off."""

import json
import runpy
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from functools import partial
from urllib.parse import parse_qs, urlsplit

import pytest
import yaml
from googleapiclient import discovery
from googleapiclient.http import HttpMockSequence

from support import ROOT, wait_until

POLLS = 3
STAND_INS = {
    "sleep": "echo poll >>log; /bin/sleep 0.02",
    "sudo": 'echo "$2" >>log',
    "pgrep": "exit 1",  # other tests copy files with rsync
    "python": 'echo "$2" >>log; [ -e reachable ]',
    "ray": "exit 1",
}
LOAD = "import mmap, sys; f = open(sys.argv[1], 'r+b'); m = mmap.mmap(f.fileno(), 0); input('\\n')"


class Head:
    def __init__(self, home, cluster):
        self.home, programs = home, home / "sparring/venv/bin"
        self.core = home / "sparring/venv/lib/sparring/_core.so"
        for folder in (programs, self.core.parent):
            folder.mkdir(parents=True)
        self.core.write_text("core")
        for name, script in STAND_INS.items():
            (programs / name).write_text(f"#!/bin/sh\n{script}")
            (programs / name).chmod(0o755)
        config = yaml.safe_load((ROOT / f"deploy/{cluster}.yaml").read_text())
        (home / "ray_bootstrap_config.yaml").write_text(json.dumps(config))
        (home / "log").touch()
        self.variables = {"HOME": str(home), "PATH": f"{programs}:/usr/bin:/bin"}
        self.variables |= {"POLL_SECONDS": "0", "IDLE_POLLS": str(POLLS)}

    @contextmanager
    def watching(self):
        script = ROOT / "deploy/stop-head.sh"
        with subprocess.Popen([script], cwd=self.home, env=self.variables) as process:
            try:
                yield process
            finally:
                process.kill()

    @contextmanager
    def running(self, command):
        arguments = [sys.executable, "-uSc", LOAD, self.core, command]
        with subprocess.Popen(arguments, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
            process.stdout.readline()
            try:
                yield
            finally:
                process.kill()

    def log(self):
        return (self.home / "log").read_text().split()


@pytest.mark.parametrize("cluster", ["aws", "gcp"])
def test_a_head_powers_off_once_only_a_monitor_runs_and_its_workers_are_deleted(tmp_path, cluster):
    head = Head(tmp_path, cluster)
    with head.running("monitor"), ExitStack() as run:
        run.enter_context(head.running("train"))
        with head.watching() as watch:
            wait_until(lambda: len(head.log()) > POLLS + 1)
            assert set(head.log()) == {"poll"}
            run.close()
            wait_until(lambda: head.log().count("--workers") > 1)
            assert "shutdown" not in head.log()
            (tmp_path / "reachable").touch()
            assert watch.wait(60) == 0
    assert head.log()[-2:] == ["--workers", "shutdown"]


def test_a_head_whose_installation_failed_powers_off_too(tmp_path):
    head = Head(tmp_path, "aws")
    (tmp_path / "sparring/venv/bin/ray").unlink()
    with head.watching() as watch:
        assert (watch.wait(60), head.log()) == (0, ["poll"] * POLLS + ["shutdown"])


def test_ones_own_machine_is_never_powered_off(tmp_path):
    head = Head(tmp_path, "machines")
    with head.watching() as watch:
        assert (watch.wait(60), head.log()) == (2, [])


def test_on_gcp_every_page_of_the_clusters_workers_is_deleted(tmp_path, monkeypatch):
    pages = [{"items": [{"name": "a"}], "nextPageToken": "more"}, {"items": [{"name": "b"}]}]
    http = HttpMockSequence([({"status": "200"}, json.dumps(each)) for each in [*pages, {}, {}]])
    monkeypatch.setattr(discovery, "build", partial(discovery.build, http=http))
    cluster = tmp_path / "gcp.yaml"
    cluster.write_text((ROOT / "deploy/gcp.yaml").read_text().replace("id: null", "id: mine"))
    monkeypatch.setattr(sys, "argv", ["delete.py", "--workers", str(cluster)])
    runpy.run_path(ROOT / "deploy/delete.py", run_name="__main__")
    (listing, _), _, *deletions = [(urlsplit(url), verb) for url, verb, *_ in http.request_sequence]
    assert parse_qs(listing.query)["filter"] == [
        "(labels.ray-cluster-name = sparring) AND (labels.ray-node-type = worker)"
    ]
    assert [(verb, url.path) for url, verb in deletions] == [
        ("DELETE", f"/compute/v1/projects/mine/zones/us-central1-a/instances/{name}")
        for name in "ab"
    ]
