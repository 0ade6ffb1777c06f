import subprocess
import sys

import pytest

# The inner block ends by itself once the head is dead. The outer one is stuck.
STUCK = """
import threading, psutil
from sparring.cluster.ray import head
from sparring.cluster.ray.connect import connected

head.PROBE_SECONDS, head.STUCK_SECONDS = 0.1, 2.0
with connected(None), head.ending_with_head(lambda cause: print("stuck:", cause, flush=True)):
    with head.ending_with_head(lambda cause: print("ended:", cause, flush=True)):
        next(p for p in psutil.Process().children(True) if p.name() == "gcs_server").kill()
    threading.Event().wait()
"""


@pytest.mark.slow
def test_a_coordinator_that_is_stuck_on_a_dead_head_records_why_and_exits():
    done = subprocess.run(
        [sys.executable, "-c", STUCK], capture_output=True, text=True, timeout=200
    )
    (recorded,) = done.stdout.splitlines()
    assert recorded.startswith("stuck: Ray's head has died: its gcs_server was killed")
    assert done.returncode == 1
    assert recorded.replace("stuck:", "error:") in done.stderr
