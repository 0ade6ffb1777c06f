import json
import shlex
import shutil
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

import sparring
import support
from sparring.errors import EngineError
from sparring.games.leagues import league_file
from sparring.games.records import read_records
from support import OTHELLO

BOTS = ("random", "greedy", "alphabeta:depth=2")
ENGINE = shlex.join(
    [sys.executable, str(Path(__file__).parents[1] / "play/players/faulty_engine.py")]
)


def games_in(path):
    return sorted((r.black, r.white, r.moves, r.margin) for r in read_records(OTHELLO, path))


def stop_after(count):
    def stop(progress):
        if progress.played == count:
            raise KeyboardInterrupt

    return stop


def test_every_two_players_meet_and_the_cores_change_nothing(tmp_path):
    one, two = (
        sparring.tournament(*BOTS, games=12, save=tmp_path / f"{jobs}.ggf", jobs=jobs)
        for jobs in (1, 2)
    )
    assert one == two
    assert games_in(tmp_path / "1.ggf") == games_in(tmp_path / "2.ggf")
    assert (one.players[0].name, one.lead.leader, one.game) == (BOTS[2], BOTS[2], "othello")
    assert sum(each.score for each in one.players) == pytest.approx(1.5)
    assert [each.games for each in one.players] == [24] * 3


def test_it_goes_on_where_it_stopped_even_from_half_written_files(tmp_path):
    whole, path = tmp_path / "whole.ggf", tmp_path / "parts.ggf"
    expected = sparring.tournament(*BOTS, games=6, save=whole, jobs=1)
    with pytest.raises(KeyboardInterrupt):
        sparring.tournament(*BOTS, games=4, save=path, jobs=1, on_progress=stop_after(5))
    path.write_bytes(path.read_bytes()[:-30])
    with (tmp_path / "parts.ggf.journal").open("ab") as journal:
        journal.write(b'{"sides": [0,')
    seen = []
    assert (
        sparring.tournament(*BOTS, games=6, save=path, jobs=1, on_progress=seen.append) == expected
    )
    assert [each.played for each in seen] == [*range(5, 19)]
    assert path.read_bytes() == whole.read_bytes()


@pytest.mark.slow
def test_ctrl_c_ends_the_workers_and_the_same_command_plays_the_rest(tmp_path):
    arguments = ["tournament", "random", "greedy", "--jobs", "2", "--json", "--games"]
    with subprocess.Popen(
        [*support.SPARRING, *arguments, "50000"], cwd=tmp_path, stderr=subprocess.PIPE, text=True
    ) as process:
        support.wait_until(lambda: sum(p.stat().st_size for p in tmp_path.glob("*/*.ggf")) > 5000)
        workers = psutil.Process(process.pid).children()
        process.send_signal(signal.SIGINT)
        assert "the same command plays the rest" in process.stderr.read()
    assert len(workers) == 2
    assert not any(worker.is_running() for worker in workers)
    (path,) = tmp_path.glob("tournaments/*.ggf")
    before = path.read_bytes()
    games = before.count(b"\n") // 2 * 2 + 10
    again = support.sparring(*arguments, str(games), cwd=tmp_path)
    assert json.loads(again.stdout)["players"][0]["games"] == games
    assert path.read_bytes().startswith(before)
    assert len(games_in(path)) == games


def test_an_engine_that_crashes_forfeits_that_game_and_is_started_again(tmp_path, caplog):
    (script := tmp_path / "engine").write_text(
        f"#!/bin/sh\n[ -e ran ] && exec {ENGINE} '= resign'\ntouch ran\nexec {ENGINE} crash\n"
    )
    script.chmod(0o755)

    def forget_the_check(progress):
        if not progress.played:
            (tmp_path / "ran").unlink()

    path, engine = tmp_path / "games.ggf", f"gtp:./engine:cwd={tmp_path}"
    sparring.tournament("random", engine, games=4, save=path, jobs=1, on_progress=forget_the_check)
    lines = (tmp_path / "games.ggf.journal").read_text().splitlines()[1:]
    endings = [json.loads(line)["played"]["ending"] for line in lines]
    assert endings == ["forfeit", *["resignation"] * 3]


def test_an_engine_that_always_crashes_stops_it_and_no_game_is_lost(tmp_path):
    path = tmp_path / "games.ggf"
    with pytest.raises(EngineError, match=r"3 games in a row.*out of memory"):
        sparring.tournament("random", "greedy", f"gtp:{ENGINE} crash", save=path, jobs=1)
    assert len(games_in(path)) == 5


def already_played(*players, until=None, games=4, **options):
    """The games that a tournament finds when it starts. It is stopped at `until` games."""
    seen = []

    def watch(progress):
        seen.append(progress.played)
        stop_after(until)(progress)

    with suppress(KeyboardInterrupt):
        sparring.tournament(*players, games=games, jobs=1, on_progress=watch, **options)
    return seen[0]


@pytest.mark.parametrize("save", ["games.ggf", None])
def test_a_finished_one_is_played_anew_and_its_games_are_kept(tmp_path, monkeypatch, caplog, save):
    monkeypatch.chdir(tmp_path)
    assert [already_played(*BOTS[:2], save=save, games=n) for n in (4, 4, 2, 6)] == [0, 0, 0, 2]
    assert sorted(len(games_in(path)) for path in tmp_path.rglob("*.ggf")) == [4, 4, 6]
    assert "is finished, so this one starts anew; the earlier games are now in" in caplog.text


