import json
import math
import re
import subprocess
import sys

import numpy as np
import pytest

import sparring
from sparring.errors import UsageError
from sparring.games import get_game
from sparring.games.transcripts import follow
from sparring.play.players.judge import Judge
from sparring.play.players.spec import open_player
from support import OTHELLO, random_game
from support import sparring as command

WRITTEN, MARGIN = random_game(0, with_pass=True)
QUICK = "builtin:sims=8"


def reviews(tmp_path, text, player=QUICK):
    (tmp_path / "games.txt").write_text(text)
    return sparring.analyze(tmp_path / "games.txt", player=player)


def test_every_move_but_the_passes_is_reviewed(tmp_path):
    (review,) = reviews(tmp_path, "".join(WRITTEN))
    assert [move.move for move in review.moves] == [move for move in WRITTEN if move != "pass"]
    assert (review.result, review.error) == (MARGIN, None)
    assert all(0 <= move.loss <= 1 + move.value + 0.002 <= 2.002 for move in review.moves)
    assert all((m.best == m.move) == (not m.loss and not m.margin_loss) for m in review.moves)
    worst = max(review.moves, key=lambda move: move.loss)
    assert worst.number in review.turning_points


@pytest.mark.parametrize("seed", range(3))
def test_in_the_ending_what_each_side_lost_adds_up_to_the_result(tmp_path, seed):
    written, margin = random_game(seed, with_pass=True)
    (review,) = reviews(tmp_path, "".join(written))
    ending = [move for move in review.moves if move.margin is not None]
    assert [move.number for move in ending][-1::-15][:2] == [60, 45]
    ending = ending[-16:]
    signs = np.array([1 if move.colour == "black" else -1 for move in ending])
    assert signs[0] * ending[0].margin - signs @ [move.margin_loss for move in ending] == margin
    line = follow(OTHELLO, [move.move for move in review.moves[:44]])
    assert abs(OTHELLO.solve(line.states[-1:])[0, 1]) == abs(ending[0].margin)


def test_with_more_effort_the_engine_solves_the_ending_earlier(tmp_path):
    line = follow(OTHELLO, WRITTEN)
    (review,) = reviews(tmp_path, "".join(WRITTEN), "builtin:sims=1000")
    plies = [ply for ply, name in enumerate(WRITTEN) if name != "pass"]
    move, state = review.moves[43], line.states[[plies[43]]]
    assert move.margin == OTHELLO.solve(state)[0, 1]


def test_a_margin_is_the_positions_and_not_just_that_of_the_engines_guess(tmp_path):
    game = "c4c3d3e3c2c5e2b3a4b1d1c1f3e1f1g1d6a3f2a5f4g3b4d2g2g4h2h4b2f5h5h1h3c7g5b6c6b5d7e8c8h6d8"
    (review,) = reviews(tmp_path, game, "builtin:sims=400")
    assert review.moves[-1].margin in (None, -22)  # after d8 it is -24


def test_walking_into_a_wipe_out_is_the_turning_point(tmp_path):
    (review,) = reviews(tmp_path, "e6f4e3f6g5d6e7f5c5", "builtin:sims=64")
    assert (review.result, review.moves[-1].margin, review.moves[-1].loss) == (64, 64, 0)
    assert review.turning_points[-1] == 8


def test_a_bad_game_is_named_and_the_others_are_still_reviewed(tmp_path):
    (path := tmp_path / "games.txt").write_text("f5d6c3\nf5d6a1\nf5f6")
    done = command("analyze", path, "--player", QUICK, "--json")
    assert done.returncode == 2
    assert "game 2: move 3, a1, is illegal" in done.stderr
    found = json.loads(done.stdout)
    assert [(len(each["moves"]), each["result"]) for each in found] == [
        (3, None),
        (2, None),
        (2, None),
    ]
    assert {"move", "best", "value", "loss"} <= set(found[0]["moves"][0])


