"""How many CPUs this process may really use, which is often fewer than the machine has."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath

PROC = Path("/proc/self")


def usable_cpus() -> int:
    """The least that its affinity, its cgroups' quotas and Slurm allow, and at least 1."""
    limits = [len(os.sched_getaffinity(0)), *_quotas()]
    # Without a task plugin Slurm binds nothing, and trusts the job to keep to its allocation.
    with suppress(KeyError, ValueError):
        limits.append(int(os.environ["SLURM_CPUS_ON_NODE"]))
    return max(1, min(limits))


def _quotas() -> Iterator[int]:
    """Rounded down, since a busy process on part of a CPU gets the whole cgroup throttled."""
    for folder in _cgroups():
        for files in (["cpu.max"], ["cpu.cfs_quota_us", "cpu.cfs_period_us"]):  # v2, v1
            # No limit is "max" in v2 and -1 in v1.
            with suppress(OSError, ValueError):
                words = " ".join((folder / name).read_text() for name in files).split()
                quota, period = map(int, words)
                if quota > 0 and period > 0:
                    yield quota // period


def _cgroups() -> Iterator[Path]:
    """The folders of this process's cgroups and of their ancestors, whose quotas bind it too."""
    own = {}  # by the type of file system
    for line in _lines("cgroup"):
        _, controllers, path = line.split(":", 2)
        if not controllers or "cpu" in controllers.split(","):
            own["cgroup" if controllers else "cgroup2"] = PurePosixPath(path)
    for line in _lines("mountinfo"):
        mount, _, source = line.partition(" - ")
        if (kind := source.partition(" ")[0]) not in own:
            continue
        # A container may see only its own part of the hierarchy, from `root` down.
        root, folder = map(_unescaped, mount.split(" ")[3:5])
        if own[kind].is_relative_to(root):
            inner = own[kind].relative_to(root)
            if ".." not in inner.parts:  # or it lies outside its cgroup namespace
                yield from (folder / each for each in (inner, *inner.parents))


def _lines(name: str) -> list[str]:
    try:
        return [os.fsdecode(line) for line in (PROC / name).read_bytes().splitlines()]
    except OSError:
        return []


def _unescaped(path: str) -> Path:
    """The kernel writes a space or a backslash in octal."""
    return Path(re.sub(r"\\([0-7]{3})", lambda found: chr(int(found[1], 8)), path))
