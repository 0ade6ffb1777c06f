import io
import logging
import subprocess
import sys

import pytest
from rich.console import Console
from rich.live import Live

import sparring as api
from sparring.cli import main
from sparring.cli.progress import Lines, Panel
from sparring.run.events import Evaluated, Notice
from sparring.run.verdict import Alarm, Verdict, write_verdict
from support import make_run, progress, sparring_json
from support import sparring as run_sparring


@pytest.fixture
def run_main(tmp_path, monkeypatch, capfd):
    """The command's entry point in this process, which is quicker than starting another."""
    monkeypatch.chdir(tmp_path)
    for name, value in [("handlers", []), ("propagate", True)]:  # which main() changes
        monkeypatch.setattr(logging.getLogger("sparring"), name, value)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["sparring", *arguments])
        with pytest.raises(SystemExit) as ending:
            main()
        return ending.value.code, capfd.readouterr()

    return run


def test_match_prints_one_json_value_with_the_promised_keys():
    result = sparring_json("match", "positional", "random", "--games", 20)
    assert result.keys() >= {"distinct_games", "score", "elo", "low", "high"}
    assert result["wins"] + result["draws"] + result["losses"] == result["games"] == 20


def test_status_prints_one_json_value_with_the_promised_keys(tmp_path):
    make_run(tmp_path, checkpoints=2)
    expected = {
        "state": "killed",
        "games": 0,
        "positions": 0,
        "step": 20,
        "checkpoint": 2,
        "best": 2,
    }
    assert sparring_json("status", tmp_path).items() >= expected.items()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("train laptpo", "did you mean laptop"),
        ("train --set search.sims=4", "search.sims"),
        ("train .", "use `resume`"),
        ("train --set evaluator.league=greedy", "a list, as in"),
        ("train --set evaluator.league=[club:depth=2,blunders=0]", "put quotes round"),
        ("train --minutes 0", "minutes"),
        ("train --set evaluator.extra_opponents=[gredy]", "did you mean greedy"),
        ("match greedy random --sprt 5", "two Elo differences"),
        ("ladder nowhere.csv", "no run or results file"),
        ("resume nowhere", "no such folder"),
        ("train --run az://bucket/name", "use a folder, s3://BUCKET/NAME or gs://"),
        ("status s3://bucket", "needs a bucket and a name"),
        ("export greedy --out model.onnx", "no network"),
        ("status .", "no run.json"),
        ("match greedy random --games 3", "even number"),
        ("match greedy random --openings nowhere.txt", "cannot read nowhere.txt"),
    ],
)
def test_a_mistake_exits_2_with_one_line_and_writes_nothing(tmp_path, arguments, cause, run_main):
    code, said = run_main(*arguments.split(), "--json")
    assert (code, said.out, said.err.count("\n")) == (2, "", 1)
    assert cause in said.err
    assert not list(tmp_path.iterdir())


def test_playing_and_acting_load_neither_torch_nor_ray(tmp_path):
    make_run(tmp_path)
    code = (
        "import sys, sparring, sparring.cli, sparring.actors.actor;"
        "sparring.match(sys.argv[1] + ':sims=2', 'greedy', games=2); sparring.status(sys.argv[1]);"
        "print(*{'torch', 'ray', 'zarr'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code, tmp_path]).strip() == b""


def test_export_writes_a_model_that_plays_and_never_replaces_a_file(tmp_path):
    run, out = make_run(tmp_path / "run").location, tmp_path / "model.onnx"
    assert sparring_json("export", run, "--out", out)["bytes"] == out.stat().st_size
    assert api.match(f"{out}:sims=2", f"{run}:sims=2", games=4).score == 0.5
    with pytest.raises(api.UsageError, match="exists"):
        api.export(run, out)


@pytest.mark.slow
def test_bench_prints_the_promised_rates():
    speed = sparring_json("bench", "smoke", "--seconds", 1)
    rates = ("network_evals_per_second", "selfplay_evals_per_second", "games_per_second")
    assert all(speed[rate] > 0 for rate in rates)
    assert speed["ratio"] == pytest.approx(speed[rates[1]] / speed[rates[0]])


def test_every_public_name_loads():
    assert [getattr(api, name).__name__ for name in api.__all__] == api.__all__


def at(seconds):
    rates = {"games_per_second": 81.25, "evals_per_second": 1e5, "steps_per_second": 9}
    known = {"seconds": seconds, "losses": {"policy": 1.5}, "done": 0.2, "seconds_left": 245}
    return progress(**rates, **known)


@pytest.mark.parametrize("terminal", [False, True])
def test_progress_shows_rate_losses_scores_and_time_left(terminal):
    console = Console(file=io.StringIO(), force_terminal=terminal, markup=False, highlight=False)
    with Live(console=console, auto_refresh=False) as live:
        show = Panel(live) if terminal else Lines(console)
        for event in (
            at(1),
            Evaluated(1, 640, {"greedy": 0.75}, 0.9, 0.2, (), 1, 640),
            Notice("[red]x"),
            at(61),
        ):
            show(event)
    shown = console.file.getvalue()
    for part in ("81.2", "policy 1.50", "greedy 0.75", "league Elo 640", "4:05 left", "[red]x"):
        assert part in shown
    assert ("\x1b" in shown) == terminal


def test_status_tells_an_alarm_that_holds_from_one_that_has_cleared(tmp_path):
    run = make_run(tmp_path, checkpoints=3)
    alarms = Alarm("upset", 1, "edges", "It lost.", 1), Alarm("fall", 2, "club", "It fell.", 2)
    write_verdict(run.storage, Verdict((1, 2), {1: 900, 2: 700}, alarms))
    lines = run_sparring("status", tmp_path).stdout.splitlines()
    assert [line for line in lines if "ALARM" in line] == ["  ALARM       It fell."]
    assert "  cleared     the upset alarm of checkpoint 1 (edges), after checkpoint 1" in lines
