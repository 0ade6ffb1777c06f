import codecs
import functools
import re

import numpy as np
import pytest

import sparring
from sparring.games import mover_sign
from sparring.solving import read_obf
from support import OTHELLO, SHARED, endgames, sparring_json


@functools.cache
def brute_force(row):
    state = np.array([row], np.uint64)
    actions = np.flatnonzero(OTHELLO.legal(state))
    if not len(actions):
        return int(OTHELLO.margin(state)[0] * mover_sign(OTHELLO, state)[0])
    children = OTHELLO.play(state.repeat(len(actions), axis=0), actions)
    return max(-brute_force(tuple(child)) for child in children.tolist())


def obf(state):
    squares = "".join("-XO"[stone] for stone in OTHELLO.board(state[None])[0])
    return f"{squares} {'XO'[OTHELLO.mover(state[None])[0]]};"


@pytest.mark.parametrize("empties", [1, 2, 3, 5, 7])
def test_the_solver_agrees_with_brute_force(empties):
    states = endgames(60, empties, seed=empties)
    actions, scores = OTHELLO.solve(states).T
    assert scores.tolist() == [brute_force(tuple(row)) for row in states.tolist()]
    reached = OTHELLO.play(states, actions).tolist()
    assert scores.tolist() == [-brute_force(tuple(row)) for row in reached]


def test_a_deep_score_is_the_best_of_its_moves_scores_in_every_orientation():
    for state in endgames(25, 14, seed=0)[:, None]:
        actions = np.flatnonzero(OTHELLO.legal(state))
        scores = -OTHELLO.solve(OTHELLO.play(state.repeat(len(actions), axis=0), actions))[:, 1]
        assert OTHELLO.solve(state)[0, 0] in actions[scores == scores.max()]
        images = OTHELLO.transform(state.repeat(8, axis=0), np.arange(8))
        assert set(OTHELLO.solve(images)[:, 1]) == {scores.max()}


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
    assert np.array_equal(read_obf(OTHELLO, tmp_path / "mine.obf"), states)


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
