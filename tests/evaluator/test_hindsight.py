import itertools
import re
from dataclasses import replace

import numpy as np
import pytest

from sparring.evaluator.review import words
from sparring.evaluator.review.findings import Review, ReviewedMove
from sparring.evaluator.review.page import CHART_HEIGHT, _curve, _reach, render_page
from sparring.evaluator.review.reviewer import Reviewer, turning_points
from sparring.games import chosen_game, get_game
from sparring.games.records.record import Record
from sparring.models.inference.model import Model
from sparring.play.players.judge import Judge
from sparring.play.players.spec import open_player, read_model
from support import ROOT, make_run, small_config

LEGALS_MATE = "e4 e5 Nf3 d6 Bc4 Bg4 Nc3 g6 Nxe5 Bxd1 Bxf7+ Ke7 Nd5#"
OPERA_ENDING = "4kb1r/p2r1ppp/4qn2/1B2p1B1/4P3/1Q6/PPP2PPP/2KR4 w k - 2 15"


def review(name, text, player="builtin", start=None, **fields):
    game = get_game(name)
    record = Record(tuple(game.split(text)), start and game.position(start), **fields)
    found = Reviewer(Judge.within(open_player(player, game))).review(1, record)
    assert found.error is None
    return found


def random_record(game, most):
    state, moves = game.start(1), []
    while not game.over(state)[0] and (len(moves) < most or game.mid_turn(state)[0]):
        moves.append(int(game.random_moves(state, len(moves))[0]))
        state = game.play(state, moves[-1:])
    return Record(tuple(game.write(moves)))


def assert_consistent(game, found, record):
    for move, following in itertools.pairwise(found.moves):
        assert move.loss >= 0
        left = move.left_for(following.colour) + (following.luck or 0)
        assert following.value == pytest.approx(left, abs=1e-9)
        if move.margin is not None and following.margin is not None:
            sign = 1 if move.colour == following.colour else -1
            assert sign * (move.margin - move.margin_loss) == following.margin
    drawn = [_reach(found) * (1 - 2 * y / CHART_HEIGHT) for _, y, _ in _curve(game, found)]
    for move in found.moves:
        before = move.value * (1 if move.colour == game.sides[0] else -1)
        both = [before, move.left_for(game.sides[0])]
        assert any(np.allclose(pair, both, atol=0.01) for pair in itertools.pairwise(drawn))
    page = render_page(game, [replace(found, result=None)], {1: record}, None)
    assert not re.search(r"(?<!turning )\bpoints\b(?!=)", page)


@pytest.mark.parametrize(
    ("name", "player", "most"),
    [
        ("othello", "builtin:sims=2", 200),
        ("connect4", "builtin:sims=2", 42),
        ("hex", "builtin:sims=1", 20),
        ("checkers", "builtin:depth=2", 200),
        ("chess", "builtin:depth=2", 40),
        ("backgammon", "builtin:depth=1", 400),
        ("go", "builtin:sims=1", 12),
    ],
)
def test_no_row_contradicts_the_next_or_the_graph(name, player, most):
    record = random_record(game := get_game(name), most)
    found = Reviewer(Judge.within(open_player(player, game))).review(1, record)
    assert any(move.loss for move in found.moves)
    assert any(move.luck for move in found.moves) == game.has_chance
    assert_consistent(game, found, record)


def test_nor_does_one_in_a_game_of_your_own_with_dice(tmp_path):
    game = chosen_game(path := str(ROOT / "examples" / "ur.py"))
    make_run(tmp_path / "run", config=small_config(**{"game": path, "network.kind": "mlp"}))
    record, judge = (
        random_record(game, 30),
        Judge(Model(read_model(str(tmp_path / "run"), game)), 2),
    )
    found = Reviewer(judge).review(1, record)
    assert any(move.luck for move in found.moves)
    assert_consistent(game, found, record)


@pytest.mark.parametrize("player", ["builtin", "builtin:depth=1", "builtin:sims=1"])
def test_a_sacrifice_that_mates_loses_nothing_however_short_the_search(player):
    found = review("chess", "Bxd7+ Nxd7 Qb8+ Nxb8 Rd8#", player, OPERA_ENDING)
    assert [(m.value, m.loss) for m in found.moves[2:]] == [(1, 0), (-1, 0), (1, 0)]
    assert [words.named(move) for move in found.moves[:2]] == ["15. Bxd7+", "15... Nxd7"]


def test_the_move_that_allows_the_mate_is_the_turning_point_each_time():
    found = review("chess", LEGALS_MATE)
    worst = found.summaries[1].worst_moves[0].move
    assert words.turning_point(worst).startswith("Turning point: 5... Bxd1 instead of dxe5 took")
    assert worst.number in found.turning_points
    assert [move.loss for move in found.moves[8::2]] == [0, 0, 0]
    assert review("chess", LEGALS_MATE) == found


