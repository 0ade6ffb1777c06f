import shlex
import sys
import tracemalloc
from pathlib import Path

import numpy as np
import psutil
import pytest

import sparring
import support
from sparring.errors import EngineError
from sparring.evaluator.arena import play_pairs
from sparring.games.transcripts import follow, parse_moves
from sparring.play.players.bots import Bot
from sparring.play.players.spec import open_player
from support import OTHELLO, random_game


def command(script, argument):
    return shlex.join([sys.executable, str(Path(__file__).with_name(script)), argument])


def test_gtp_rhino_plays_whole_games_and_beats_random(need):
    need("gtp-rhino")
    assert sparring.match("gtp:gtp-rhino -l 1 -b 0", "random", games=30).score > 0.8


@pytest.mark.parametrize("style", ["ntest", "edax"])
def test_an_nboard_engine_is_told_the_game_passes_included(style):
    def play(player):
        openings = [parse_moves(OTHELLO, "d3c3b3b2f5a3a1c1e3"), ()]
        return play_pairs(
            player, open_player("greedy", OTHELLO), openings, np.random.default_rng(0)
        )

    first_legal = Bot(OTHELLO, lambda states, _: OTHELLO.legal(states).argmax(axis=1))
    with open_player(f"nboard:{command('nboard_engine.py', style)}:depth=2", OTHELLO) as engine:
        assert play(engine) == play(first_legal)
        line = follow(OTHELLO, random_game(0, with_pass=True)[0])
        for ply in range(0, len(line.moves), 3):  # one game, so only its new moves are sent
            asked = line.states[[ply]], [line.moves[:ply]], 0
            assert engine.choose(*asked) == first_legal.choose(*asked)


def test_a_gtp_engine_in_its_own_folder_is_cleared_once_a_game(need, tmp_path):
    (script := tmp_path / "engine").write_text(
        f"#!/bin/sh\ntee heard | {need('gtp-rhino')} -l 1 -b 0"
    )
    with pytest.raises(sparring.UsageError, match="chmod"):
        open_player(f"gtp:./engine:cwd={tmp_path}", OTHELLO)
    script.chmod(0o755)
    assert sparring.match(f"gtp:./engine:cwd={tmp_path}", "random", games=6).games == 6
    heard = (tmp_path / "heard").read_text()
    assert heard.count("clear_board") == 6
    assert heard.count("play") + heard.count("genmove") <= 6 * 60


def test_an_engine_that_resigns_loses_that_game_and_the_match_goes_on():
    resigner = f"gtp:{command('faulty_engine.py', '= Resign')}"
    assert sparring.match("random", resigner, games=4).wins == 4
    assert sparring.match(resigner, "random", games=4).losses == 4
    assert support.sparring("engine", resigner, input="genmove b\n").stdout == "= resign\n\n"


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("crash", "exited with status 1, saying 'out of memory'"),
        ("hang", "did not answer within 2 s"),
        ("babble", "did not answer within 2 s"),
        ("endless", "sent an endless line"),
        ("flood", "saying 'my standard error holds 0 bytes'"),
        ("= d4", "played 'd4', which is illegal at"),
        ("= pass", "played 'pass', which is illegal"),
        ("? no idea", "refused a command: 'no idea'"),
    ],
)
def test_a_faulty_engine_gives_an_error_and_is_ended(fault, message):
    before = set(psutil.Process().children())
    with pytest.raises(EngineError, match=message):
        sparring.match("greedy", f"gtp:{command('faulty_engine.py', fault)}:timeout=2", games=2)
    assert set(psutil.Process().children()) <= before


def test_little_of_an_engines_standard_error_is_kept_in_memory():
    with open_player(f"gtp:{command('faulty_engine.py', 'flood')}", OTHELLO) as engine:
        tracemalloc.start()
        with pytest.raises(EngineError, match="standard error"):
            engine.choose(OTHELLO.start(1), [()], 0)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
    assert peak < 2**21


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ('seq -f "option name n%.0f type check" 99999', "over 1,000 options"),
        ('echo "option name Style type combo default Solid var Solid var Risky"', "risky"),
    ],
)
def test_a_uci_engines_options_are_bounded_and_checked(script, message):
    engine = shlex.join(["sh", "-c", f"read _; {script}; echo uciok; read _"])
    with pytest.raises(sparring.SparringError, match=message):
        open_player(f"uci:{engine}:style=risk", None)


def test_no_shell_reads_the_command(tmp_path):
    with pytest.raises(EngineError):
        sparring.match("greedy", f"gtp:true ; touch {tmp_path}/ran", games=2)
    assert not (tmp_path / "ran").exists()
