"""Runs in buckets, against moto's server and a stand-in for Google's, both on loopback."""

import contextlib
import http.server
import json
import os
import select
import socket
import socketserver
import struct
import subprocess
import sys
import threading
import time
import uuid
from urllib.parse import urlsplit

import boto3
import pytest
import zarr
from obstore.store import from_url
from storage import fake_gcs

import sparring
from sparring.errors import DamagedError, LockLostError, StorageError, UsageError
from sparring.replay.segments import Segments
from sparring.replay.store import ReplayStore, read_segment
from sparring.run.folder import RunFolder
from sparring.run.metrics import read_metrics
from sparring.storage import lease, open_storage
from sparring.storage.objects import HASTY
from sparring.storage.s3 import S3
from support import (
    Background,
    fetch,
    free_port,
    make_run,
    play_games,
    small_config,
    sparring_json,
    wait_until,
)


@pytest.fixture(scope="module", autouse=True)
def server():
    port = free_port()
    command = [sys.executable, "-m", "moto.server", "-H", "127.0.0.1", "-p", str(port)]
    variables = {
        "AWS_ENDPOINT_URL": f"http://127.0.0.1:{port}",
        "AWS_ACCESS_KEY_ID": "test",
        "AWS_SECRET_ACCESS_KEY": "test",
        "AWS_DEFAULT_REGION": "us-east-1",
        "AWS_EC2_METADATA_DISABLED": "true",
    }

    def answers():
        try:
            return fetch(variables["AWS_ENDPOINT_URL"])
        except OSError:
            return False

    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("AWS_")]:
            patch.delenv(name)
        for name, value in variables.items():
            patch.setenv(name, value)
        with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
            try:
                wait_until(answers)
                boto3.client("s3").create_bucket(Bucket="runs")
                yield
            finally:
                process.kill()


@pytest.fixture(scope="module", autouse=True)
def google():
    """With a key that names the server and needs no token, obstore asks nobody else."""
    with fake_gcs.Server() as server, pytest.MonkeyPatch.context() as patch:
        address = f"http://127.0.0.1:{server.server_port}"
        key = dict.fromkeys(["client_email", "private_key", "private_key_id"], "")
        key |= {"gcs_base_url": address, "disable_oauth": True}
        for name in [name for name in os.environ if name.startswith("GOOGLE_")]:
            patch.delenv(name)
        patch.setenv("GOOGLE_SERVICE_ACCOUNT_KEY", json.dumps(key))
        patch.setenv("GOOGLE_BASE_URL", address)
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        yield
        server.shutdown()


@pytest.fixture(params=["s3", "gs"])
def url(request, tmp_path):
    return tmp_path if request.param == "disk" else f"{request.param}://runs/a/{uuid.uuid4().hex}"


def only(*places):
    return pytest.mark.parametrize("url", places, indirect=True)


@only("disk", "s3", "gs")
def test_a_bucket_and_a_folder_behave_alike(url):
    storage = open_storage(url)
    files = {"a/b": b"1", "manifest": b"2"}
    for number in (9, 10):
        storage.write_folder(f"things/{number}", files, "manifest")
    with pytest.raises((OSError, StorageError), match="not empty"):
        storage.write_folder("things/9", {"a/b": b"3", "manifest": b"4"}, "manifest")
    assert storage.read_folder("things/9") == files
    assert storage.numbers("things", "manifest") == [9, 10]
    for _ in range(2):
        storage.remove_folder("things/9", "manifest")
    assert (storage.names("things"), storage.names("nothing")) == (["10"], [])
    with pytest.raises(DamagedError, match="things/9/manifest"):
        storage.read("things/9/manifest")
    for line in (b"torn", b"whole\n"):
        with storage.log("lines") as log:
            log.append(line)
            log.flush()
    assert storage.read("lines") == b"torn\nwhole\n"


