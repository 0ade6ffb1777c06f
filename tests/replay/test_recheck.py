"""A run's stored games must still hold after its game's source has changed."""

import inspect

import numpy as np
import pytest

import sparring
from games.own import Noughts, Race
from sparring.actors.augment import augment
from sparring.config.loading import load_config, resolve
from sparring.games import named_game
from sparring.games.records.record import Record
from sparring.replay.recheck import recheck
from sparring.replay.records import from_record
from sparring.replay.store import ReplayStore
from sparring.run.folder import RunFolder
from sparring.run.game_version import write_version

# It counts the run of smallest steps, which random games never keep up for long.
GAME = f"""import numpy as np
{inspect.getsource(Race)}
class Crawl(Race):
    def start(self): return (0, 0, 0)
    def after(self, s, a): return (*super().after(s, a), 0 if a else s[2] + 1)
    def legal(self, s): return super().legal(s)
    def returns(self, s): return super().returns(s)
    def observe(self, s): return [s[0], s[1]]
"""
CHANGES = {
    "now illegal": ("super().legal(s)", "[1] if s[2] == 15 else super().legal(s)"),
    "legal moves differ": ("super().legal(s)", "[0] if s[2] == 15 else super().legal(s)"),
    "observation differs": ("[s[0], s[1]]", "[s[0] + (s[2] == 15), s[1]]"),
    "result differs": ("super().returns(s)", "0 if s[2] > 15 else super().returns(s)"),
    "now goes on": ("super().legal(s)", "[0] if s[2] == 21 else super().legal(s)"),
}


def stored_run(folder, text, moves):
    (path := folder / "game.py").write_text(text)
    game, config = named_game(path), resolve(load_config("smoke", game=path))
    (folder / "run").mkdir()
    (run := RunFolder(folder / "run")).write_config(config)
    run.keep_source(game.source)
    played = from_record(game, Record(moves=tuple(moves)))
    store = ReplayStore(run.storage, config, pytest.fail)
    for seed in range(game.symmetries):
        store.commit(augment(game, played, 1, np.random.default_rng(seed)), str(seed))
    return run, path


@pytest.mark.parametrize("words", CHANGES)
def test_rules_that_differ_only_where_the_run_has_played_are_refused(tmp_path, words):
    run, path = stored_run(tmp_path, GAME, "0" * 21)
    path.write_text(GAME.replace(*CHANGES[words]))
    with pytest.raises(sparring.GameError, match=f"has changed.*{words}") as raised:
        sparring.resume(run.location, game=path, games=1)
    assert len(raised.value.moves) in (15, 21)


def test_learning_from_its_games_is_refused_too(tmp_path, monkeypatch):
    monkeypatch.setattr("sparring.games.plugin.conformance.THOROUGH_PLIES", 100)
    run, path = stored_run(tmp_path, GAME, "0" * 21)
    path.write_text(GAME.replace(*CHANGES["result differs"]))
    with pytest.raises(sparring.GameError, match="result differs"):
        sparring.train("smoke", game=path, replay=run.location, run=tmp_path / "new")
    assert not (tmp_path / "new").exists()


def test_so_is_an_unchanged_file_that_plays_differently(tmp_path, monkeypatch):
    rare = '0 if s[2] > 15 and "DRAW" in __import__("os").environ else super().returns(s)'
    run, path = stored_run(tmp_path, GAME.replace("super().returns(s)", rare), "0" * 21)
    monkeypatch.setenv("DRAW", "1")
    with pytest.raises(sparring.GameError, match="result differs"):
        sparring.resume(run.location, game=path, games=1)


def test_a_harmless_change_is_mentioned_until_the_run_has_taken_it_up(tmp_path):
    text = f"import numpy as np\n{inspect.getsource(Noughts)}    def ownership(self, s): return s\n"
    (run, path), said = stored_run(tmp_path, text, "05162"), []
    first = named_game(path)
    assert not recheck(run, first, pytest.fail)
    path.write_text(f"{text}# a comment\n")
    second = named_game(path)
    assert recheck(run, second, said.append)
    assert "game.py has changed" in said[0]
    write_version(run.storage, second.source.digest)
    run.keep_source(second.source)
    assert not recheck(run, second, pytest.fail)
    assert recheck(run, first, said.append)
