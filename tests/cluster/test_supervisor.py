"""Heartbeats and crash loops, with a toy role on real Ray."""

import os
import sys
import time

import psutil
import pytest
import ray

from sparring.cluster.roles.role import Role
from sparring.cluster.roles.supervisor import Supervisor
from sparring.cluster.roles.worker import Worker
from sparring.config.schema import FaultsConfig
from sparring.errors import TrainingError
from sparring.heartbeat import beat
from support import is_alive, roles, wait_until

pytestmark = pytest.mark.slow
HEARTBEAT_SECONDS = 5


class ToyActor(Worker):
    def start(self):
        return os.getpid()

    def work(self, seconds, alive):
        for _ in range(10 * seconds):
            time.sleep(0.1)
            if alive:
                beat()
        return "done"

    def crash(self):
        raise ValueError("no good")


class Toy(Role):
    kind, worker = "actor", ToyActor

    def started(self, pid):
        self.process = psutil.Process(pid)


class LateActor(ToyActor):
    def __init__(self):
        time.sleep(999)


class Late(Toy):
    worker = LateActor


@pytest.fixture(scope="module", autouse=True)
def toys_reach_ray(shared_ray):
    ray.cloudpickle.register_pickle_by_value(sys.modules[__name__])


@pytest.fixture
def events():
    return []


@pytest.fixture
def supervisor(events):
    config = FaultsConfig(heartbeat_seconds=HEARTBEAT_SECONDS, max_restarts=2)
    made = Supervisor(config, events.append, lambda: None)
    yield made
    made.stop()


def settle(supervisor):
    return supervisor.drain(lambda: any(role.busy for role in supervisor.roles), 120)


def test_silence_is_a_hang_and_slow_work_is_not(supervisor, events):
    slow, stuck = Toy(supervisor, "slow", 0, num_cpus=0), Toy(supervisor, "stuck", 1, num_cpus=0)
    every_cpu = ray.cluster_resources()["CPU"]  # so its successor starts only if it is ended
    frozen = Toy(supervisor, "frozen", 2, num_cpus=every_cpu)
    settle(supervisor)
    before, results = [stuck.process, frozen.process], []
    frozen.process.suspend()
    slow.call("work", HEARTBEAT_SECONDS + 3, True, then=results.append)
    stuck.call("work", 999, False, then=results.append)
    frozen.call("work", 0, True, then=results.append)
    assert settle(supervisor) == []
    assert sorted((each.slot, each.cause) for each in events) == [(1, "hung"), (2, "hung")]
    assert results == ["done"]
    assert all(role.node and role.process not in before for role in (stuck, frozen))
    wait_until(lambda: not any(map(is_alive, before)))


def test_a_role_that_is_frozen_while_it_starts_is_replaced(supervisor, events, monkeypatch):
    role = Late(supervisor, "the toy", num_cpus=0)
    (frozen,) = wait_until(lambda: roles(psutil.Process(), "LateActor"))
    frozen.suspend()
    role.worker = ToyActor
    with monkeypatch.context() as patch:
        patch.setattr("sparring.cluster.roles.role.PLACEMENT_SECONDS", 1)
        assert supervisor.drain(lambda: not events, 120) == []
    assert settle(supervisor) == []
    assert [each.message for each in events] == ["the toy did not start within 1 s"]
    assert role.process != frozen
    wait_until(lambda: not is_alive(frozen))


def test_failures_with_no_progress_between_them_are_a_crash_loop(supervisor, events):
    role = Toy(supervisor, "the toy", num_cpus=0)
    role.retries = True
    role.call("crash", then=pytest.fail)
    (fault,) = settle(supervisor)
    assert [each.cause for each in events] == ["failed"] * 2
    assert isinstance(fault, TrainingError)
    assert str(fault).startswith("crash loop, 3 failures")
    assert "the toy failed: ValueError('no good')" in str(fault)
