from dataclasses import replace

import pytest
from stops import CASES, coverage, stops

import sparring
from sparring.cli import app
from sparring.evaluator.assignment import assign
from sparring.evaluator.ladder.report import review
from sparring.run.checkpoints import Checkpoint, Counters, Lineage
from sparring.run.evaluations import Games, Halfway, write_evaluation
from sparring.run.stopping import TOO_LITTLE
from support import checkpoint_files, evaluation, make_run

RUNS, HOURS = 4, 1.5  # benchmarks/stops.py makes many more


def rated_run(path, checkpoints, league_wins, halfway_wins):
    """A checkpoint a minute, which wins so many of 1,000 games against each."""
    run = make_run(path)
    margins = (2,) * halfway_wins + (-2,) * (1000 - halfway_wins)
    games = Games(tuple(map(str, range(1000))), margins)
    with run.storage.locked():
        for n in range(1, checkpoints + 1):
            found = evaluation(n, {"club": (league_wins, 1000 - league_wins)}, {"club": 600}, 8)
            halfway = Halfway(n // 2, 30 * n, games) if n > 1 else None
            write_evaluation(run.storage, replace(found, seconds=60 * n, halfway=halfway))
        review(run, live=False)
    return run


@pytest.mark.parametrize(
    "case",
    [
        "gains 60 a doubling",
        "gains 60, and wins every league game",
        "gains 60, while its league Elo is flat",
        "learns nothing for 5 minutes, then gains 100",
        "level at 1,450, with one checkpoint at 1,750",
    ],
)
def test_a_run_that_has_not_met_its_limit_goes_on(case):
    assert stops(*CASES[case], RUNS, HOURS) == []


@pytest.mark.parametrize(
    "case",
    [
        "level from 20 minutes",
        "level, and wins every league game",
        "gains 60, and passes 1,500 at 40 minutes",
    ],
)
def test_a_run_that_has_met_its_limit_stops_and_not_before(case):
    minutes = stops(*CASES[case], RUNS, HOURS)
    assert len(minutes) == RUNS
    assert min(minutes) > 35


def test_the_intervals_hold_the_true_gain():
    assert min(coverage(40, RUNS)) > 0.88


@pytest.mark.parametrize(
    ("checkpoints", "league_wins", "halfway_wins", "words"),
    [
        (2, 500, 640, [TOO_LITTLE]),
        (6, 500, 640, ["bought +100 ± ", " Elo in direct matches and +0 ± "]),
        (6, 500, 500, ["too little evidence of any gain"]),
        (6, 1000, 640, ["Elo in direct matches. The league is saturated"]),
    ],
)
def test_status_the_ladder_and_its_page_say_what_the_last_doubling_bought(
    tmp_path, capsys, checkpoints, league_wins, halfway_wins, words
):
    rated_run(tmp_path, checkpoints, league_wins, halfway_wins)
    shown = [(tmp_path / "ladder.html").read_text()]
    for command in ("status", "ladder"):
        app([command, str(tmp_path)], standalone_mode=False)
        shown.append(capsys.readouterr().out)
    assert all(each in text for each in words for text in shown)
    assert sparring.status(tmp_path).doubling == sparring.ladder(tmp_path).doubling


def test_a_checkpoint_meets_the_kept_ancestor_with_nearest_half_its_training(tmp_path):
    run = make_run(tmp_path, checkpoints=0)
    with run.storage.locked():
        for number, seconds in enumerate([0, 10, 45, 60, 100], start=1):
            run.checkpoints.write(number, Counters(seconds=seconds), checkpoint_files(), Lineage())
    jobs = [assign(run.checkpoints, run.checkpoints.manifest(n), (), (), print) for n in (2, 3, 5)]
    assert [job.halfway and job.halfway.checkpoint for job in jobs] == [None, None, 3]


def test_time_spent_on_a_branch_that_was_rolled_back_is_no_training():
    counters, lineage = Counters(positions=1000, seconds=100), Lineage(abandoned=((500, 900),))
    assert Checkpoint(9, counters, lineage, {}).seconds_trained == pytest.approx(60)


@pytest.mark.parametrize(
    ("overrides", "options", "message"),
    [
        ({"limit.plateau": 30, "evaluator.workers": 0}, {}, "plateau could never.*workers is 0"),
        ({"limit.elo": 900}, {"replay": "games.pgn", "game": "othello"}, "only the last"),
        ({"limit.elo": 900, "evaluator.league": ["random"]}, {}, "measures up to 512 Elo"),
        ({"limit.elo": 900, "evaluator.league": ["uct:sims=3"]}, {}, "nobody .* a fixed rating"),
        ({"limit.plateau": 0}, {}, "limit.plateau: input should be greater than 0"),
    ],
)
def test_a_limit_that_could_never_be_met_is_refused(tmp_path, overrides, options, message):
    with pytest.raises(sparring.UsageError, match=message):
        sparring.train("smoke", run=tmp_path / "run", overrides=overrides, minutes=1, **options)
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize(("key", "value"), [("limit.plateau", 30), ("limit.elo", 550)])
def test_a_run_that_has_met_its_limit_is_not_resumed(tmp_path, key, value):
    rated_run(tmp_path, 16, 500, 500)
    with pytest.raises(sparring.UsageError, match=f"already reached {key}={value}.*{key}=null"):
        sparring.resume(tmp_path, overrides={key: value})


@pytest.mark.usefixtures("shared_ray")
def test_a_real_run_ends_at_its_elo_and_says_why(tmp_path):
    quick = {"checkpoints.seconds": 1, "evaluator.cpu_share": 1, "evaluator.rematch_factor": 0}
    overrides = quick | {"limit.elo": 50, "evaluator.league": ["greedy", "club"]}
    status = sparring.train("smoke", run=tmp_path / "run", overrides=overrides, minutes=5)
    assert status.state == "finished"
    assert status.cause.startswith("reached limit.elo=50: the recent checkpoints are at ")
    assert sparring.ladder(tmp_path / "run").doubling == status.doubling
