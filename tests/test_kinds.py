"""The lint rule against asking for a game's kind."""

import subprocess
import sys

import pytest

from support import ROOT


@pytest.mark.parametrize(
    ("name", "code", "allowed"),
    [
        ("a.py", "if game.solver and isinstance(game, Game): name = 'go'", True),
        ("games/go/a.py", "x = game.name == 'go'", True),
        ("a.py", "x = game.name == 'go'", False),
        ("a.py", "x = self.game.id in ('chess', 'checkers')", False),
        ("a.py", "x = game.id.startswith('othello')", False),
        ("a.py", "x = isinstance(game, PluginGame)", False),
        ("a.py", "x = is_chess(game)", False),
        ("a.py", "from sparring.games.go import Go", False),
        ("a.js", 'if (game.name === "go") draw();', False),
    ],
)
def test_only_a_games_own_folder_may_know_which_it_is(tmp_path, name, code, allowed):
    (path := tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
    path.write_text(code)
    done = subprocess.run([sys.executable, ROOT / ".ci/kinds.py", path], capture_output=True)
    assert (done.returncode == 0, f"{name}:1: ".encode() not in done.stderr) == (allowed, allowed)
