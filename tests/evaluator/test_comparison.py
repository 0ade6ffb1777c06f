import csv
import json
import shutil
from dataclasses import astuple, replace

import numpy as np
import pytest
from scipy import stats
from typer.testing import CliRunner

import sparring
from sparring.cli import app
from sparring.config.loading import override
from sparring.errors import UsageError
from sparring.evaluator.comparison.entrants import read_entrants
from sparring.evaluator.comparison.findings import Comparison
from sparring.evaluator.comparison.groups import Seed, rate_groups, strongest_run
from sparring.evaluator.comparison.page import looks_of
from sparring.evaluator.comparison.thinking import equal_time, fitting
from sparring.evaluator.comparison.words import describe_difference, headline
from sparring.evaluator.ladder.ratings import ELO, fit
from sparring.evaluator.ladder.results import Pairing
from sparring.models.inference.model import Model
from sparring.play.players.spec import read_model
from sparring.run.compute_time import ComputeTime
from sparring.run.events import GpuUse, Started
from sparring.run.folder import RunFolder
from sparring.run.metrics import METRICS_FILE, encode_row
from sparring.run.origin import Origin, write_origin
from support import OTHELLO, ROOT, progress

RELEASED = ROOT / "tests" / "released" / "0.1.0"
STARTED = Started("run", 2, "cpu", "fp32", 1, None, "127.0.0.1")
GPU = GpuUse(0, "127.0.0.1", "H100", 0.9, 1, 2)


def seeded(*groups, games=10_000, gpu_seconds=(0, 0, 0, 0)):
    """Groups whose runs win these shares of their games against one opponent."""
    shares = [share for group in groups for share in group]
    pairings = [
        Pairing.of_counts(f"run{i}", "random", round(share * games), 0, round((1 - share) * games))
        for i, share in enumerate(shares)
    ]
    fitted = fit(pairings, {"random": 0})
    rows = np.eye(len(fitted.index))[[fitted.index[pairing.a] for pairing in pairings]]
    keys = [key for key, group in enumerate(groups) for _ in group]
    seeds = [
        Seed(f"run{i}", {"same": 1, "key": key}, rows[i], {"GPU": gpu_seconds[key]})
        for i, key in enumerate(keys)
    ]
    return seeds, fitted


def rated(baseline, other, **options):
    seeds, fitted = seeded(baseline, other, **options)
    groups, (difference,) = rate_groups(seeds, fitted)
    return groups, difference, [ELO * seed.weights @ fitted.ratings for seed in seeds]


def comparison(*shares, **options):
    seeds, fitted = seeded(*shares, **options)
    groups, differences = rate_groups(seeds, fitted)
    curves, lead = tuple(seeds), strongest_run(seeds, fitted)  # the sentences only count them
    return Comparison(groups, differences, curves, "othello", 600, "", (), 0, "CPU", lead)


@pytest.mark.parametrize(
    ("shares", "said"),
    [
        (([0.49, 0.51], [0.7, 0.71]), "key=1 is better than key=0, by 151 Elo"),
        (([0.7, 0.71], [0.49, 0.51]), "key=0 is better than key=1, by 151 Elo"),
        (([0.4, 0.6], [0.5, 0.7]), "key=0 and key=1 cannot be told apart."),
        (([0.7], [0.5]), "run0 is stronger than run1, by 147 Elo (95%: 137 to 157), but one seed"),
        (([0.5, 0.7],), "the strongest run is run1, 147 Elo (95%: 137 to 157) ahead of run0."),
        (([0.5, 0.501],), "run1 is rated highest, but these games cannot tell it from run0."),
        (
            ([0.5, 0.51], [0.3, 0.31], [0.7, 0.71], [0.5, 0.52]),
            "with key=0: key=2 is better; key=3 is not clearly different; key=1 is worse.",
        ),
    ],
)
def test_the_headline_says_which_is_better_or_that_the_games_cannot_tell(shares, said):
    assert said in headline(comparison(*shares))