def test_the_text_names_turning_points_and_keeps_names_harmless(tmp_path):
    (path := tmp_path / "game.pgn").write_text('[Black "A\x1b[2J"]\n1. E6 F4 E3 F6 G5 D6 E7 F5 C5')
    done = command("analyze", path)
    assert done.returncode == 0
    assert "A?[2J against White, Black won by 64" in done.stdout
    assert "Turning point: at move 8, f5 instead of" in done.stdout


def test_the_text_of_a_chess_game_has_its_own_numbers_and_its_ending(tmp_path):
    text = '[Termination "Time forfeit"]\n\n1. e4 e5 2. Nf3 Qh4 3. Nxh4 1-0'
    (path := tmp_path / "game.pgn").write_text(text)
    lines = command("analyze", path, "--player", "builtin:depth=2").stdout.splitlines()
    assert lines[0] == "Game 1: White against Black, White won on time"
    row = r"  2\.\.\.  black  Qh4 +\S+ +(\d+)% +(\d+)%  turning point"
    best, lost = map(int, re.fullmatch(row, lines[5]).groups())
    assert f" {100 - best + lost}%" in lines[6]
    assert lines[7].startswith("Turning point: 2... Qh4 instead of")


def test_it_needs_games_and_a_network(tmp_path):
    with pytest.raises(UsageError, match="holds no games"):
        reviews(tmp_path, "nothing to see\n")
    with pytest.raises(UsageError, match="no value on moves"):
        reviews(tmp_path, "f5", "greedy")


def test_playing_and_reviewing_load_neither_torch_nor_ray():
    modules = "cli commands.analyze play.protocols play.browser.server".replace(" ", ", sparring.")
    code = f"import sys, sparring.{modules}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {"onnx", "onnxruntime", "torch", "ray", "zarr", "scipy"} & set(loaded) == {"onnx"}


def test_connect_four_is_reviewed_from_lines_of_columns(tmp_path):
    (tmp_path / "games.txt").write_text(
        "# Yellow does not block\n4 4 5 5 3 3 2\n1. 4 4 2. 5\n445 -2"
    )
    done = command("analyze", tmp_path / "games.txt", "--player", QUICK, "--game", "connect4")
    assert "Game 1: Red against Yellow, Red won\n" in done.stdout
    found = sparring.analyze(tmp_path / "games.txt", player=QUICK, game="connect4")
    assert ["".join(m.move for m in each.moves) for each in found] == ["4455332", "445", "445"]


@pytest.mark.parametrize("name", ["chess", "checkers"])
def test_alpha_beta_finds_the_best_of_the_moves_that_were_not_played(name):
    judge = Judge.within(open_player("builtin:depth=2", game := get_game(name)))
    states = game.random_positions(40, np.random.default_rng(0))
    every = [judge.every_move(state) for state in states[:, None]]
    found = judge.for_review(states[-1:]).review(states, [moves[0].actions for moves in every])
    assert [len(rivals) for rivals in found] == [min(1, len(moves) - 1) for moves in every]
    pairs = [(rivals[0], moves) for rivals, moves in zip(found, every, strict=True) if rivals]
    assert all(rival.actions != moves[0].actions for rival, moves in pairs)
    assert np.median([abs(rival.value - moves[1].value) for rival, moves in pairs]) < 0.02


def test_a_review_is_the_same_on_any_number_of_threads(monkeypatch):
    judge = Judge.within(open_player("builtin:depth=1", game := get_game("backgammon")))
    states = game.random_positions(40, np.random.default_rng(0))
    every = [judge.every_move(state) for state in states[:, None]]
    monkeypatch.setattr("sparring.play.players.judge.THREADED_SECONDS", (0, math.inf))
    for cpus in (1, 4):
        monkeypatch.setattr("sparring.play.players.judge.usable_cpus", lambda cpus=cpus: cpus)
        assert judge.review(states, [moves[-1].actions for moves in every]) == every
