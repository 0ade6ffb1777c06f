import codecs
import functools
import json
import os
import re
import subprocess
from dataclasses import replace

import pytest
from scipy import optimize

import sparring
from sparring.cli import app
from sparring.cli.ladder import show_ladder
from sparring.evaluator.ladder.analysis import analyse
from sparring.evaluator.ladder.charts import WIDE, elo_chart
from sparring.evaluator.ladder.page import render_page
from sparring.evaluator.ladder.results import History, Pairing
from sparring.evaluator.ladder.sources import from_file
from sparring.run.evaluations import write_evaluation
from sparring.run.verdict import Alarm
from support import evaluation, make_run, sparring_json
from support import sparring as run_sparring

CLEAN = "a,b,wins,draws,losses\n@1,random,60,2,38\n@2,random,80,0,20\n@2,@1,70,1,29\n"


def write(tmp_path, data):
    (tmp_path / "results.csv").write_bytes(data if isinstance(data, bytes) else data.encode())
    return tmp_path / "results.csv"


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        codecs.BOM_UTF8 + CLEAN.replace("\n", "\r\n\r\n").encode(),
        "My results, May\n\n" + CLEAN.replace("a,b,wins", "A, B ,Wins") + ",,,,\n",
        CLEAN.replace("@2,random", "@02,Random"),
        CLEAN.replace("@2,@1,70,1,29", "@2,@1,30.0,0,0.9E+01\n@1,@2,20,1,40\nx,y,0,0,0"),
        "note,losses,draws,wins,b,a\n,38,2,60,random,@1\nok,20,0,80,random,@2\n,29,1,70,@1,@2",
    ],
)
def test_a_results_file_reads_the_same_however_it_was_saved(tmp_path, data):
    assert from_file(write(tmp_path, data)) == from_file(write(tmp_path, CLEAN))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x,y\n1,2", "no header with the columns"),
        ("a,b,wins,draws,losses", "no games"),
        (CLEAN + "x,y,-1,0,0", "line 5: wins must be a whole number"),
        (CLEAN + "x,y,1.000,0,0", "line 5: wins"),
        (CLEAN + "x,y,1,000,0,0", "line 5: more cells"),
        (CLEAN + "x,y,1,0", "line 5: losses"),
        (CLEAN + "x,X,1,0,0", "line 5: x plays itself"),
        (CLEAN + "".join(f"x,{n},1,0,0\n" for n in range(1000)), "limit of 1,000"),
    ],
    ids=lambda text: text[-20:],
)
def test_a_bad_results_file_is_refused_with_its_line(tmp_path, text, message):
    with pytest.raises(sparring.UsageError, match=message):
        sparring.ladder(write(tmp_path, text))


def test_a_results_file_may_leave_out_the_draws(tmp_path):
    whole = from_file(write(tmp_path, "a,b,wins,draws,losses\n@1,random,7,0,3"))
    assert from_file(write(tmp_path, "a;b;wins;losses\n@1;random;7;3")) == whole
    assert (
        from_file(write(tmp_path, "a,b,wins,Ties,losses\n@1,random,7,5,3")).pairings[0].draws == 5
    )
    with pytest.raises(sparring.UsageError, match="'remis' may hold them"):
        from_file(write(tmp_path, "a,b,wins,remis,losses\n@1,random,7,5,3"))


def test_the_table_prints_in_an_ascii_locale(tmp_path):
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    done = run_sparring("ladder", write(tmp_path, CLEAN + "Zoë,random,1,0,1"), env=ascii_only)
    assert (done.returncode, done.stderr, "Zo?" in done.stdout) == (0, "", True)


def test_the_page_of_a_long_run_stays_small_and_shows_its_best_checkpoint(tmp_path):
    rows = [
        f"@{n},random,{990 if n == 77 else 600},0,{10 if n == 77 else 400}" for n in range(1, 301)
    ]
    page = tmp_path / "page.html"
    sparring.ladder(write(tmp_path, "\n".join(["a,b,wins,draws,losses", *rows])), html=page)
    columns = re.findall(r'scope="col"><span>(.*?)<', page.read_text())
    assert (len(columns), {"@1", "@77", "@300"} <= set(columns)) == (9, True)
    assert page.read_text().count("<tr>") < 30


