import io
import shlex

import pytest

import sparring
from sparring.games import get_game
from sparring.play.players.spec import open_player
from sparring.play.protocols import serve
from support import GO_WITH_DEAD_STONES, SPARRING

GO = get_game("go")
STONES = [
    f"play {'bw'[stone < 0]} {GO.point_name(cell)}"
    for cell, stone in enumerate(GO.setup(GO.position(GO_WITH_DEAD_STONES)).stones)
    if stone
]


def gtp(*lines, player="builtin:sims=32"):
    replies = io.BytesIO()
    serve(
        open_player(player, GO), "Sparring", None, io.BytesIO("\r\n".join(lines).encode()), replies
    )
    return replies.getvalue().decode().split("\n\n")[:-1]


def test_it_keeps_to_the_rules_while_either_side_plays_at_any_time():
    ko = ["play b d5", "play B E4", "play black e6", "play w e5", "play w f4", "play w f6"]
    ko += ["play w g5", "play b f5"]
    assert gtp(*ko, "play w e5", "undo", "7 play b f5")[-3:] == ["? illegal move", "=", "=7"]
    assert gtp("play b k1", "play b i1", "play x a1", "boardsize 19", "boardsize 9", "komi x") == [
        "? illegal move",
        "? syntax error",
        "? syntax error",
        "? unacceptable size",
        "=",
        "? komi is in whole or half points, and no more than the board, not 'x'",
    ]


def test_it_scores_without_the_dead_stones_and_by_the_komi_that_it_was_given():
    *_, dead, first, _, second = gtp(
        *STONES, "final_status_list dead", "final_score", "komi 9.5", "final_score"
    )
    assert (sorted(dead[2:].split()), first, second) == (["B5", "H5"], "= B+1.5", "= W+0.5")


def test_it_passes_back_a_lost_game_and_claims_no_dead_stone():
    assert gtp(*STONES, "play b pass", "genmove w", "final_score")[-2:] == ["= pass", "= B+1.5"]


@pytest.mark.parametrize("player", ["builtin:sims=32", "rave:sims=200"])
def test_it_ends_a_won_game_against_someone_who_only_passes(player):
    turns = ["play w pass", "genmove b"] * 16
    replies = gtp(*STONES, *turns, "final_score", player=player)[len(STONES) + 1 :: 2]
    assert replies[0] != "= pass"  # counted as they stand, the stones would lose it the game
    assert "= pass" in replies


def test_it_does_not_pass_back_in_the_opening_and_plays_on_after_two_passes():
    assert gtp("play b e5", "play w c3", "play b pass", "genmove w")[-1] != "= pass"
    assert gtp("play b pass", "play w pass", "play b e5", "genmove w")[-1] not in ("= pass", "=")


def test_handicaps_and_a_loaded_game(tmp_path):
    placed, again, _, board = gtp("fixed_handicap 2", "fixed_handicap 2", "genmove w", "showboard")
    assert (placed, again, board.count("X"), board.count("O")) == (
        "= C3 G7",
        "? board not empty",
        2,
        1,
    )
    assert gtp("set_free_handicap a1 a1", "fixed_handicap 10") == [
        "? bad vertex list",
        "? invalid number of stones",
    ]
    (path := tmp_path / "Mine.SGF").write_text("(;GM[1]SZ[9]KM[0.5];B[ee];W[cc];B[gg])")
    _, board, missing = gtp(f"loadsgf {path} 3", "showboard", "loadsgf nothing")
    assert (board.count("X"), board.count("O"), missing[0]) == (1, 1, "?")


def test_it_plays_whole_games_as_an_outside_engine():
    engine = f"gtp:{shlex.join(map(str, SPARRING))} engine rave --game 'go(size=5,komi=0.5)'"
    assert sparring.match(engine, "random", game="go(size=5,komi=0.5)", games=4).wins == 4


@pytest.mark.slow
def test_gnu_go_plays_whole_games(need):
    rules = "--chinese-rules --positional-superko --capture-all-dead"
    engine = f"gtp:{need('gnugo')} --mode gtp --level 1 {rules}"
    assert sparring.match(engine, "greedy", game="go", games=2).wins == 2


def test_a_new_komi_keeps_the_ko_and_a_loaded_game_keeps_the_komi(tmp_path):
    ko = [
        f"play {each}"
        for each in ["b d5", "w e5", "b e6", "w f6", "b e4", "w f4", "b a1", "w g5", "b f5"]
    ]
    assert gtp(*ko, "komi 6.5", "play w e5")[-1] == "? illegal move"
    (path := tmp_path / "a.sgf").write_text("(;SZ[9];B[cc];B[gg];B[cg];B[ee];B[gc])")
    *_, board, score = gtp("komi 3", f"loadsgf {path} 5", "showboard", "final_score")
    assert (board.count("X"), score) == (4, "= B+78")
