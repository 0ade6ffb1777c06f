import os
import subprocess
import sys

import pytest

from sparring import cpus

V2 = "30 25 0:26 {root} {mount} rw,nosuid shared:4 - cgroup2 cgroup2 rw\n"
V1 = "37 36 0:33 {root} {mount} rw - cgroup cgroup rw,cpu,cpuacct\n"


@pytest.fixture
def machine(tmp_path, monkeypatch):
    """Counts the CPUs of a process on 64, with this /proc and these files in its cgroup mount."""
    monkeypatch.setattr(cpus, "PROC", tmp_path)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: set(range(64)))
    monkeypatch.delenv("SLURM_CPUS_ON_NODE", raising=False)

    def count(mountinfo, cgroup, files, root="/"):
        mount = tmp_path / "c groups"
        for name, text in files.items():
            (mount / name).parent.mkdir(parents=True, exist_ok=True)
            (mount / name).write_text(f"{text}\n")
        line = mountinfo.format(root=root, mount=str(mount).replace(" ", r"\040"))
        (tmp_path / "mountinfo").write_text(f"22 1 8:1 / / rw - ext4 /dev/sda1 rw\n{line}")
        (tmp_path / "cgroup").write_text(f"{cgroup}\n")
        return cpus.usable_cpus()

    return count


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"pod/job/cpu.max": "max 100000"}, 64),
        ({"pod/job/cpu.max": "450000 100000", "pod/cpu.max": "800000 100000"}, 4),
        ({"pod/job/cpu.max": "max 100000", "pod/cpu.max": "150000 50000"}, 3),
        ({"cpu.max": "200000 100000"}, 2),
        ({"pod/job/cpu.max": "20000 100000"}, 1),
        ({"pod/job/cpu.max": "9900000 100000"}, 64),
        ({"pod/other/cpu.max": "100000 100000", "pod/cpu.max": ""}, 64),
    ],
)
def test_the_tightest_quota_of_a_cgroup_and_its_ancestors_counts(machine, files, expected):
    assert machine(V2, "0::/pod/job", files) == expected


def test_a_v1_container_sees_its_own_cgroup_at_the_top_of_the_mount(machine):
    files = {"cpu.cfs_quota_us": 600_000, "job/cpu.cfs_quota_us": -1}
    files |= {"cpu.cfs_period_us": 100_000, "job/cpu.cfs_period_us": 100_000}
    cgroup = "4:cpu,cpuacct:/docker/a/job\n3:cpuset:/elsewhere\n0::/"
    assert machine(V1, cgroup, files, root="/docker/a") == 6
    assert machine(V1, cgroup, files | {"job/cpu.cfs_quota_us": 200_000}, root="/docker/a") == 2


@pytest.mark.parametrize(("cgroup", "root"), [("0::/mine", "/theirs"), ("0::/../mine", "/")])
def test_the_quota_of_a_cgroup_that_does_not_hold_the_process_is_ignored(machine, cgroup, root):
    assert machine(V2, cgroup, {"cpu.max": "100000 100000"}, root) == 64


@pytest.mark.parametrize(("allocated", "expected"), [("12", 12), ("128", 64), ("", 64)])
def test_slurms_allocation_counts_where_nothing_binds(machine, monkeypatch, allocated, expected):
    monkeypatch.setenv("SLURM_CPUS_ON_NODE", allocated)
    assert cpus.usable_cpus() == expected


def on_one_cpu(code, need):
    if cpus.usable_cpus() < 2:
        pytest.skip("needs two CPUs")
    pinned = [need("taskset"), "--cpu-list", str(min(os.sched_getaffinity(0)))]
    return float(subprocess.check_output([*pinned, sys.executable, "-c", code], timeout=200))


def test_taskset_counts(need):
    assert on_one_cpu("from sparring.cpus import usable_cpus; print(usable_cpus())", need) == 1


@pytest.mark.slow
def test_a_private_ray_under_taskset_has_one_cpu(need):
    code = """
from sparring.cluster.ray.connect import connected
import ray
with connected(None):
    print(ray.cluster_resources()["CPU"])
"""
    assert on_one_cpu(code, need) == 1
