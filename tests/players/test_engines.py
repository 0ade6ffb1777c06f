import shlex
import sys
from pathlib import Path

import numpy as np
import psutil
import pytest

import sparring
from sparring.errors import EngineError
from sparring.evaluator.arena import play_pairs
from sparring.players.bots import Bot
from sparring.players.spelling import open_player
from sparring.transcripts import parse_moves
from support import OTHELLO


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


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("crash", "exited with status 1, saying 'out of memory'"),
        ("hang", "did not answer within 2 s"),
        ("babble", "did not answer within 2 s"),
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


def test_no_shell_reads_the_command(tmp_path):
    with pytest.raises(EngineError):
        sparring.match("greedy", f"gtp:true ; touch {tmp_path}/ran", games=2)
    assert not (tmp_path / "ran").exists()
