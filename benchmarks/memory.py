"""Trains a run and prints the memory of all its processes as it goes.

    python benchmarks/memory.py train --minutes 10 --run runs/memory

The arguments go to `sparring`. The figure is the sum of proportional set sizes, which counts
a shared page once, so this needs Linux.
"""

import contextlib
import re
import subprocess
import sys
import time
from collections import Counter

import psutil

SAMPLE_SECONDS = 10


def megabytes(root: psutil.Process) -> Counter[str]:
    """By kind of process."""
    used: Counter[str] = Counter()
    for process in (root, *root.children(recursive=True)):
        with contextlib.suppress(psutil.Error):
            role = re.match(r"ray::\w+", "".join(process.cmdline()))
            kind = "coordinator" if process is root else role[0] if role else process.name()
            used[kind] += process.memory_full_info().pss / 1e6
    return used


def main() -> int:
    started, peak = time.monotonic(), 0.0
    with subprocess.Popen([sys.executable, "-m", "sparring", *sys.argv[1:]]) as run:
        while run.poll() is None:
            used = megabytes(psutil.Process(run.pid)).total()
            peak = max(peak, used)
            print(f"memory at {time.monotonic() - started:.0f} s: {used:,.0f} MB", flush=True)
            with contextlib.suppress(subprocess.TimeoutExpired):
                run.wait(SAMPLE_SECONDS)
    print(f"peak: {peak:,.0f} MB")
    return run.returncode


if __name__ == "__main__":
    sys.exit(main())
