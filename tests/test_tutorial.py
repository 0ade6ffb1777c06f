"""The tutorial and the examples, as a reader would follow them."""

import asyncio
import inspect
import os
import re
import runpy
import shlex

import pytest
from typer.testing import CliRunner

import sparring
from games.own import Race
from sparring.cli import app
from sparring.run.events import Restarted
from support import ROOT

pytestmark = pytest.mark.slow
PAGE, CARDS = (ROOT / "docs/tutorial.md").read_text().split("## A card game")
SMALL = {
    "actors.count": 1,
    "replay.min_positions": 200,
    "search.simulations": 4,
    "evaluator.league_pairs": 4,
    "evaluator.league": ["random", "greedy"],
}


def blocks(language, page=PAGE):
    return re.findall(rf"```{language}\n(.*?)```", page, re.DOTALL)


def follow_commands(page, monkeypatch, minutes, instead):
    monkeypatch.setattr("sparring.commands.check.SECONDS", 0.2)
    monkeypatch.setattr("sparring.commands.train.CHECK_SECONDS", 0.2)
    script = "".join(blocks("sh", page)).replace(f"--minutes {minutes}", shlex.join(instead))
    for command in script.splitlines():
        if not command.startswith("sparring play"):
            done = CliRunner().invoke(app, shlex.split(command)[1:], catch_exceptions=False)
            assert done.exit_code == 0, done.output


def test_the_tutorial_goes_from_an_empty_file_to_a_move(tmp_path, monkeypatch, shared_ray, capsys):
    *parts, program = blocks("python")
    assert all(part in (ROOT / "examples/ur.py").read_text() for part in parts)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "ur.py").write_text("\n".join(parts))
    brief = ["--games=40", *(f"--set={key}={value}" for key, value in SMALL.items())]
    follow_commands(PAGE, monkeypatch, 3, brief)
    status = sparring.status("runs/ur")
    assert (status.game, status.games, status.best_league_elo is not None) == ("ur", 40, True)
    [kept] = (tmp_path / "runs/ur/game").iterdir()
    assert sparring.match("runs/ur:sims=2", "greedy", game=kept, games=2).games == 2
    assert sparring.match("runs/ur:sims=2", "greedy", game=ROOT / "examples/ur.py", games=2).games

    (tmp_path / "program.py").write_text(program)
    runpy.run_path("program.py")
    assert capsys.readouterr().out.startswith("['0'] 0 ")


def test_the_tutorials_card_game_trains_until_it_is_hard_to_exploit(
    tmp_path, monkeypatch, shared_ray
):
    text = "\n".join(blocks("python", CARDS))
    assert text in (ROOT / "examples/bluff.py").read_text()
    monkeypatch.chdir(tmp_path)
    (tmp_path / "bluff.py").write_text(text)
    few = [f"--set=evaluator.{key}_pairs=8" for key in ("league", "direct")]
    page = CARDS.replace("ismcts:sims=100", "ismcts:sims=100 --minutes 0.02")
    follow_commands(
        page, monkeypatch, 1, ["--games=12000", "--set=evaluator.league=[random]", *few]
    )
    measured = sparring.exploitability("runs/bluff", game="bluff.py").exploitability
    assert sparring.status("runs/bluff").best_exploitability.exploitability == pytest.approx(
        measured
    )
    assert measured < 0.03


def test_the_example_header_trains(tmp_path, shared_ray):
    header = ROOT / "examples/gomoku.hpp"
    status = sparring.train(game=header, run=tmp_path / "run", games=30, overrides=SMALL)
    assert (status.state, status.game, status.step > 0) == ("finished", "gomoku", True)
    game = sparring.load_game(header)
    four_in_a_row = game.position("a1 a9 b1 c9 c1 e9 d1 g9")
    assert sparring.load_player(f"{status.run}:sims=1", game).choose(four_in_a_row) == "e1"


def test_an_exception_in_a_notebooks_game_stops_the_run_once_and_it_resumes_when_mended(
    tmp_path, shared_ray
):
    """A notebook's class has no file, and its cells run inside an event loop."""
    fault = tmp_path / "fault"
    cell = f"""
import os, numpy as np
{inspect.getsource(Race)}
class Frail(Race):
    def after(self, state, action):
        if os.getpid() != {os.getpid()} and os.path.exists({str(fault)!r}):
            raise KeyError("no such square")
        return super().after(state, action)
"""
    exec(compile(cell, "<cell>", "exec"), names := {"__name__": "__main__"})
    events, options = [], {"game": names["Frail"], "overrides": SMALL | {"evaluator.workers": 0}}

    def watch(event):
        events.append(event)
        if event.event == "progress" and event.games:
            fault.touch()

    async def train():
        sparring.train(run=tmp_path / "run", minutes=5, on_event=watch, **options)

    line = cell.splitlines().index('            raise KeyError("no such square")') + 1
    with pytest.raises(
        sparring.GameError,
        match=f"line {line}, in after: KeyError: 'no such square'\n.*after the moves",
    ):
        asyncio.run(train())
    assert not any(isinstance(event, Restarted) for event in events)
    before = sparring.status(tmp_path / "run")
    assert (before.state, before.games > 0) == ("failed", True)
    fault.unlink()
    assert sparring.resume(tmp_path / "run", games=20, **options).games == before.games + 20