def test_a_lost_player_is_not_blamed_for_not_repeating_a_position_once():
    start = "6k1/5ppp/8/8/8/8/Q4PPP/6K1 w - - 0 40"
    found = review("chess", "Qb2 Kf8 Qa2 g6", start=start)
    assert found.moves[-1].value < -0.7


def test_a_winner_who_repeats_a_position_three_times_is():
    start = "6k1/5pp1/7p/8/8/8/Q4PPP/6K1 w - - 0 40"
    found = review("chess", "Qb2 Kf8 Qa2 Kg8 " * 2, start=start)
    assert (found.result, found.moves[-1].left_for("white")) == (0, 0)
    assert {found.moves[number - 1].colour for number in found.turning_points} == {"white"}


def test_a_pass_in_go_has_a_number_and_can_be_the_turning_point():
    found = review("go", "E5 G5 pass C5 E3 E7", "builtin:sims=16")
    assert [move.number for move in found.moves] == [1, 2, 3, 4, 5, 6]
    assert 3 in found.turning_points
    black = found.summaries[0]
    assert words.mistake(black, black.worst_moves[0]).startswith("Move 3, pass instead of")


@pytest.mark.parametrize(
    ("name", "text", "opening", "given"),
    [
        ("chess", "e4 e5 Qh5 Nc6 Qxf7+ Kxf7 d3", 5, 5),
        ("backgammon", "31: 6/5 6/3 42: 8/4 6/4", 3, 1),
    ],
)
def test_the_opening_of_a_match_is_nobodys_mistake(name, text, opening, given):
    chosen, found = (review(name, text, "builtin:depth=2", opening=n) for n in (0, opening))
    assert chosen.summaries[0].worst_moves[0].move.number == given
    assert [move.given for move in found.moves] == [m.number <= given for m in found.moves]
    assert all(m.forced and not m.loss and m.best == m.move for m in found.moves[:given])
    assert (found.turning_points, found.summaries[0].mistakes) == ((), 0)
    assert found.summaries[0].choices < chosen.summaries[0].choices


def test_every_great_loss_is_a_turning_point_and_lesser_ones_fill_up_to_three():
    def of(*losses):
        made = (ReviewedMove(n, "black", "a", "b", 1, x, None, None) for n, x in enumerate(losses))
        return turning_points([*made])

    assert of(0.3, 0.2, 0.4, 0.7, 0.5) == (2, 3, 4)
    assert of(0.6, 0.5, 0.9, 0.7, 2) == (0, 2, 3, 4)


@pytest.mark.parametrize(
    ("name", "text", "start", "expected"),
    [
        ("checkers", "11-15 23-19 8-11", None, ["1. 11-15", "1... 23-19", "2. 8-11"]),
        ("chess", "Kd7 Kd2", "4k3/8/8/8/8/8/P7/4K3 b - - 0 31", ["31... Kd7", "32. Kd2"]),
        ("othello", "f5 d6", None, ["move 1, f5", "move 2, d6"]),
        (
            "backgammon",
            "61: 13/7 8/7 21: 24/23 13/11 43: 6/2* 13/10 66: 21: 13/10",
            None,
            [
                "1. 61: 13/7 8/7",
                "1... 21: 24/23 13/11",
                "2. 43: 13/10 6/2*",
                "3. 21: 13/10",
            ],
        ),
    ],
)
def test_moves_are_named_as_the_games_players_name_them(name, text, start, expected):
    found = review(name, text, "builtin:sims=1" if name == "othello" else "builtin:depth=1", start)
    assert [words.named(move) for move in found.moves] == expected


@pytest.mark.parametrize(
    ("name", "board", "recorded", "ending", "expected"),
    [
        ("chess", None, 1, "resignation", "White won by resignation"),
        ("chess", None, -1, None, "Black won"),
        ("chess", None, 0, "time", "a draw"),
        ("chess", 0, -1, "time", "Black won on time (on the board: a draw)"),
        ("chess", None, None, None, "unfinished"),
        ("othello", None, -64, "time", "White won on time"),
        ("othello", 10, 10, None, "Black won by 10"),
        ("connect4", -3, -1, None, "Yellow won"),
        ("hex", None, None, "resignation", "ended by resignation"),
        ("go", None, -4, None, "White won by 3.5"),
        ("backgammon", 2, None, None, "White won 2 points"),
    ],
)
def test_a_result_is_told_as_its_players_would(name, board, recorded, ending, expected):
    found = Review(1, name, None, None, (), board, recorded, (), None, ending, komi=6.5)
    assert words.outcome(get_game(name), found) == expected
