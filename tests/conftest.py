import os
import shutil
import signal

import pytest
from hypothesis import settings

import sparring  # noqa: F401 - first, to turn ONNX Runtime's telemetry off

os.environ.setdefault("OMP_NUM_THREADS", "1")
# A script's `&` ignores Ctrl-C, and the commands under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


@pytest.fixture
def need():
    """Finds a system program. Without it the test is skipped, except in CI, where it fails."""

    def find(program):
        path = shutil.which(program, path=f"{os.environ['PATH']}:/usr/games:/usr/sbin")
        if path is None:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{program} is not installed")
        return path

    return find