def climbing_against_itself():
    league = [Pairing.of_counts(f"@{n}", "random", 300, 0, 100) for n in range(1, 14)]
    wins = [Pairing.of_counts(f"@{n}", f"@{n - 1}", 380, 0, 20) for n in range(2, 14)]
    history = History(league + wins, list(range(1, 14)))
    return history, analyse(history)


@pytest.mark.parametrize("count", [3, 7])
def test_cleared_alarms_are_marked_and_never_hide_one_that_holds(count, capsys):
    history, ladder = climbing_against_itself()
    alarms = [Alarm("fall", n, "", f"alarm {n}", n) for n in range(1, count + 1)]
    alarms[1] = Alarm("cycle", 2, "", "alarm 2", 13)
    page = render_page("run", history, ladder := replace(ladder, alarms=alarms))
    shown, folded = (
        re.findall(r'<li value="(\d)"><strong>(.*)</strong> alarm \1', part)
        for part in page.split("<details")
    )
    assert shown == [("2", "Cycle at checkpoint 2, still holding at 13.")]
    assert ["cleared" in heading for _, heading in folded] == [True] * (count - 1)
    assert ("<details open" in page) == (count == 3)
    show_ladder(ladder, as_json=False)
    *past, last = (line for line in capsys.readouterr().out.splitlines() if ": alarm " in line)
    assert last.startswith("ALARM (cycle)")
    assert all("cleared" in line and "ALARM" not in line for line in past)


def test_the_best_checkpoint_has_one_rating_on_the_page_and_in_the_terminal(capsys):
    history, ladder = climbing_against_itself()
    league, overall = round(ladder.checkpoints[-1].league.elo), round(ladder.players[0].elo)
    assert (ladder.best, ladder.players[0].name, overall > league + 100) == (13, "@13", True)
    show_ladder(ladder, as_json=False)
    page = re.sub("<.*?>", " ", render_page("run", history, ladder))
    for text in (page, capsys.readouterr().out):
        ratings = re.findall(
            r"(?:@13 +best|\n @13(?= .* to )|13 best|Checkpoint 13, at)\s+(\d+)", text
        )
        assert (len(ratings) > 1, set(ratings)) == (True, {str(league)})


def test_a_runs_ladder_names_the_game_and_the_time_in_training(tmp_path, capsys):
    run, page = make_run(tmp_path / "run", checkpoints=2), tmp_path / "page.html"
    for number in (1, 2):
        rated = evaluation(number, {"random": (60, 40)})
        write_evaluation(run.storage, replace(rated, seconds=300.0 * number))
    ladder = sparring.ladder(run.location, html=page)
    assert (ladder.game, [p.seconds for p in ladder.checkpoints]) == ("othello", [300, 600])
    show_ladder(ladder, as_json=False)
    for text in (page.read_text(), capsys.readouterr().out):
        assert "A run of othello, rated up to checkpoint 2, after 10.0 minutes" in text
        assert "5.0 min" in text


@pytest.mark.parametrize(
    ("rows", "said"),
    [
        ("x,y,30,0,70\ny,z,90,0,10", "The winner is y, 146 Elo (95%: 71 to 220) ahead of x."),
        ("x,y,48,0,52\ny,z,90,0,10", "There is no clear winner: y is rated highest, but"),
        ("x,y,0,10,0", "cannot tell it from"),
        ("x,y,99,0,1\ny,z,99,0,1\nz,x,70,0,30", "x is rated highest, but clearly lost to z."),
    ],
    ids=["clear", "close", "drawn", "cycle"],
)
def test_a_winner_is_named_only_as_far_as_the_games_show_one(tmp_path, capsys, rows, said):
    page = tmp_path / "page.html"
    ladder = sparring.ladder(write(tmp_path, f"a,b,wins,draws,losses\n{rows}"), html=page)
    show_ladder(ladder, as_json=False)
    assert said in page.read_text()
    assert said in capsys.readouterr().out


def test_the_chart_cuts_off_a_drifting_curve_unless_it_raised_an_alarm():
    _, ladder = climbing_against_itself()
    alarmed, quiet = (
        max(map(int, re.findall(r">(\d+)</text>", elo_chart(each, WIDE).svg)))
        for each in (ladder, replace(ladder, alarms=[]))
    )
    assert quiet < 1000 < 0.8 * ladder.checkpoints[-1].direct.elo < alarmed


