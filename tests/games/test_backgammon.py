import numpy as np
import onnxruntime
import pytest

import sparring
from sparring.errors import UsageError
from sparring.games import get_game
from sparring.games.encoding import Encoding
from sparring.games.states import State, native
from sparring.models.classic import Classic
from sparring.models.graph import Graph

GAME, START = sparring.load_game("backgammon"), "4HPwATDgc/ABMA"
SHOTS = 240  # the feature that counts the mover's, in eighteenths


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


@pytest.mark.parametrize(
    ("own", "other", "shots"),
    [
        ([24], [7], 17),  # the textbook's counts for a blot 6, 7, 12 and 24 pips away
        ([24], [8], 6),
        ([24], [13], 3),
        ([25], [24], 1),
        ([24], [7, 3, 3, 4, 4], 15),  # two points on the way stop 2-2 and 3-3
        ([25, 13], [18], 13),  # one die enters, so the hit takes a 6, or 2-2 or 3-3
        ([25, 25, 13], [18], 2),  # only 3-3 and 6-6
        ([6], [7], 0),
    ],
)
def test_a_classic_model_is_told_how_many_rolls_hit_a_blot(own, other, shots):
    rules, row = native(position(own, other))
    assert 18 * Classic(Encoding(rules, ()), 1).features(row)[0, SHOTS] == pytest.approx(shots)


def test_a_model_file_computes_each_feature_as_the_core_does_all_through_a_game():
    rules = get_game("backgammon")
    model, graph = Classic(Encoding(rules, ()), 1), Graph({})
    rows = model.native.self_play(8, 1, 0, rules.starts(), 0, 1)["state"]
    rows = np.concatenate([rows[~rules.mid_turn(rows)], native(position([6], [25]).play("21"))[1]])
    _, amounts, _ = rules.trace_features(graph, graph.input("board", rules.shape), 1)
    graph.output("amounts", amounts, rules.feature_count)
    boards = {"board": rules.observe(rows).reshape(-1, *rules.shape)}
    (found,) = onnxruntime.InferenceSession(graph.serialise({})).run(None, boards)
    np.testing.assert_allclose(found, model.features(rows), atol=1e-5)
    assert found.any(axis=0).mean() > 0.9