def test_a_segment_cut_short_is_not_counted_and_plain_zarr_reads_the_rest(url):
    storage, batch = open_storage(url), play_games(5)
    ReplayStore(storage, small_config(), pytest.fail).commit(batch, "first")
    storage.write("replay.zarr/00000002/probability/c.7", b"of a writer that was killed")
    assert Segments(storage).totals(pytest.fail).games == 5
    store = ReplayStore(storage, small_config(), pytest.fail)
    store.commit(batch, "second")
    assert not storage.exists("replay.zarr/00000002/probability/c.7")
    plain = from_url(f"{url}/replay.zarr", client_options={"allow_http": True})
    root = zarr.open(zarr.storage.ObjectStore(plain, read_only=True), mode="r")
    assert (root["00000002/probability"][:] == read_segment(storage, 2).probability).all()
    assert root["00000002"].attrs["totals"]["games"] == 10


def test_a_late_request_from_a_lost_head_cannot_spoil_its_successors_folder(url, monkeypatch):
    old, new = open_storage(url), open_storage(url)
    written = {"policy": b"new", "manifest": b"new"}
    monkeypatch.setattr(
        old._objects, "delete", lambda _: new.write_folder("1", written, "manifest")
    )
    with pytest.raises(StorageError, match="another writer"):
        old.write_folder("1", {"policy": b"old", "manifest": b"old"}, "manifest")
    assert new.read_folder("1") == written


def test_commands_read_a_run_in_a_bucket(url):
    make_run(url, checkpoints=2)
    assert sparring_json("status", url).items() >= {"run": url, "best": 2}.items()
    assert sparring.match(f"{url}@1:sims=2", "random", games=2).games == 2
    with pytest.raises(UsageError, match="already holds a run"):
        sparring.train("smoke", run=url)


@pytest.mark.parametrize(
    ("variable", "value", "bucket", "cause"),
    [
        ("AWS_REGION", "us-east-1", "rnus", "bucket does not exist"),
        ("AWS_ENDPOINT_URL", "http://127.0.0.1:9", "runs", "cannot list s3://runs/x"),
        ("AWS_ACCESS_KEY_ID", "", "runs", "no S3 credentials"),
        ("AWS_REGION", "us-east-1", "runs", "no such folder"),
    ],
)
def test_a_mistake_is_named(monkeypatch, tmp_path, variable, value, bucket, cause):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv(variable, value)
    with pytest.raises(UsageError, match=cause):
        sparring.status(f"s3://{bucket}/x")


def test_a_mistake_in_googles_address_is_named():
    with pytest.raises(UsageError, match=r"cannot list gs://rnus/x: .*bucket does not exist"):
        sparring.status("gs://rnus/x")
    with pytest.raises(UsageError, match="as in gs://my-bucket/first"):
        sparring.status("GS://runs")


@only("s3")
def test_an_outage_is_never_taken_for_a_damaged_checkpoint(url, monkeypatch):
    run = make_run(url)
    monkeypatch.setenv("AWS_ENDPOINT_URL", "http://127.0.0.1:9")
    run.storage._objects = S3("runs", "x", HASTY)
    with pytest.raises(StorageError):
        run.checkpoints.load(1)


class Resetting(socketserver.BaseRequestHandler):
    """A proxy to moto. While its server is `broken`, it resets each connection that is used."""

    def handle(self):
        with socket.create_connection(self.server.target) as far, contextlib.suppress(OSError):
            other = {self.request: far, far: self.request}
            while data := (ready := select.select(other, [], [])[0][0]).recv(2**16):
                if self.server.broken == ("requests" if ready is self.request else "answers"):
                    self.server.resets += 1
                    self.request.setsockopt(
                        socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0)
                    )
                    return self.request.close()
                other[ready].sendall(data)


class Elsewhere(http.server.BaseHTTPRequestHandler):
    """As S3 answers for a bucket in another region."""

    def do_GET(self):
        self.send_response(301)
        self.send_header("x-amz-bucket-region", "eu-north-1")
        self.end_headers()

    do_HEAD = do_GET


