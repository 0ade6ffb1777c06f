"""Whole runs whose actors use inference servers, which here run on the CPU."""

import re
import signal
import sys

import psutil
import pytest

import sparring
from sparring.cluster.ray.start import end_session
from sparring.run.events import Notice, Progress, Started
from sparring.run.folder import RunFolder
from sparring.run.metrics import read_metrics
from support import ROOT, Background, fetch, roles, times_stored, wait_until

SERVED = {"actors.inference": "server", "evaluator.workers": 0}
# `sparring`, with a trial that times the CPU as if it were a GPU, on which graphs crash.
TRUSTING = """
import os
from sparring.cli import main
from sparring.cluster.roles import trial

class Trusting(trial.TrialActor):
    def start(self, config, *rest):
        return os._exit(1) if config.learner.cuda_graphs else super().start(config, *rest)

    def why_no_gpu(self):
        return None

trial.Trial.worker = Trusting
main()
"""


@pytest.mark.parametrize(
    "game", [None, pytest.param(ROOT / "examples/ur.py", marks=pytest.mark.slow)]
)
def test_a_served_run_learns_grows_and_stops_at_its_games(shared_ray, tmp_path, game):
    events, growing = [], {"growth.steps": 20, "growth.times": 1, "growth.width": 3}
    status = sparring.train(
        "smoke",
        run=tmp_path,
        overrides=SERVED | growing,
        games=200,
        game=game,
        on_event=events.append,
    )
    started, *_, last = (each for each in events if isinstance(each, Started | Progress))
    assert (status.state, status.games, started.inference) == ("finished", 200, "server")
    assert (last.served_actors, last.int8_error, last.weights_version > 2) == (1, None, True)
    assert (last.samples_per_second > 0, last.staleness_versions < 5) == (True, True)
    assert any("has grown" in each.message for each in events if isinstance(each, Notice))
    assert "network.width" in {change.key for change in status.changes}


@pytest.mark.slow
def test_servers_follow_the_gpus_and_no_death_loses_or_doubles_a_game(cluster, tmp_path):
    head, run = cluster(cpus=1, gpus=0), tmp_path / "run"
    settings = SERVED | {"actors.count": "null", "faults.heartbeat_seconds": 15}
    settings["actors.lost_starts"] = 0  # two games from one lost start can be alike by chance
    options = ["--address", cluster.address, *(f"--set={k}={v}" for k, v in settings.items())]

    def metric(name):
        text = fetch(sparring.status(run).metrics_url)
        return [float(each) for each in re.findall(rf"^sparring_{name}\S* (.*)", text, re.M)]

    def all_play(actors, served):
        wait_until(lambda: (metric("actors"), metric("served_actors")) == ([actors], [served]))
        before = metric("actor_games_total")
        wait_until(
            lambda: all(a > b for a, b in zip(metric("actor_games_total"), before, strict=True))
        )

    with Background(
        tmp_path / "log", "train", "smoke", "--run", run, "--minutes", 10, *options
    ) as job:
        job.wait_for("checkpoint 1 saved")
        with_gpu, _ = cluster(cpus=1, gpus=1), cluster(cpus=1, gpus=0)
        all_play(actors=3, served=2)
        actors = {each.pid for node in (head, with_gpu) for each in roles(node, "SelfPlayActor")}
        for node, role, blow, said in [
            (with_gpu, "ServerActor", signal.SIGKILL, "server 1 died"),
            (head, "LearnerActor", signal.SIGKILL, "the learner goes on from"),
            (with_gpu, "ServerActor", signal.SIGSTOP, "server 1 hung"),
        ]:
            roles(node, role)[0].send_signal(blow)
            job.wait_for(said)
            all_play(actors=3, served=2)
        assert all(map(psutil.pid_exists, actors))  # and so their games went on
        roles(with_gpu, "SelfPlayActor")[0].kill()
        job.wait_for("restarting: actor")
        all_play(actors=3, served=2)
        job.process.terminate()
        assert job.process.wait(100) == 0, job.output
    storage = RunFolder(run).storage
    restarts = [row["role"] for row in read_metrics(storage, "restarted")]
    assert restarts == ["server", "learner", "server", "actor"]
    *_, last = read_metrics(storage, "progress")
    assert (sparring.status(run).games, times_stored(run)) == (last["games"], {1})


@pytest.mark.slow
def test_a_launch_tries_its_gpu_sizes_the_run_and_follows_the_gpu_to_another_machine(
    cluster, tmp_path
):
    _, gpu, run = cluster(cpus=0, gpus=0), cluster(cpus=1, gpus=1), tmp_path / "run"
    settings = SERVED | {"checkpoints.seconds": 2, "network.width": 16, "replay.min_positions": 500}
    options = ["--address", cluster.address, *(f"--set={k}={v}" for k, v in settings.items())]
    command = [sys.executable, "-c", TRUSTING]
    with Background(tmp_path / "log", "train", "--run", run, *options, command=command) as job:
        job.wait_for("checkpoint 1 saved")
        assert "without CUDA graphs, more slowly, since a trial of the GPU died" in job.output
        assert len(roles(gpu, "LearnerActor")) == 1
        end_session(gpu.pid)
        other = cluster(cpus=1, gpus=1)
        job.wait_for("the learner goes on from checkpoint")
        job.wait_for("saved", job.output.count("saved") + 1)
        assert (len(roles(other, "LearnerActor")), roles(other, "ServerActor")) == (1, [])
        job.process.terminate()
        assert job.process.wait(100) == 0, job.output
    config = RunFolder(run).config()
    assert (config.actors.max_games_in_flight > 128, config.learner.cuda_graphs) == (True, True)
    assert "changed     actors.max_games_in_flight went from 128 to" in job.output
