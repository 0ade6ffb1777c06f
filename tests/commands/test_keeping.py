"""What the commands that build something leave after Ctrl-C, a kill or a full disk."""

import json
import os
import re
import signal
import subprocess
import sys

import pytest

import sparring
from sparring.errors import UsageError
from sparring.signals import Stopped, keeping, nothing_written
from sparring.text import append_to, new_path, write_new, write_new_folder, write_over
from support import SPARRING, Background, wait_until

# The system kills a process that writes past this limit, as `kill -9` would in mid-write.
KILLED = """
import pathlib, resource, signal, sys
from sparring import text
signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))
files = {"index.html": b"page", "a/model": bytes(200)}
getattr(text, sys.argv[1])(pathlib.Path("out"), files if "folder" in sys.argv[1] else bytes(200))
"""


def killed_in(function, folder):
    done = subprocess.run([sys.executable, "-Bc", KILLED, function], cwd=folder)
    assert done.returncode == -signal.SIGXFSZ


@pytest.mark.parametrize("function", ["write_new", "write_new_folder"])
def test_a_kill_leaves_nothing_under_the_final_name(tmp_path, function):
    killed_in(function, tmp_path)
    assert not (tmp_path / "out").exists()


def test_a_kill_leaves_the_old_file_whole(tmp_path):
    (tmp_path / "out").write_text("old")
    killed_in("write_over", tmp_path)
    assert (tmp_path / "out").read_text() == "old"


def test_an_empty_folder_can_be_filled_after_a_kill(tmp_path):
    (out := tmp_path / "out").mkdir()
    killed_in("write_new_folder", tmp_path)
    inode = out.stat().st_ino
    write_new_folder(new_path(out, empty_folder=True), {"index.html": b"1", "a/b": b"2"})
    assert (out.stat().st_ino, (out / "a/b").read_bytes()) == (inode, b"2")


def test_a_file_that_appears_meanwhile_is_kept_and_a_link_is_written_through(tmp_path):
    (file := new_path(tmp_path / "file")).write_text("theirs")
    with pytest.raises(UsageError, match="exists"):
        write_new(file, b"ours")
    (link := tmp_path / "link").symlink_to(file)
    append_to(link, b"!")
    assert file.read_text() == "theirs!"
    write_over(link, b"new")
    assert (file.read_text(), sorted(tmp_path.iterdir())) == ("new", [file, link])


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_that_comes_twice_does_not_spoil_the_saving(number, monkeypatch):
    def save():
        os.kill(os.getpid(), number)
        return Stopped("saved")

    monkeypatch.setattr("sparring.signals.IMPATIENCE_SECONDS", 1000)
    with pytest.raises(Stopped, match="saved"), keeping(nothing_written), keeping(save):
        os.kill(os.getpid(), number)


def ctrl_c_at(condition):
    def on_progress(news, *_):
        if condition(news):
            os.kill(os.getpid(), signal.SIGINT)

    return on_progress


@pytest.mark.parametrize(("moment", "files"), [("the teacher plays", 0), ("positions learnt", 1)])
@pytest.mark.slow
def test_ctrl_c_keeps_a_student_that_has_learnt(tmp_path, moment, files):
    stop, out = ctrl_c_at(lambda news: moment in news), tmp_path / "student.onnx"
    with pytest.raises(Stopped, match="wrote .*student.onnx" if files else "nothing was written"):
        sparring.distill("builtin", out, overrides={"network.width": 32}, on_progress=stop)
    assert len(list(tmp_path.iterdir())) == files
    assert not files or sparring.match(f"{out}:sims=1", "random", games=2).games == 2


def test_ctrl_c_keeps_the_solutions_so_far(tmp_path):
    (file := tmp_path / "ends").write_text(("X" * 60 + "OO-- X\n") * 3)
    with pytest.raises(Stopped, match="first 1 of 3") as stop:
        sparring.solve(file, on_solved=ctrl_c_at(bool))
    assert stop.value.result == sparring.solve(file)[:1]


def test_ctrl_c_keeps_the_strategy_so_far_and_writes_its_table(tmp_path):
    stop, table = ctrl_c_at(lambda point: point.iterations == 5), tmp_path / "table.csv"
    with pytest.raises(Stopped, match="after 5 of 20") as stopped:
        sparring.find_equilibrium("coin-toss", iterations=20, results=table, on_progress=stop)
    assert stopped.value.result == sparring.find_equilibrium("coin-toss", iterations=5)
    assert table.read_text().splitlines()[-1].startswith("@5,@4")


def test_the_command_says_what_ctrl_c_kept(tmp_path):
    book = tmp_path / "book"
    with Background(
        tmp_path / "log", "book", "builtin:sims=50", "--out", book, "--minutes", 5
    ) as job:
        wait_until(book.exists)
        job.signal_group(signal.SIGINT)
        assert job.process.wait(60) == 130
    kept = sum(row[4] for row in json.loads(book.read_text())["positions"])
    assert job.output.strip() == (
        f"stopped: {book} keeps {kept} positions; the same command goes on"
    )


def test_output_that_does_not_fit_is_one_line_of_error():
    with open("/dev/full", "w") as full:  # noqa: PTH123
        done = subprocess.run([*SPARRING, "config"], stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 1
    assert done.stderr == "error: cannot write the output: No space left on device\n"


# What is on the disk afterwards is the script's output.
SMALL_DISK = """
mount -t tmpfs -o size=80k tmpfs disk && head -c "$0"k /dev/zero > disk/other || exit 9
"$@"; code=$?; ls -A disk; exit $code
"""
ENDLESS = ["--method", "cfr", "--iterations", 10**9]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("used", "command", "left"),
    [
        (0, ["export", "builtin", "--out"], []),
        (0, ["export", "builtin", "--web", "--out"], []),
        (0, ["distill", "builtin", "--minutes", 1000, "--out"], []),
        (0, ["imitate", "games.txt", "--set", "seed=1", "--out"], []),
        (80, ["imitate", "missing.txt", "--out"], []),
        (80, ["book", "builtin", "--minutes", 1000, "--out"], []),
        (80, ["equilibrium", "coin-toss", *ENDLESS, "--results"], []),
        (0, ["tables", "checkers", "--pieces", 6, "--out"], ["out"]),
        (16, ["tables", "checkers", "--pieces", 2, "--out"], ["out"]),
    ],
)
def test_a_full_disk_is_found_before_the_work_and_named(tmp_path, need, used, command, left):
    (tmp_path / "disk").mkdir()
    sparring.match("random", "random", games=20, save=tmp_path / "games.txt")
    sandbox = [need("unshare"), "--user", "--map-root-user", "--mount", "sh", "-c", SMALL_DISK]
    arguments = map(str, [*sandbox, used, *SPARRING, *command, "disk/out"])
    done = subprocess.run([*arguments], cwd=tmp_path, capture_output=True, text=True, timeout=200)
    assert (done.returncode, done.stdout.split()) == (2, ["other", *left])
    (line,) = done.stderr.splitlines()
    assert re.fullmatch(r"error: cannot write (to )?disk/out: (No space left.*|.* MB free)", line)
