"""The real command, stopped in every way that a run gets stopped."""

import os
import re
import signal

import pytest

import sparring
from support import Background, is_alive, sparring_json, wait_until
from support import sparring as run_sparring

ENDLESS = ["--minutes", 10, "--set", "evaluator.league=[greedy]"]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_saves_and_exits_cleanly(tmp_path, number):
    run, rarely = tmp_path / "run", ["--set", "checkpoints.seconds=999"]
    with Background(tmp_path / "log", "train", "smoke", "--run", run, *ENDLESS, *rarely) as job:
        job.wait_for("Training")
        wait_until(lambda: sparring.status(run).games > 200)
        processes = job.descendants()
        job.signal_group(number)
        assert job.process.wait(60) == 0, job.output
    status = sparring.status(run)
    assert (status.state, status.checkpoint) == ("stopped", 1)
    assert status.step > 0
    assert f"{status.games:,} games" in job.output
    assert "Traceback" not in job.output
    assert not any(map(is_alive, processes))


def test_after_kill_9_nothing_is_left_and_resume_has_every_committed_game(tmp_path):
    run = tmp_path / "run"
    with Background(tmp_path / "log", "train", "smoke", "--run", run, *ENDLESS) as job:
        job.wait_for("checkpoint 1 saved")
        second = run_sparring("resume", run)
        assert second.returncode == 2
        assert f"another coordinator (pid {job.process.pid})" in second.stderr
        seen, processes = sparring.status(run), job.descendants()
        job.process.kill()
    assert len(processes) > 5
    wait_until(lambda: not any(map(is_alive, processes)), 30)

    killed = sparring.status(run)
    assert (seen.state, killed.state) == ("running", "killed")
    assert killed.games >= seen.games > 0
    resumed = sparring_json("resume", run, "--games", 100)
    assert (resumed["state"], resumed["games"]) == ("finished", killed.games + 100)
    assert resumed["step"] == resumed["positions"] * 2 // 256


@pytest.mark.skipif(os.cpu_count() < 2, reason="needs two actors")
@pytest.mark.parametrize(
    "other", [signal.SIGKILL, pytest.param(signal.SIGSTOP, marks=pytest.mark.slow)]
)
def test_a_dead_actor_ends_the_run_saved_even_if_another_dies_or_hangs(tmp_path, other):
    run, two = tmp_path / "run", ["--set", "actors.count=2", "--set", "checkpoints.seconds=999"]
    with Background(tmp_path / "log", "train", "smoke", "--run", run, *ENDLESS, *two) as job:
        job.wait_for("Training")
        wait_until(lambda: sparring.status(run).games > 200)
        first, second = job.roles("SelfPlayActor")
        second.send_signal(other)
        first.kill()
        assert job.process.wait(60) == 1
    status = sparring.status(run)
    assert (status.state, status.checkpoint) == ("failed", 1)
    assert re.search(r"error: actor \d died", job.output)
    assert not is_alive(second)