@contextlib.contextmanager
def in_front(handler, monkeypatch):
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), handler) as proxy:
        proxy.target = "127.0.0.1", urlsplit(os.environ["AWS_ENDPOINT_URL"]).port
        proxy.daemon_threads, proxy.broken, proxy.resets = True, None, 0
        monkeypatch.setenv("AWS_ENDPOINT_URL", f"http://127.0.0.1:{proxy.server_address[1]}")
        threading.Thread(target=proxy.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield proxy
        finally:
            proxy.shutdown()


@pytest.mark.parametrize("lost", ["requests", "answers"])
@only("s3")
def test_the_lease_outlasts_a_storm_of_connection_resets(url, monkeypatch, lost):
    for name, seconds in [("RENEW", 0.1), ("SAFE", 0.5)]:
        monkeypatch.setattr(lease, f"{name}_SECONDS", seconds)
    with in_front(Resetting, monkeypatch) as proxy, (storage := open_storage(url)).locked():
        proxy.broken = lost
        threading.Timer(3, setattr, [proxy, "broken", None]).start()
        time.sleep(1)
        storage.write_folder("1", {"policy": b"kept", "manifest": b"kept"}, "manifest")
        assert (proxy.resets > 0, storage.read("1/policy")) == (True, b"kept")


@only("s3")
def test_a_bucket_in_another_region_is_named_with_the_region_to_set(url, monkeypatch):
    with in_front(Elsewhere, monkeypatch), pytest.raises(UsageError, match="AWS_REGION=eu-north-1"):
        sparring.status(url)


def test_the_doctor_tries_the_bucket_and_leaves_nothing_in_it(url):
    found = [
        next(check for check in sparring.doctor("td0", run=run).checks if check.name == "bucket")
        for run in (url, "s3://rnus/x")
    ]
    assert [check.ok for check in found] == [True, False]
    assert ("does not exist" in found[1].detail, open_storage(url).names()) == (True, [])


def test_a_living_coordinator_keeps_its_lock(url, monkeypatch):
    monkeypatch.setattr(lease, "RENEW_SECONDS", 0.2)
    with open_storage(url).locked():
        assert open_storage(url).is_locked()
        with pytest.raises(UsageError, match=f"pid {os.getpid()}"), open_storage(url).locked():
            pass
    assert not open_storage(url).is_locked()


def test_a_coordinator_that_wakes_after_losing_its_lock_writes_nothing(url, monkeypatch):
    for name, seconds in [("RENEW", 999), ("LEASE", 0.5), ("SAFE", 0.3)]:
        monkeypatch.setattr(lease, f"{name}_SECONDS", seconds)
    sleeper, successor = open_storage(url), open_storage(url)
    with sleeper.locked(), successor.locked():
        time.sleep(0.3)
        successor.write("state.json", b"new")
        with pytest.raises(LockLostError):
            sleeper.write("state.json", b"old")
    assert successor.read("state.json") == b"new"


@pytest.mark.slow
@only("s3")
def test_a_run_outlives_its_head_and_resumes_on_a_cluster_of_another_size(
    url, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("RAY_OVERRIDE_RESOURCES", '{"CPU": 1}')
    options = ["--minutes", 10, "--set", "actors.count=null"]
    with Background(tmp_path / "log", "train", "smoke", "--run", url, *options) as job:
        job.wait_for("league Elo")
        job.wait_for("checkpoint 2 saved")
        wait_until(lambda: list(read_metrics(RunFolder(url).storage, "started")))
        seen = sparring.status(url)
    killed = sparring.status(url)
    assert killed.games >= seen.games > 0

    monkeypatch.setenv("RAY_OVERRIDE_RESOURCES", '{"CPU": 3}')
    resumed = sparring_json("resume", url, "--games", 200)
    assert (resumed["state"], resumed["warnings"]) == ("finished", [])
    assert resumed["games"] - 200 in range(killed.games, killed.games + 1000)  # a commit under way
    assert resumed["step"] == resumed["positions"] * 2 // 256
    storage = RunFolder(url).storage
    first, second = read_metrics(storage, "started")
    assert (first["actors"], second["actors"]) == (1, 3)
    assert second["checkpoint"] >= seen.checkpoint
    segments = Segments(storage)
    assert sum(segments.describe(n).games for n in segments.numbers()) == resumed["games"]
    assert sparring.ladder(url).checkpoints[-1].checkpoint == resumed["checkpoint"]
    assert b"Chart: Losses" in storage.read("ladder.html")
    assert list(tmp_path.iterdir()) == [tmp_path / "log"]
