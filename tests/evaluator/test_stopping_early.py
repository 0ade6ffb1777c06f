"""Ctrl-C keeps what a measurement has done, and none starts without a place for its result."""

import json
import signal
from pathlib import Path

import pytest
from typer.testing import CliRunner

import sparring
from sparring.cli import app
from sparring.evaluator import match
from sparring.signals import Stopped
from support import ROOT

RUN = ROOT / "tests/released/0.1.0/resumed"
QUICK = "builtin:sims=1"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("games.txt").write_text("f5d6\nf5f6\nf5f4\n")


def ctrl_c(when=lambda _: True):
    return lambda progress: when(progress) and signal.raise_signal(signal.SIGINT)


def test_a_match_of_single_games_shows_the_result_so_far(monkeypatch):
    pairs, as_games = [], match.as_games

    def counting(*given):
        pairs.append(ctrl_c(lambda count: count == 2)(len(pairs)))
        return as_games(*given)

    monkeypatch.setattr(match, "as_games", counting)
    done = CliRunner().invoke(app, ["match", f"{QUICK},seconds=9", "random", "--json"])
    assert (done.exit_code, json.loads(done.stdout)["games"]) == (130, 4)
    assert "the result is of the first 4 games" in done.stderr


def test_an_engines_crash_does_not_lose_the_score():
    Path("engine").write_text(
        "while read line; do case $line in genmove*) [ $((n += 1)) = 3 ] && exit;"
        "printf '= resign\\n\\n';; *) printf '=\\n\\n';; esac; done"
    )
    done = CliRunner().invoke(app, ["match", "random", "gtp:sh engine"])
    assert "random had won 2, drawn 0 and lost 0" in str(done.exception)


def test_a_review_keeps_its_games():
    with pytest.raises(Stopped, match="ends with game 2") as stop:
        second = ctrl_c(lambda review: review.number == 2)
        sparring.analyze("games.txt", player=QUICK, html="a.html", on_reviewed=second)
    assert len(stop.value.result) == 2
    assert "2 games" in Path("a.html").read_text()


def test_a_comparison_keeps_its_ratings_once_it_has_any():
    with pytest.raises(Stopped, match="nothing was written"):
        sparring.compare(RUN, simulations=1, on_progress=ctrl_c())
    with pytest.raises(Stopped) as stop:
        later = ctrl_c(lambda text: "for the curve" in text)
        sparring.compare(RUN, simulations=1, games=2, csv="a.csv", on_progress=later)
    assert [point.checkpoint for point in stop.value.result.curves[0].points] == [4]
    assert len(Path("a.csv").read_text().splitlines()) == 2


@pytest.mark.slow
def test_an_audit_reports_the_games_so_far():
    once = ctrl_c(lambda text: not text.startswith("stopping"))
    with pytest.raises(Stopped, match="the audit covers") as stop:
        sparring.audit("greedy", game="connect4", minutes=600, html="a.html", on_progress=once)
    assert stop.value.result.games > 0 == stop.value.result.exploiter.training_games
    assert "greedy" in Path("a.html").read_text()


@pytest.mark.parametrize(
    "start",
    [
        lambda path: sparring.match("random", "greedy", save=path, on_progress=pytest.fail),
        lambda path: sparring.tournament("random", "greedy", save=path, on_progress=pytest.fail),
        lambda path: sparring.tournament("random", "greedy", html=path, on_progress=pytest.fail),
        lambda path: sparring.audit("greedy", html=path, on_progress=pytest.fail),
        lambda path: sparring.compare(RUN, html=path, on_progress=pytest.fail),
        lambda path: sparring.compare(RUN, csv=path, on_progress=pytest.fail),
        lambda path: sparring.analyze("games.txt", html=path, on_reviewed=pytest.fail),
    ],
)
def test_a_folder_that_cannot_be_written_to_is_refused_at_the_start(start):
    with pytest.raises(sparring.UsageError, match="cannot write"):
        start("/proc/result")  # not even by root
