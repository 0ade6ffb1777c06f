import codecs
import re

import numpy as np
import pytest

import sparring
from sparring.commands.solve import read_positions
from support import GAMES, OTHELLO, SHARED, endgames, sparring_json


def obf(state):
    squares = "".join("-XO"[stone] for stone in OTHELLO.board(state[None])[0])
    return f"{squares} {'XO'[OTHELLO.mover(state[None])[0]]};"


def test_the_command_solves_a_file_with_a_pass_and_a_finished_game(tmp_path):
    lines = ["OX" + "-" * 6 + "O" * 56 + side for side in (" O", " X")] + ["X" * 60 + "---- O"]
    (tmp_path / "mine.obf").write_text("\n".join(lines))
    assert sparring_json("solve", tmp_path / "mine.obf") == [
        {"move": "c1", "score": 64},
        {"move": "pass", "score": -64},
        {"move": None, "score": -64},
    ]


def test_a_file_reads_the_same_however_it_was_saved(tmp_path):
    states = endgames(3, 9, seed=0)
    a, b, c = map(obf, states)
    other_letters = c.translate(str.maketrans("XO-", "*w."))
    text = f"% mine\r\n{a.lower()} g8:+18;\r\n\r\n  {b[:32]} {b[32:-1]}\r\n{other_letters}"
    (tmp_path / "mine.obf").write_bytes(codecs.BOM_UTF8 + text.encode())
    assert np.array_equal(read_positions(OTHELLO, tmp_path / "mine.obf"), states)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("X" * 64, "line 2: expected 64 squares and then X or O"),
        ("X" * 63 + "? X", "line 2: '.' is not a square"),
        (obf(OTHELLO.start(1)[0]), "line 2: 60 empty squares; the limit is 34"),
    ],
)
def test_a_bad_line_is_refused_before_anything_is_solved(tmp_path, line, message):
    (tmp_path / "mine.obf").write_text(f"{'X' * 64} X\n{line}")
    with pytest.raises(sparring.UsageError, match=message):
        sparring.solve(tmp_path / "mine.obf", on_solved=pytest.fail)


@pytest.mark.skipif(not SHARED.exists(), reason="the FFO problems are not here")
@pytest.mark.parametrize("numbers", ["1-19", pytest.param("20-39", marks=pytest.mark.slow)])
def test_the_ffo_problems_come_out_exact(numbers):
    path = SHARED / f"ffo/fforum-{numbers}.obf"
    lines = filter(str.strip, path.read_text().lower().splitlines())
    for line, solution in zip(lines, sparring.solve(path), strict=True):
        scores = {move: int(score) for move, score in re.findall(r"(\w\d):([-+]?\d+)", line)}
        assert solution.score == max(scores.values()) == scores[solution.move]


def test_connect_four_is_read_as_columns_and_scored_by_how_soon_it_is_won(tmp_path):
    # The first player wins with its fourth stone, or with its fifth, or has won.
    text = "121212 +18\r\n\r\n # an open three\r\n44553\r\n1212121 -18"
    (tmp_path / "mine").write_bytes(codecs.BOM_UTF8 + text.encode())
    found = sparring_json("solve", tmp_path / "mine", "--game", "Connect4")
    assert [each["score"] for each in found] == [18, -18, -18]
    assert [each["move"] for each in found][::2] == ["1", None]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("448", "line 1: move 3, '8', is not a move in connect4"),
        ("4444444", "line 1: move 7, 4, is illegal"),
        ("12121212", "line 1: move 8, 2, is illegal"),
        ("4 4 5", "line 1: write the moves with no spaces"),
    ],
)
def test_a_bad_connect_four_line_is_refused(tmp_path, line, message):
    (tmp_path / "mine").write_text(line)
    with pytest.raises(sparring.UsageError, match=message):
        sparring.solve(tmp_path / "mine", game="connect4")


def test_a_6x6_board_is_solved_and_its_empty_squares_go_to_the_winner(tmp_path):
    (tmp_path / "mine.obf").write_text("XO----" + "-" * 30 + " X")
    assert sparring.solve(tmp_path / "mine.obf", game="othello6") == [sparring.Solution("c1", 36)]
    assert read_positions(GAMES["othello6"], tmp_path / "mine.obf").tolist() == [[1, 2, 0]]


@pytest.mark.skipif(not SHARED.exists(), reason="Pascal Pons's test sets are not here")
@pytest.mark.parametrize("name", ["Test_L3_R1", "Test_L2_R1"])
def test_the_connect_four_test_sets_come_out_exact(name):
    path = SHARED / "connect4" / name
    scores = [solution.score for solution in sparring.solve(path, game="connect4")]
    assert scores == [int(line.split()[1]) for line in path.read_text().splitlines()]
