import numpy as np
import pytest

import sparring
from sparring.errors import UsageError
from sparring.games import get_game
from sparring.games.states import State, native

GAME, START = sparring.load_game("backgammon"), "4HPwATDgc/ABMA"


def position(own, other):
    """Each side's points in its own numbers, with the rest of its checkers off."""
    layout = [np.bincount(each + [0] * (15 - len(each)), minlength=26) for each in (own, other)]
    rules = get_game("backgammon")
    return State(rules, rules.arranged([*np.concatenate(layout).tolist(), 0, 0, 0]), ())


@pytest.mark.parametrize("seed", range(8))
def test_legal_plays_and_ids_agree_with_gnubg(seed, referee):
    gnubg_nn = referee("gnubg_nn")
    rng, state = np.random.default_rng(seed), GAME.start()
    while state.mover is not None:
        board, roll = gnubg_nn.board_from_position_id(state.notation), rng.choice(state.moves())
        assert GAME.position(state.notation).notation == state.notation
        state = state.play(roll)
        theirs = [
            gnubg_nn.board_from_position_key(k) for k in gnubg_nn.moves(board, *map(int, roll))
        ]
        ours = [state.play(play).notation for play in state.moves() if play != "pass"]
        assert sorted(ours) == sorted(
            gnubg_nn.position_id([*map(list, each[::-1])]) for each in theirs
        )
        state = state.play(rng.choice(state.moves()))


def test_a_game_opens_with_no_double_and_later_rolls_have_their_true_chances():
    assert list(GAME.start().chances().values()) == pytest.approx([1 / 15] * 15)
    chances = GAME.position(START).chances()
    assert (len(chances), chances["31"], chances["66"]) == pytest.approx((21, 2 / 36, 1 / 36))


def test_both_dice_must_be_played_or_else_the_larger():
    closed = [12, 12]  # the mover's 13-point
    assert position([24, 1], closed).play("65").moves() == ["24/18"]
    assert position([24, 8], [*closed, 6, 6, 23, 23]).play("65").moves() == ["24/18 8/3"]


def test_the_last_checker_too_must_use_both_dice():
    assert position([6], [20, 1]).play("61").moves() == ["6/5*/off"]


def test_a_checker_on_the_bar_comes_in_first_or_the_turn_is_lost():
    assert position([25, 8], [6, 6, 5, 5]).play("65").moves() == ["pass"]
    plays = position([25, 8], [3, 4, 4]).play("43").moves()
    assert sorted(plays) == ["bar/22* 8/4", "bar/22*/18"]


@pytest.mark.parametrize(
    ("other", "points"), [([1] * 14, 1), ([1] * 15, 2), ([1] * 14 + [19], 3), ([1] * 14 + [25], 3)]
)
def test_gammons_and_backgammons_count(other, points):
    assert position([2], other).play("21").play("2/off").returns == points


@pytest.mark.parametrize(
    ("own", "other", "roll", "written", "printed"),
    [
        ([24, 13], [20], "62", "13-11, 24-18", "24/18 13/11"),
        ([25, 2], [3, 20], "33", "25/22 22/19 19/13", "bar/22*/13"),
        ([8, 8, 6, 6], [1], "33", "6/3 8/5 8/5 6/3", "8/5(2) 6/3(2)"),
        ([6, 2], [1], "62", "6/0 2/OFF", "6/off 2/off"),
        ([24, 1], [7], "65", "24/18/13", "24/18*/13"),
        ([24, 1], [7], "65", "24/13", "24/13"),
        ([24, 1], [7, 6, 6], "65", "24/13", "24/18*/13"),
        ([8, 8, 1], [20, 23, 23], "33", "8/5(2)*", "8/5*(2)"),
    ],
)
def test_plays_are_read_and_printed_as_people_write_them(own, other, roll, written, printed):
    state = position(own, other).play(roll)
    assert printed in state.moves()
    assert state.play(written).notation == state.play(printed).notation


@pytest.mark.parametrize("written", ["8/5* 6/5", "8/5 6/4", "5/8", "8/5(9)", "hello", "8/5 6/5 x"])
def test_a_play_that_cannot_be_made_is_refused(written):
    with pytest.raises(UsageError, match="is illegal; the moves there are 24/23 24/21, "):
        GAME.start().play("31").play(written)


def test_a_match_id_gives_the_dice_and_a_bad_id_is_refused():
    state = GAME.position(f"{START}:QYkqASAAIAAA")
    assert state.mover == 1
    assert "13/11 13/8" in state.moves()
    with pytest.raises(UsageError, match="more than 15"):
        GAME.position("/" * 14)


def test_a_match_reports_points_and_both_games_of_a_pair_get_the_same_dice():
    def first_play(state):
        rules, row = native(state)
        assert not rules.mid_turn(row)[0]
        return state.moves()[0]

    result = sparring.match(first_play, first_play, game="backgammon", games=8)
    assert result.points_low < result.points == 0 < result.points_high
    assert sparring.match("club", "random", game="backgammon", games=20).points_low > 1
    assert sparring.match("club", "random", games=2).points is None