def test_two_seeds_of_one_config_each_get_an_interval_and_a_line_of_their_own(tmp_path):
    runs = [copy(tmp_path / f"seed{seed}", seed=seed).location for seed in (1, 2)]
    result = sparring.compare(*runs, games=2, simulations=1, html=tmp_path / "out.html")
    page = (tmp_path / "out.html").read_text()
    assert len(result.groups) == 1
    for curve in result.curves:
        last = curve.points[-1]
        assert (curve.low, curve.high) == pytest.approx((last.low, last.high))
        assert f"{round(curve.low)} to {round(curve.high)}" in page
    one, two = map(astuple, looks_of(result).values())
    assert all(a != b for a, b in zip(one, two, strict=True))
    assert "cannot tell it from" in page


def test_a_difference_has_students_interval_over_seeds():
    groups, difference, elo = rated([0.4, 0.5, 0.6], [0.55, 0.7])
    assert [(group.name, len(group.runs)) for group in groups] == [("key=0", 3), ("key=1", 2)]
    expected = stats.ttest_ind(elo[3:], elo[:3]).confidence_interval()
    assert (difference.low, difference.high) == pytest.approx(tuple(expected))
    assert (difference.keys, difference.beyond_noise) == (("key",), False)
    assert rated([0.49, 0.5, 0.51], [0.62, 0.63])[1].beyond_noise is True


def test_seeds_that_agree_by_chance_do_not_hide_the_luck_of_few_games():
    assert rated([0.5, 0.5], [0.6, 0.6], games=20)[1].beyond_noise is False


def test_one_seed_never_shows_that_a_config_is_better():
    difference = rated([0.5, 0.5], [0.9])[1]
    assert (difference.low > 0, difference.beyond_noise) == (True, None)


@pytest.mark.parametrize(
    ("gpu_seconds", "beyond_noise"),
    [((0, 60), None), ((30, 60), None), ((58, 60), True), ((60, 0), True)],
)
def test_a_lead_with_more_gpu_time_does_not_show_a_better_config(gpu_seconds, beyond_noise):
    weak, strong = [0.49, 0.5, 0.51], [0.62, 0.63]
    for groups, seconds in [((weak, strong), gpu_seconds), ((strong, weak), gpu_seconds[::-1])]:
        difference = rated(*groups, gpu_seconds=seconds)[1]
        assert difference.beyond_noise is beyond_noise
        text = describe_difference(difference)
        assert ("beyond the noise" in text, "more GPU time" in text) == (True, not beyond_noise)
        result = comparison(*groups, gpu_seconds=seconds)
        assert ("the stronger had more GPU time" in headline(result)) == (not beyond_noise)


def copy(path, **overrides):
    run = RunFolder(shutil.copytree(RELEASED / "resumed", path))
    with run.storage.locked():
        run.write_config(override(run.config(), overrides))
    return run


def test_cpu_time_follows_the_cores_and_forgets_what_a_kill_lost(tmp_path):
    run = copy(tmp_path / "run", learner={"threads": None})
    # Six actors and a learner of three threads fill eight cores, and two actors two.
    rows = [progress(seconds=s, actors=n) for s, n in [(10, 6), (25, 6), (20, 2), (30, 2)]]
    (tmp_path / "run" / METRICS_FILE).write_bytes(b"".join(map(encode_row, rows)))
    assert [ComputeTime(run).cpu_seconds(seconds) for seconds in (5, 30, 40)] == [40, 120, 140]


def test_each_launch_counts_its_own_threads_and_gpus_in_old_rows_and_new(tmp_path):
    run = copy(tmp_path / "run", learner={"threads": None})
    old = [
        {"event": "started", "device": "cuda"},
        {"event": "progress", "seconds": 10, "actors": 6},
        {"event": "started", "device": "cpu"},
        {"event": "progress", "seconds": 20, "actors": 6},
    ]
    new = [replace(STARTED, learner_threads=5), progress(seconds=30, actors=6, gpus=(GPU,) * 3)]
    text = "".join(f"{json.dumps(row)}\n" for row in old).encode() + b"".join(map(encode_row, new))
    (tmp_path / "run" / METRICS_FILE).write_bytes(text)
    spent = ComputeTime(run)
    assert [spent.cpu_seconds(seconds) for seconds in (10, 20, 30)] == [60, 140, 240]
    assert [spent.gpu_seconds(seconds) for seconds in (10, 20, 30, 40)] == [10, 10, 40, 70]


