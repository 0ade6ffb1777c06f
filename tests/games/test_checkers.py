import numpy as np
import pytest

import sparring
from sparring.errors import UsageError
from sparring.evaluator.openings import balanced_openings, canonical
from sparring.games import get_game
from sparring.games.transcripts import parse_moves, positions_after

GAME = sparring.load_game("checkers")


def after(fen, *moves):
    state = GAME.position(fen)
    for move in moves:
        state = state.play(move)
    return state


def test_perft_counts_whole_turns():
    found = sparring.check("checkers", perft=8)
    assert (found.ok, found.perft) == (True, (7, 49, 302, 1469, 7361, 36768, 179740, 845931))


@pytest.mark.parametrize("seed", range(4))
def test_legal_moves_agree_with_pydraughts(seed, referee):
    draughts = referee("draughts")
    rng, state, theirs = np.random.default_rng(seed), GAME.start(), draughts.Board("english")
    while state.mover is not None:
        paths = {tuple(move.steps_move): move for move in theirs.legal_moves()}
        ours = {tuple(map(int, m.replace("x", "-").split("-"))): m for m in state.moves()}
        assert ours.keys() == paths.keys()
        path = sorted(ours)[rng.integers(len(ours))]
        state = state.play(ours[path])
        theirs.push(paths[path])


def test_a_capture_is_forced_and_must_be_finished_but_need_not_be_the_longest():
    assert sorted(after("B:W14,15,22:B1,10").moves()) == ["10x17x26", "10x19"]
    assert after("B:W14,22:B1,10", "10x17").moves() == ["17x26"]


def test_crowning_ends_the_turn():
    assert after("B:W26,27:B22").moves() == ["22x31"]
    assert after("B:W26,27:B22", "22x31").notation == "W:W27:BK31"
    assert after("B:W26,27:BK22").moves() == ["22x31x24"]


def test_a_king_may_jump_in_a_circle_and_a_short_name_must_be_clear():
    state = after("B:W14,15,22,23:BK10")
    assert sorted(state.moves()) == ["10x17x26x19x10", "10x19x26x17x10"]
    assert state.play("10x10").returns == 1
    with pytest.raises(UsageError, match="ambiguous; it could be 10x17x26 or 10x19x26"):
        after("B:W14,15,22,23:B10", "10x26")


def test_a_side_that_cannot_move_has_lost():
    assert after("W:W5:B1").returns == 1


def test_the_third_repetition_is_a_draw():
    round_trip = ["1-5", "32-28", "5-1", "28-32"]
    assert after("B:WK32:BK1", *round_trip).returns is None
    assert after("B:WK32:BK1", *round_trip * 2).returns == 0


def test_forty_moves_each_without_progress_are_a_draw():
    rng, longest = np.random.default_rng(0), 0
    for _ in range(20):
        state = GAME.position("B:WK31,K32:BK1,K2")
        while state.mover is not None and "x" not in (move := rng.choice(state.moves())):
            state = state.play(move)
        longest = max(longest, len(state.history))
        assert len(state.history) < 80 or state.returns == 0
    assert longest == 80


@pytest.mark.parametrize(
    "text", ["B:W21-32:B1-12", '[FEN "b:b1-12: w21-32."]', "R:W21-32:R1-12:H0:F1"]
)
def test_a_fen_is_read_however_it_is_written(text):
    assert GAME.position(text).notation == GAME.start().notation


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("B:W21", "both sides"),
        ("B:W33:B1", "no square"),
        ("B:W5:B5", "two pieces on square 5"),
        ("B:W1:B5", "would be a king"),
        ("B:W32:B1-13", "more than 12"),
        ("11-15 11-16", "move 2, 11-16, is illegal"),
    ],
)
def test_a_bad_position_is_refused_with_its_reason(text, message):
    with pytest.raises(UsageError, match=message):
        GAME.position(text)


def test_matches_start_from_the_three_move_ballots():
    game = get_game("checkers")
    ballots = balanced_openings(game)
    states = positions_after(game, ballots)
    assert len(set(canonical(game, states))) == 157
    assert parse_moves(game, "11-15 23-19 8-11") in ballots
    assert not game.over(states).any()
