import importlib
import os
import platform
import shutil
import signal

import pytest
from hypothesis import settings

import sparring  # noqa: F401 - first, to turn ONNX Runtime's telemetry off

os.environ.setdefault("OMP_NUM_THREADS", "1")
# At Ray's own low priority, a run's roles would starve beside other tests and be taken for hung.
os.environ.setdefault("RAY_worker_niceness", "0")
# A script's `&` ignores Ctrl-C, and the commands under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")

# A test with one of these fixtures, for Ray or a browser, is slow unless it is marked `smoke`.
INTEGRATION = {"shared_ray", "visit"}
# A worker takes a file at a time, so one of these that began late would be left running alone.
LONGEST_FIRST = [
    "test_machines.py",
    "test_stopping.py",
    "test_training.py",
    "test_serving.py",
    "test_chaos.py",
    "test_install.py",
    "test_plugins.py",
    "test_tutorial.py",
    "test_elastic.py",
    "test_page.py",
    "test_portability.py",
    "test_bucket.py",
    "test_wandb.py",
    "test_prometheus.py",
    "test_released.py",
    "test_loopback.py",
    "test_supervisor.py",
    "test_site.py",
    "test_solve.py",
    "test_parity.py",
    "test_aws.py",
]


@pytest.hookimpl(tryfirst=True)  # before `-m` chooses
def pytest_collection_modifyitems(items):
    for item in items:
        if INTEGRATION & {*item.fixturenames} and not item.get_closest_marker("smoke"):
            item.add_marker("slow")
    places = {name: place for place, name in enumerate(LONGEST_FIRST)}
    items.sort(key=lambda item: places.get(item.path.name, len(places)))


def pytest_runtest_setup(item):
    if item.get_closest_marker("gpu"):
        from sparring.gpu.device import why_no_gpu

        if problem := why_no_gpu():
            pytest.skip(problem)


@pytest.fixture(scope="session")
def shared_ray():
    """A Ray instance for this process, which `sparring.train` and `resume` then use."""
    from sparring.cluster.ray.connect import connected

    with connected(None):
        yield


@pytest.fixture
def need():
    """Finds a system program. Without it the test is skipped, except in CI, where it fails."""

    def find(program):
        path = shutil.which(program, path=f"{os.environ['PATH']}:/usr/games:/usr/sbin")
        if path is None:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{program} is not installed")
        return path

    return find


@pytest.fixture
def referee():
    """Imports a package that lacks wheels for some machines. In CI on x86-64 it must be there."""
    is_required = os.environ.get("CI") and platform.machine() == "x86_64"
    return importlib.import_module if is_required else pytest.importorskip