def compared(folder, **machines):
    """The JSON for copies of one run, each of which held so many cores and GPUs."""
    for name, (cores, gpus) in machines.items():
        copy(folder / name)
        rows = STARTED, progress(seconds=1, actors=cores, gpus=(GPU,) * gpus)
        (folder / name / METRICS_FILE).write_bytes(b"".join(map(encode_row, rows)))
    runs = [str(folder / name) for name in machines]
    options = ["--games", "2", "--sims", "1", "--csv", str(folder / "out.csv"), "--json"]
    done = CliRunner().invoke(app, ["compare", *runs, *options], catch_exceptions=False)
    return json.loads(done.stdout)


def test_runs_that_all_held_gpus_are_rated_at_equal_gpu_time(tmp_path):
    result = compared(tmp_path, few_cores=(4, 2), many_cores=(16, 2))
    few, many = result["curves"]
    assert (result["equal"], few["gpus"]) == ("GPU", 2)
    assert few["gpu_seconds"] == many["gpu_seconds"] == result["gpu_seconds"]
    assert many["cpu_seconds"] == 4 * few["cpu_seconds"] == 8 * result["gpu_seconds"]
    *_, last = csv.DictReader((tmp_path / "out.csv").read_text().splitlines())
    assert float(last["gpu_seconds"]) == round(result["gpu_seconds"], 1)


def test_a_run_with_a_gpu_is_no_seed_of_one_without_and_its_gpu_is_not_free(tmp_path):
    result = compared(tmp_path, cpu=(4, 0), gpu=(4, 1))
    assert [group["name"] for group in result["groups"]] == ["GPUs=0", "GPUs=1"]
    assert result["equal"] == "CPU"
    assert [curve["gpu_seconds"] for curve in result["curves"]] == [0, result["cpu_seconds"] / 4]
    assert any("only CPU time is equal" in note for note in result["notes"])
    (difference,) = result["differences"]
    assert difference["leader_had_more"] == ("GPU" if difference["elo"] > 0 else None)


def test_a_longer_run_is_rated_between_its_checkpoints_and_off_its_abandoned_branch():
    (entrant,) = read_entrants([RELEASED / "resumed"], pytest.fail)
    assert list(entrant.cpu_seconds) == [1, 3, 4]
    entrant = replace(entrant, cpu_seconds={1: 10, 3: 20, 4: 320})
    assert entrant.around(40) == pytest.approx({3: 0.75, 4: 0.25})
    assert (entrant.around(20.1), entrant.around(5)) == ({3: 1}, {1: 1})


