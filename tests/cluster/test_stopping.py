"""The real command, stopped in every way that a run gets stopped."""

import contextlib
import json
import signal
import subprocess
import time

import psutil
import pytest

import sparring
from support import SPARRING, Background, is_alive, sparring_json, wait_until
from support import sparring as run_sparring

pytestmark = pytest.mark.slow

ENDLESS = ["--minutes", 10, "--set", "evaluator.league=[greedy]"]


@pytest.mark.parametrize(
    ("number", "hung"),
    [(signal.SIGINT, False), (signal.SIGTERM, True)],
)
def test_a_signal_saves_and_exits_cleanly_without_waiting_for_a_hung_actor(tmp_path, number, hung):
    run, rarely = tmp_path / "run", ["--set", "checkpoints.seconds=999"]
    with Background(tmp_path / "log", "train", "smoke", "--run", run, *ENDLESS, *rarely) as job:
        job.wait_for("Training")
        wait_until(lambda: sparring.status(run).games > 200)
        processes = job.descendants()
        if hung:
            (actor,) = job.roles("SelfPlayActor")
            actor.suspend()
        job.signal_group(number)
        assert job.process.wait(100) == 0, job.output
    status = sparring.status(run)
    assert (status.state, status.checkpoint) == ("stopped", 1)
    assert status.step > 0
    assert f"{status.games:,} games" in job.output
    assert "Traceback" not in job.output
    assert "hung" not in job.output.replace(str(run), "")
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
    resumed = sparring_json("resume", run, "--games", 100, "--set", "evaluator.workers=0")
    assert (resumed["state"], resumed["games"]) == ("finished", killed.games + 100)
    assert resumed["step"] == resumed["positions"] * 2 // 256


# A disk of its own, which fills, and is then made larger.
SMALL_DISK = """
mount -t tmpfs -o size=12m tmpfs disk
"$@" train smoke --run disk/run --minutes 5 --set evaluator.workers=0 2> errors; echo $? > code
"$@" status disk/run --json > failed
mount -o remount,size=100m disk
"$@" resume disk/run --games 50 --json > resumed
"""


def test_a_full_disk_stops_the_run_with_its_cause_and_it_can_be_resumed(tmp_path, need):
    (tmp_path / "disk").mkdir()
    sandbox = [need("unshare"), "--user", "--map-root-user", "--mount", "sh", "-c", SMALL_DISK]
    subprocess.run([*sandbox, "sh", *SPARRING], cwd=tmp_path, check=True, timeout=400)
    code, failed, resumed = (
        json.loads((tmp_path / name).read_text()) for name in ("code", "failed", "resumed")
    )
    assert (code, failed["state"], failed["warnings"]) == (1, "failed", [])
    assert "No space left" in failed["cause"]
    assert (tmp_path / "errors").read_text() == f"error: {failed['cause']}\n"
    assert (resumed["state"], resumed["games"]) == ("finished", failed["games"] + 50)
    assert resumed["step"] > failed["step"] > 0


def test_a_run_carries_on_after_a_pause_and_says_so_when_rays_head_dies(tmp_path):
    run, impatient = tmp_path / "run", ["--set", "faults.heartbeat_seconds=20"]
    with Background(tmp_path / "log", "train", "smoke", "--run", run, *ENDLESS, *impatient) as job:
        job.wait_for("checkpoint 1 saved")
        processes = [psutil.Process(job.process.pid), *job.descendants()]
        for number in (signal.SIGSTOP, signal.SIGCONT):
            for process in processes:
                with contextlib.suppress(psutil.NoSuchProcess):
                    process.send_signal(number)
            time.sleep(22 * (number == signal.SIGSTOP))
        job.wait_for("saved at step", job.output.count("saved at step") + 1)
        assert "hung" not in job.output
        next(each for each in job.descendants() if each.name() == "gcs_server").kill()
        assert job.process.wait(100) == 1, job.output
    assert "Ray's head" in job.output.splitlines()[-1]
    failed = sparring.status(run)
    assert (failed.state, "Ray's head" in failed.cause) == ("failed", True)
    (run / "state.json").write_text('{"format": 1, "sta')
    assert "state.json is not valid JSON" in sparring.status(run).warnings[0]
    done = run_sparring("resume", run, "--games", 50, "--set", "evaluator.workers=0")
    assert "state.json is not valid JSON" in done.stdout + done.stderr
    assert (sparring.status(run).games, sparring.status(run).warnings) == (failed.games + 50, ())
