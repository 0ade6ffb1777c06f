"""A table is an ordinary run, though it has no actors."""

import pytest

import sparring
from support import Background, is_alive, wait_until

pytestmark = pytest.mark.slow

KEYS = ["abstraction.flop=20", "checkpoints.seconds=1", "evaluator.workers=0"]


def test_it_is_resumed_after_a_kill_rated_and_refused_another_abstraction(
    tmp_path, monkeypatch, shared_ray
):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    run, keys = tmp_path / "run", [part for key in KEYS for part in ("--set", key)]
    arguments = "polaris", "--game", "flop-holdem", "--run", run, "--minutes", 10, *keys
    with Background(tmp_path / "log", "train", *arguments) as job:
        job.wait_for("checkpoint 1 saved")
        processes = job.descendants()
        job.process.kill()
    assert "100% of the flop's 1,755 boards" in job.output
    wait_until(lambda: not any(map(is_alive, processes)), 30)
    killed = sparring.status(run)
    assert (killed.state, killed.games) == ("killed", 1755 * killed.step)

    for key, value in {"abstraction.flop": 21, "solver.method": "uct"}.items():
        with pytest.raises(sparring.UsageError, match="cannot change"):
            sparring.resume(run, overrides={key: value})
    rated = {"workers": 1, "league_pairs": 64, "direct_pairs": 64}
    overrides = {"evaluator": rated, "checkpoints.seconds": 999}
    resumed = sparring.resume(run, games=10 * 1755, overrides=overrides)
    assert (resumed.state, resumed.step) == ("finished", killed.step + 10)
    assert resumed.games == 1755 * resumed.step
    assert resumed.best_exploitability.exact
    before = sparring.exploitability(f"{run}@1").exploitability
    assert resumed.best_exploitability.exploitability < before