def test_runs_are_grouped_and_their_names_stay_text(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    hostile = "=1+1<script>$x$"
    copy("a")
    copy(hostile, seed=5, evaluator={"simulations": 99, "workers": 0}, limit={"minutes": 3})
    inheriting = copy("c")
    with inheriting.storage.locked():
        write_origin(inheriting.storage, Origin("builtin"))
    before = {path: path.stat().st_mtime_ns for path in tmp_path.glob("*/**/*")}
    options = ["--games", "2", "--sims", "1", "--html", "out.html", "--csv", "out.csv", "--json"]
    done = CliRunner().invoke(app, ["compare", "a", hostile, "c", *options], catch_exceptions=False)
    groups = json.loads(done.stdout)["groups"]
    assert [(group["name"], group["runs"]) for group in groups] == [
        ("--from=null", ["a", hostile]),
        ("--from=builtin", ["c"]),
    ]
    assert all(group["low"] < group["elo"] < group["high"] for group in groups)
    assert {path: path.stat().st_mtime_ns for path in tmp_path.glob("*/**/*")} == before
    page = (tmp_path / "out.html").read_text()
    assert ("<script" in page, "=1+1&lt;script&gt;$x$" in page) == (False, True)
    rows = list(csv.DictReader((tmp_path / "out.csv").read_text().splitlines()))
    assert {row["run"] for row in rows} == {"a", f"'{hostile}", "c"}


@pytest.mark.parametrize(
    ("other", "options", "cause"),
    [
        ("linear", {}, "plays othello and .* plays connect4"),
        ("linear/../resumed", {}, "named twice"),
        ("missing", {}, "not a run"),
        ("pattern", {"simulations": 4, "seconds": 1}, "not both"),
        ("pattern", {"games": 0}, "--games"),
    ],
)
def test_what_cannot_be_compared_is_refused(other, options, cause):
    with pytest.raises(UsageError, match=cause):
        sparring.compare(RELEASED / "resumed", RELEASED / other, **options)


def test_by_default_the_time_is_equal_and_the_slowest_has_16_simulations():
    result = sparring.compare(RELEASED / "pattern", games=2)
    assert result.search.startswith("seconds=")
    assert "sims=16" in {point.search for point in result.curves[0].points}


@pytest.mark.slow
def test_a_network_gets_more_simulations_in_the_kernel_than_in_onnx_runtime():
    quick, slow = (Model(read_model("builtin", OTHELLO)) for _ in range(2))
    slow.kernel = None
    options = equal_time(OTHELLO, {"quick": quick, "slow": slow}, None).options
    assert options["slow"] == "sims=16"
    assert int(options["quick"].removeprefix("sims=")) > 24


@pytest.mark.parametrize(("seconds", "simulations"), [(0.03, 200), (0.0109, 9), (0.008, 1)])
def test_the_simulations_fit_the_time_when_a_move_has_a_cost_of_its_own(seconds, simulations):
    assert fitting(lambda count: 0.01 + count / 1e4, seconds, 10**6) == pytest.approx(
        simulations, rel=0.5 if simulations < 10 else 0.05, abs=3
    )


@pytest.mark.parametrize("seconds", [1e-5, 9])
def test_a_time_that_a_network_cannot_keep_to_is_refused(seconds):
    with pytest.raises(UsageError, match="give --seconds"):
        fitting(lambda count: count / 1e4, seconds, 1000)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "option"), [("knightcap", "seconds"), ("mogo", "sims"), ("td-gammon", "sims")]
)
def test_a_classic_model_gets_the_time_in_a_search_that_can_keep_to_it(name, option):
    model = Model((RELEASED.with_name("0.2.0") / f"{name}.onnx").read_bytes())
    assert equal_time(model.game, {name: model}, None).options[name].startswith(option)


def test_what_runs_changed_by_themselves_is_among_their_differences(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, reuse, simulations in [("a", 4, 340), ("b", 32, 2190)]:
        configured = copy(name, pacing={"reuse": reuse}).config().search.simulations
        row = progress(seconds=1, actors=2, simulations=simulations)
        (tmp_path / name / METRICS_FILE).write_bytes(encode_row(row))
    command = ["compare", "a", "b", "--games", "2", "--sims", "1"]
    result = json.loads(CliRunner().invoke(app, [*command, "--json"]).stdout)
    assert {*result["differences"][0]["keys"]} == {"pacing.reuse", "search.simulations"}
    assert result["groups"][1]["reached"] == {"search.simulations": [2190]}
    assert "search.simulations=2190" in result["groups"][1]["name"]
    assert 2190 in [change["reached"] for change in result["curves"][1]["changes"]]
    text = CliRunner().invoke(app, [*command, "--html", "out.html"]).stdout
    for shown in (text, (tmp_path / "out.html").read_text()):
        assert f"2190 (configured as {configured})" in shown
        assert "the actors outplayed the learner" in shown


def test_the_table_never_replaces_a_runs_file(tmp_path):
    copy(tmp_path / "run")
    with pytest.raises(UsageError, match="would overwrite"):
        sparring.compare(tmp_path / "run", csv=tmp_path / "run" / METRICS_FILE)