RESIGNER = """while read line; do case $line in
    genmove*) echo $line >> engine.log; printf '= resign\\n\\n';; quit) exit;; *) printf '=\\n\\n';;
esac; done
"""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The working one, with an engine and the files of other players."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "data").mkdir()
    for name, text in {"engine": RESIGNER, "wrapper": "exec ./engine\n", "data/eval": ""}.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{text}")
        (tmp_path / name).chmod(0o755)
    shutil.copy(league_file("othello", "book.json"), tmp_path)
    return tmp_path


@pytest.mark.parametrize(
    ("player", "changed"),
    [
        ("gtp:./engine", "engine"),
        ("gtp:./wrapper", "engine"),
        ("gtp:./engine --weights=data/eval", "data/eval"),
        ("gtp:./engine data", "data/eval"),
        ("gtp:./engine:cwd=.", "data/eval"),
        ("greedy:book=book.json", "book.json"),
    ],
)
def test_an_unfinished_one_goes_on_only_if_no_players_file_has_changed(folder, player, changed):
    options = {"save": "games.ggf", "html": "page.html"}
    assert [already_played("random", player, until=n, **options) for n in (1, 2)] == [0, 1]
    with (folder / changed).open("a") as file:
        file.write("\n")
    assert [already_played("random", player, until=n, **options) for n in (1, 3)] == [0, 1]
    assert [len(games_in(folder / name)) for name in ("games.1.ggf", "games.ggf")] == [2, 3]


def test_an_engines_finished_tournament_is_not_added_to(folder):
    assert [already_played("random", "gtp:./engine", games=n) for n in (2, 4)] == [0, 0]


@pytest.mark.parametrize("kind", [str, sparring.load_player])
def test_another_model_of_the_same_name_starts_anew(folder, kind):
    found = []
    for until, release in enumerate(("0.1.0", "0.1.0", "0.2.0"), start=1):
        shutil.copy(support.ROOT / "tests/released" / release / "pattern.onnx", "a.onnx")
        found.append(already_played("random", kind("a.onnx:sims=1"), until=until, save="a.ggf"))
    assert found == [0, 1, 0]


def test_a_function_is_never_taken_for_the_same(folder):
    players = "random", lambda state: state.moves()[0]
    assert [already_played(*players, until=n) for n in (1, 2)] == [0, 0]


def test_a_function_plays_a_game_with_dice(tmp_path):
    def first(state):
        return state.moves()[0]

    game, path = Path(__file__).parents[2] / "examples/ur.py", tmp_path / "ur.txt"
    result = sparring.tournament(first, "random", game=game, games=2, save=path)
    assert {each.name for each in result.players} == {"first", "random"}
    assert len([*read_records(sparring.games.named_game(game), path)]) == 2


@pytest.mark.parametrize(
    ("change", "message"),
    [({"seed": 1}, "its seed"), ({"clock": "9"}, "its clock"), ({"game": "othello6"}, "its game")],
)
def test_another_tournament_is_not_mixed_in(tmp_path, change, message):
    sparring.tournament(*BOTS[:2], games=2, save=(path := tmp_path / "games.ggf"), jobs=1)
    before = path.read_bytes()
    with pytest.raises(sparring.UsageError, match=message):
        sparring.tournament(*BOTS[:2], games=4, save=path, **change)
    assert path.read_bytes() == before


def test_a_file_that_it_did_not_write_is_left_alone(tmp_path):
    (path := tmp_path / "games.ggf").write_text("mine")
    with pytest.raises(sparring.UsageError, match="exists"):
        sparring.tournament(*BOTS, save=path)
    path.rename(journal := tmp_path / "games.ggf.journal")
    with pytest.raises(sparring.UsageError, match="not a tournament's"):
        sparring.tournament(*BOTS, save=path)
    assert journal.read_text() == "mine"
    journal.unlink()
    sparring.tournament(*BOTS[:2], games=2, save=path, jobs=1)
    path.write_text("mine")
    with pytest.raises(sparring.UsageError, match="has changed"):
        sparring.tournament(*BOTS[:2], games=4, save=path)
    assert path.read_text() == "mine"


def test_two_cannot_write_to_one_file(tmp_path):
    def again(_):
        sparring.tournament(*BOTS, save=tmp_path / "games.ggf")

    with pytest.raises(sparring.UsageError, match="another tournament"):
        sparring.tournament(*BOTS, save=tmp_path / "games.ggf", on_progress=again)


@pytest.mark.parametrize(
    ("players", "options", "message"),
    [
        (BOTS[:1], {}, "2 to 100 players"),
        (("greedy", "greedy"), {}, "named twice"),
        (("greedy", "gredy"), {}, "did you mean greedy"),
        (BOTS, {"games": 3}, "even"),
        (BOTS, {"save": "."}, "is a folder"),
        (BOTS, {"jobs": 0}, "jobs"),
        (BOTS, {"clock": "soon"}, "BASE"),
        (BOTS, {"save": "games.pgn"}, "games.ggf"),
    ],
)
def test_a_mistake_is_refused_before_any_file_is_made(
    tmp_path, monkeypatch, players, options, message
):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(sparring.UsageError, match=message):
        sparring.tournament(*players, **options)
    assert not [*tmp_path.iterdir()]
