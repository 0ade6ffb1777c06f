"""Runs Prometheus and Grafana beside a run, on loopback, with the files in deploy/monitoring."""

import json
import os
import shutil
import socket
import subprocess
import threading
import time
import urllib.request
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path

from sparring.errors import SparringError, StorageError, UsageError
from sparring.monitoring.cache import cache_folder
from sparring.run.folder import RunFolder
from sparring.signals import stopping_on_signals
from sparring.storage import flock

FILES = Path(__file__).parent / "files"
HOST = "127.0.0.1"
GRAFANA_HOME = Path("/usr/share/grafana")  # of its own Debian and RPM packages
START_SECONDS = 120.0
POLL_SECONDS = 2.0


@dataclass(frozen=True)
class Dashboards:
    prometheus: str
    grafana: str | None  # None if it is not installed
    data: str  # the folder with their history and logs


def monitor(
    location: str, prometheus_port: int, grafana_port: int, on_ready: Callable[[Dashboards], None]
) -> None:
    """Returns on Ctrl-C or SIGTERM. It follows the run through stops and resumes."""
    run, stop = RunFolder.existing(location), threading.Event()
    if not (program := shutil.which("prometheus")):
        raise UsageError("no program named prometheus; on Debian or Ubuntu, install `prometheus`")
    data = cache_folder(run)
    with ExitStack() as stack:
        stack.enter_context(stopping_on_signals(stop))
        try:
            data.mkdir(parents=True, exist_ok=True)
            stack.enter_context(flock.locked(data / "lock", f"{location} has another monitor"))
            shutil.copytree(FILES, data, copy_function=shutil.copyfile, dirs_exist_ok=True)
        except OSError as error:
            raise UsageError(f"cannot write to {data}: {error}") from None
        _aim(run, data)
        servers = [stack.enter_context(_prometheus(program, data, _free(prometheus_port)))]
        if grafana := _find_grafana():
            port = _free(grafana_port)
            servers.append(stack.enter_context(_grafana(*grafana, data, port, servers[0].url)))
        if all(server.await_ready(stop) for server in servers):
            dashboard = f"{servers[1].url}/d/sparring" if grafana else None
            on_ready(Dashboards(servers[0].url, dashboard, str(data)))
        while not stop.wait(POLL_SECONDS):
            for server in servers:
                server.check()
            with suppress(StorageError):
                _aim(run, data)


def _aim(run: RunFolder, data: Path) -> None:
    """A run that ended well leaves no target. One that died leaves a dead one, which alerts."""
    state = run.state()
    died = state.state in ("killed", "failed")
    targets = [state.metrics_address] if state.metrics_address else [f"{HOST}:0"] * died
    # The instance is named after the run, so that its series go on if its port changes.
    text = json.dumps([{"targets": targets, "labels": {"run": run.name, "instance": run.name}}])
    if text != (data / "targets.json").read_text():
        (data / "targets.new").write_text(text)
        (data / "targets.new").replace(data / "targets.json")


@dataclass
class _Server:
    """A program that runs for as long as a `with` block."""

    name: str
    command: list[str]
    variables: dict[str, str]
    url: str
    health: str
    log: Path

    def __enter__(self) -> "_Server":
        environment = os.environ | self.variables
        with self.log.open("wb") as log:
            self._process = subprocess.Popen(
                self.command, env=environment, stdin=subprocess.DEVNULL, stdout=log, stderr=log
            )
        return self

    def __exit__(self, *_: object) -> None:
        self._process.terminate()
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(20)
        self._process.kill()
        self._process.wait()

    def check(self) -> None:
        if self._process.poll() is not None:
            last = self.log.read_text(errors="replace").strip().rpartition("\n")[2]
            raise SparringError(f"{self.name} has exited (see {self.log}): {last[-300:]}")

    def await_ready(self, stop: threading.Event) -> bool:
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        deadline = time.monotonic() + START_SECONDS
        while not stop.wait(0.2):
            self.check()
            with suppress(OSError), direct.open(self.url + self.health, timeout=5):
                return True
            if time.monotonic() > deadline:
                raise SparringError(f"{self.name} is not answering; see {self.log}")
        return False


def _prometheus(program: str, data: Path, port: int) -> _Server:
    command = [
        program,
        f"--config.file={data / 'prometheus.yml'}",
        f"--storage.tsdb.path={data / 'prometheus'}",
        f"--web.listen-address={HOST}:{port}",
    ]
    url = f"http://{HOST}:{port}"
    return _Server("Prometheus", command, {}, url, "/-/ready", data / "prometheus.log")


def _grafana(command: list[str], home: Path, data: Path, port: int, prometheus: str) -> _Server:
    command = [*command, f"--homepath={home}", f"--config={data / 'grafana/grafana.ini'}"]
    variables = {
        "SPARRING_GRAFANA_FOLDER": str(data / "grafana"),
        "SPARRING_GRAFANA_PORT": str(port),
        "SPARRING_PROMETHEUS_URL": prometheus,
    }
    url = f"http://{HOST}:{port}"
    return _Server("Grafana", command, variables, url, "/api/health", data / "grafana.log")


def _find_grafana() -> tuple[list[str], Path] | None:
    """Its command and its home. Debian's /usr/sbin/grafana is a wrapper with other settings."""
    folders = os.pathsep.join([str(GRAFANA_HOME / "bin"), *os.get_exec_path()])
    for name, *arguments in (["grafana", "server"], ["grafana-server"]):
        if program := shutil.which(name, path=folders):
            prefix = Path(program).resolve().parents[1]
            homes = (prefix, prefix / "share/grafana")
            found = (home for home in homes if (home / "conf/defaults.ini").exists())
            return [program, *arguments], next(found, GRAFANA_HOME)
    return None


def _free(wanted: int) -> int:
    """That port, or another if it is taken."""
    try:
        probe = socket.create_server((HOST, wanted))
    except OSError:
        probe = socket.create_server((HOST, 0))
    with probe:
        return int(probe.getsockname()[1])
