"""The ladder follows exploitability, and rings when it rises."""

from dataclasses import replace
from functools import partial

import pytest
from rises import best_responses, healthy, rate

import sparring
from sparring.cli.ladder import show_ladder
from sparring.evaluator.ladder.analysis import analyse
from sparring.evaluator.ladder.report import review
from sparring.evaluator.ladder.results import History, Pairing
from sparring.run.evaluations import Exploitability, write_evaluation
from support import evaluation, make_run

RISING = [0.5, 0.2, 0.5, 0.6, 0.7]


def figure(level, half=0):
    return Exploitability(level, not half, level - half, level + half)


def alarms(levels, wins=700, games=1000, half=0):
    line = list(range(1, len(levels) + 1))
    pairings = [Pairing.of_counts(f"@{n}", f"@{n - 1}", wins, 0, games - wins) for n in line[1:]]
    figures = {n: figure(level, half) for n, level in zip(line, levels, strict=True)}
    found = analyse(History(pairings, line, exploitability=figures)).alarms
    return [(each.checkpoint, each.until) for each in found if each.kind == "exploitable"]


def test_a_rise_rings_once_and_clears_when_it_is_undone():
    assert alarms([*RISING, 0.7, 0.1, 0.1, 0.1]) == [(5, 8)]


@pytest.mark.parametrize(
    "case",
    [
        {"levels": RISING, "wins": 500},
        {"levels": RISING, "wins": 7, "games": 10},
        {"levels": RISING, "wins": 52_000, "games": 100_000},
        {"levels": RISING, "half": 0.1},
        {"levels": [0.6, 0.8, 0.8, 0.8, 0.5]},
        {"levels": [0.5, 0.01, 0.03, 0.03, 0.03]},
    ],
    ids=["no wins", "lucky wins", "slight wins", "noisy bounds", "an early third", "a low wobble"],
)
def test_nothing_rings_without_both_a_clear_rise_and_clear_wins(case):
    assert alarms(**case) == []


def test_best_responses_are_caught_and_healthy_runs_are_not():
    assert rate(partial(best_responses, "kuhn_poker"), 20, 100, True) == 1
    assert rate(healthy, 300, 4000, True) < 0.01


@pytest.mark.parametrize(
    ("half", "best", "said"), [(0, 2, "Exactly 0.3"), (0.05, 3, "At least 0.3")]
)
def test_a_run_shows_it_everywhere_and_only_an_exact_one_decides_the_best(
    tmp_path, capsys, half, best, said
):
    run = make_run(tmp_path / "run", 3)
    for number, level in enumerate([0.9, 0.125, 0.3], start=1):
        rated = evaluation(number, {"random": (40 + 10 * number, 40)}, {"random": 0})
        write_evaluation(run.storage, rated := replace(rated, exploitability=figure(level, half)))
    event = review(run, live=False).announcing(rated)
    assert (event.exploitability, event.exploitability_exact, event.best) == (0.3, not half, best)
    status = sparring.status(run.location)
    assert status.best_exploitability == figure(0.125 if best == 2 else 0.3, half)
    page = (tmp_path / "run/ladder.html").read_text()
    assert f'Chart: Exploitability{": a lower bound" * bool(half)}"' in page
    show_ladder(sparring.ladder(run.location), False)
    assert f"Exploitability: {said} at checkpoint 3, from 0.9" in capsys.readouterr().out


def test_a_results_file_with_a_bad_figure_is_refused(tmp_path):
    (path := tmp_path / "r.csv").write_text(
        "a,b,wins,draws,losses,a_exploitability\n@2,@1,1,0,1,nan"
    )
    with pytest.raises(sparring.UsageError, match="line 2: a_exploitability must be a number"):
        sparring.ladder(path)