def test_the_command_prints_the_promised_keys_and_a_table(tmp_path):
    path = write(tmp_path, CLEAN + "@10,random,5,0,95\n[red]\x1b[2J,random,1,0,1\n")
    ladder = sparring_json("ladder", path)
    assert ladder["players"][0].keys() >= {"name", "elo", "low", "high", "nash"}
    assert ladder["cycles"] == []
    expected = {"kind": "fall", "checkpoint": 10, "opponent": "random"}
    assert ladder["alarms"][0].items() >= expected.items()
    table = run_sparring("ladder", path).stdout
    assert "ALARM (fall) at checkpoint 10" in table
    assert "[red]?[2J" in table


def test_the_page_replaces_an_earlier_page_but_no_other_file(tmp_path):
    path, page = write(tmp_path, CLEAN), tmp_path / "page.HTML"
    page.write_text("earlier")
    sparring.ladder(path, html=page)
    assert page.read_text() != "earlier"
    page.write_text(CLEAN)
    for source, html in [(page, page), (page, path)]:
        with pytest.raises(sparring.UsageError, match="overwrite"):
            sparring.ladder(source, html=html)
    assert path.read_text() == CLEAN


def test_the_page_is_offline_and_a_browser_shows_names_as_text(tmp_path, need):
    name = "<script>document.title=6*7</script><img src=x>$\\bad$"
    page = tmp_path / "page.html"
    sparring.ladder(write(tmp_path, f"{CLEAN}@2,{name},99,0,1\n@3,{name},1,0,99\n"), html=page)
    assert not re.search(r"""(src|href)=["'](?!#|data:)|@import""", page.read_text())
    # In a network of its own, because Chromium calls home.
    browser = [need("unshare"), "--user", "--map-root-user", "--net", need("chromium")]
    flags = ["--headless", "--no-sandbox", "--disable-gpu", f"--user-data-dir={tmp_path}/profile"]
    shown = subprocess.check_output(
        [*browser, *flags, "--dump-dom", page.as_uri()], text=True, timeout=120
    )
    assert "Against &lt;script&gt;" in shown
    assert "<script" not in re.sub(r'title="[^"]*"', "", shown)
    assert shown.count("<svg") == 2  # for a wide screen and a narrow one
    assert "!1" in shown  # the alarm's mark on the chart


def test_evaluations_at_other_simulations_do_not_compete_for_best(tmp_path):
    run = make_run(tmp_path, checkpoints=3)
    for number, simulations, wins in [(1, 64, 95), (2, 16, 30), (3, 16, 50)]:
        results = {"club": (wins, 100 - wins)}
        write_evaluation(run.storage, evaluation(number, results, simulations=simulations))
    assert sparring.ladder(tmp_path).preference == (3, 2)


def test_a_run_keeps_the_ratings_that_its_league_had_when_they_met(tmp_path):
    run = make_run(tmp_path, checkpoints=2)
    for number, rating, wins in [(1, 1000, 500), (2, 1400, 91)]:
        # The second has no fixed rating.
        results = dict.fromkeys(("builtin:sims=16", "builtin:sims=99"), (wins, 1000 - wins))
        write_evaluation(run.storage, evaluation(number, results, {"builtin:sims=16": rating}))
    ladder = sparring.ladder(tmp_path)
    assert [point.league.elo for point in ladder.checkpoints] == pytest.approx([1000, 1000], abs=3)
    assert not ladder.alarms


def test_a_failed_nash_solver_leaves_the_rest_of_the_ladder(tmp_path, monkeypatch, capsys):
    path, page = write(tmp_path, CLEAN), tmp_path / "page.html"
    whole = sparring.ladder(path, html=page)
    assert "unknown" not in page.read_text()
    # The real solver, with no time to finish.
    hurried = functools.partial(optimize.linprog, options={"time_limit": 0, "presolve": False})
    monkeypatch.setattr(optimize, "linprog", hurried)
    players = tuple(replace(rung, nash=None) for rung in whole.players)
    assert sparring.ladder(path, html=page) == replace(whole, players=players)
    app(["ladder", str(path)], standalone_mode=False)
    for shown in (page.read_text(), capsys.readouterr().out):
        assert "the shares are unknown" in shown
    app(["ladder", str(path), "--json"], standalone_mode=False)
    assert [rung["nash"] for rung in json.loads(capsys.readouterr().out)["players"]] == [None] * 3
