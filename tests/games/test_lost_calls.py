"""A game that hangs, crashes or prints is reported, and harms nothing else."""

import inspect
import json
import re
import time

import pytest

import sparring
from games.own import Race
from sparring.games.plugin.game import Hung
from sparring.run.events import Restarted
from support import sparring as run

PYTHON = f"""import ctypes, os, sys, time
import numpy as np
{inspect.getsource(Race)}
class Frail(Race):
    def after(self, state, action):
        if WHEN:
            FAULT
        return super().after(state, action)
"""
HEADER = """#include <array>
#include <cassert>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>
inline int deeper(volatile int* n) { volatile int m = *n + 1; return deeper(&m) + m; }
struct Race {
  static constexpr const char* kName = "race";
  static constexpr int kActions = 3;
  static constexpr std::array kShape = {1};
  static constexpr bool kHidden = false;
  int total = 0, turn = 0;
  int mover() const { return turn; }
  std::vector<int> legal() const { return total < 21 ? std::vector{0, 1, 2} : std::vector<int>{}; }
  double returns() const { return turn ? 1 : -1; }
  void observe(float* out) const { out[0] = total; }
  Race after(int action) const {
    const std::string fault = total == 7 && getenv("FAULT") ? getenv("FAULT") : "";
    if (fault == "loop") for (volatile int spin = 1; spin;) spin = legal().size();
    if (fault == "pointer") *reinterpret_cast<volatile int*>(total) = 1;
    assert(fault != "assert");
    if (fault == "exit") std::exit(0);
    if (fault == "recursion") { volatile int n = 0; n = deeper(&n); }
    if (fault == "print") std::printf("seven\\n");
    return {total + action + 1, 1 - turn};
  }
};
"""
FAULT_LINE = PYTHON.splitlines().index("            FAULT") + 1


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    monkeypatch.setattr(Hung, "seconds", 0.5)
    monkeypatch.setattr("sparring.games.plugin.conformance.THOROUGH_PLIES", 300)


def frail(folder, fault, when="state[0] == 7"):
    (path := folder / "race.py").write_text(PYTHON.replace("FAULT", fault).replace("WHEN", when))
    return path


def assert_at_seven(moves):
    assert sum(int(move) + 1 for move in moves[:-1]) == 7


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        ("while True: time.sleep(0.01)", "no answer after 0.5 s"),
        ("time.sleep(9999)", "no answer after 0.5 s"),
        # It keeps the interpreter's lock. One that also allocates could damage this process's heap.
        ("any(__import__('itertools').repeat(0))", "no answer after 0.5 s"),
        ("sys.exit()", "SystemExit"),
    ],
)
def test_check_gives_the_line_and_moves_of_a_call_that_does_not_return(tmp_path, fault, words):
    [mistake] = sparring.check(frail(tmp_path, fault)).mistakes
    assert f"line {FAULT_LINE}, in after: {words}" in mistake.message
    assert_at_seven(mistake.moves)


def test_many_slow_calls_are_no_hang(tmp_path):
    assert sparring.check(frail(tmp_path, "time.sleep(0.01)")).ok


def test_check_outlives_a_crash_of_the_interpreter_and_a_print_keeps_out_of_its_json(tmp_path):
    fault = 'print("one"); ctypes.CDLL(None).printf(b"two"); ctypes.string_at(0)'
    done = run("check", frail(tmp_path, fault), "--json")
    [mistake] = json.loads(done.stdout)["mistakes"]
    assert f"line {FAULT_LINE}, in after: crashed (SIGSEGV)" in mistake["message"]
    assert_at_seven(mistake["moves"])
    assert (done.returncode, "one" in done.stderr, "two" in done.stderr) == (2, True, True)


@pytest.mark.slow
def test_any_other_command_reports_a_crash_and_keeps_its_output_clean(tmp_path):
    done = run("match", "random", "random", "--game", frail(tmp_path, "os.abort()"))
    assert done.returncode == 2
    assert f"line {FAULT_LINE}, in after: crashed (SIGABRT)" in done.stderr
    noisy = frail(tmp_path, 'print("now"); __import__("atexit").register(print, "later")')
    assert json.loads(run("config", "--game", noisy, "--json").stdout)["game"].startswith("race")
    assert run("engine", "random", "--game", noisy, input="name\n").stdout == ""


@pytest.mark.slow
@pytest.mark.builds
def test_a_header_that_hangs_or_crashes_is_reported_at_its_line(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    (path := tmp_path / "race.hpp").write_text(HEADER)
    assert sparring.load_game(path)
    for fault, words in {
        "loop": r"line (15, in legal|20, in after): no answer after 0.5 s",
        "pointer": r"line 21, in after: crashed \(SIGSEGV\)",
        "assert": r"line 22, in after: crashed \(SIGABRT\)",
        "exit": r"line 23, in after: called exit\(\)",
        "recursion": r"line 7, in deeper: crashed \(SIGSEGV\)",
    }.items():
        monkeypatch.setenv("FAULT", fault)
        [mistake] = sparring.check(path).mistakes
        assert re.search(words, mistake.message)
        assert_at_seven(mistake.moves)
    monkeypatch.setenv("FAULT", "print")
    done = run("match", "random", "random", "--game", path, "--games", 2, "--json")
    assert (json.loads(done.stdout)["games"], "seven" in done.stderr) == (2, True)


@pytest.mark.slow
def test_a_run_whose_game_hangs_just_before_the_end_fails(tmp_path, shared_ray):
    sign, events = tmp_path / "sign", []
    game = frail(
        tmp_path, "while True: time.sleep(0.01)", f"state[0] == 7 and os.path.exists({str(sign)!r})"
    )

    def watch(event):
        events.append(event)
        if event.event == "started":
            sign.touch()

    small = {"actors.count": 1, "evaluator.workers": 0}
    with pytest.raises(
        sparring.GameError, match=f"line {FAULT_LINE}, in after: no answer"
    ) as raised:
        sparring.train(
            "smoke", game=game, run=tmp_path / "run", minutes=0.02, overrides=small, on_event=watch
        )
    assert_at_seven(raised.value.moves)
    assert sparring.status(tmp_path / "run").state == "failed"
    assert not any(isinstance(event, Restarted) for event in events)


@pytest.mark.slow
def test_a_worker_answers_for_a_thread_that_cannot_be_interrupted(tmp_path):
    from sparring.cluster.roles.worker import Worker

    sign = tmp_path / "sign"
    game = sparring.load_game(frail(tmp_path, "time.sleep(4)", f"os.path.exists({str(sign)!r})"))
    worker, began = Worker(), time.monotonic()
    worker._pulse_seconds, worker.play = 60, game.start().play
    sign.touch()
    with pytest.raises(sparring.GameError, match=f"line {FAULT_LINE}, in after: no answer"):
        worker.call("play", 0)
    assert time.monotonic() - began < 4
