import codecs

import numpy as np
import pytest

import sparring
from sparring.evaluator.arena import play_pairs
from sparring.evaluator.openings import (
    Opening,
    balanced_openings,
    canonical,
    draw,
    read_openings,
    short_openings,
)
from sparring.evaluator.scores import coin_flips, score_interval, summarise
from sparring.games.transcripts import format_moves, parse_moves, positions_after
from sparring.play.players.spec import open_player
from sparring.run.evaluations import Games
from support import OTHELLO, SHARED, make_run


def test_each_opening_is_played_out_from_both_sides():
    rng = np.random.default_rng(0)
    openings = draw(balanced_openings(OTHELLO), 20, rng)
    a, b = open_player("alphabeta:depth=3", OTHELLO), open_player("random", OTHELLO)
    games = play_pairs(a, b, openings, rng)
    for i, transcript in enumerate(games.transcripts):
        assert transcript.startswith(format_moves(OTHELLO, openings[i // 2]))
    ends = positions_after(OTHELLO, [parse_moves(OTHELLO, line) for line in games.transcripts])
    assert OTHELLO.over(ends).all()
    assert (OTHELLO.margin(ends) * np.tile([1, -1], 20)).tolist() == list(games.margins)
    assert min(np.mean(games.margins[::2]), np.mean(games.margins[1::2])) > 10


def test_a_new_games_openings_are_short_and_differ_even_under_symmetry():
    openings = short_openings(OTHELLO)
    assert {len(line) for line in openings} == {5}
    assert len(set(canonical(OTHELLO, positions_after(OTHELLO, openings)))) == len(openings) >= 200
    first_moves = positions_after(OTHELLO, [(19,), (26,), (37,), (44,)])
    assert len(set(canonical(OTHELLO, first_moves))) == 1


def test_forty_games_that_are_really_two_are_counted_as_two(tmp_path):
    run = make_run(tmp_path / "run").location
    (tmp_path / "one.txt").write_text("f5d6\n")

    def play(games):
        a, b = f"{run}:sims=2", f"{run}:sims=20"
        return sparring.match(a, b, games=games, openings=tmp_path / "one.txt")

    forty, two = play(40), play(2)
    assert (forty.games, forty.distinct_games) == (40, 2)
    assert (forty.score_low, forty.score_high) == pytest.approx((two.score_low, two.score_high))


def test_a_clean_sweep_has_a_finite_elo():
    result = sparring.match("alphabeta:depth=4", "random", games=10)
    assert (result.wins, result.score, result.score_high) == (10, 1, 1)
    assert 0 < result.low < result.elo <= result.high < 1000


@pytest.mark.parametrize("chance", [0.5, 0.8, 0.97])
@pytest.mark.parametrize("linked", [False, True])
def test_intervals_cover_the_truth_whether_or_not_a_pairs_games_go_together(chance, linked):
    wins = np.random.default_rng(0).random((1000, 50, 1 if linked else 2)) < chance
    low, high = np.transpose(
        [score_interval(p.mean(), coin_flips(p.mean(), p.var(), 50)) for p in wins.mean(axis=2)]
    )
    assert 0.93 <= ((low <= chance) & (chance <= high)).mean() < 0.995


def test_an_openings_file_reads_the_same_however_it_was_saved(tmp_path):
    path = tmp_path / "openings.txt"
    path.write_bytes(codecs.BOM_UTF8 + b"# mine\r\nF5 D6\r\n\r\n f5f6 % diagonal\r\n")
    assert read_openings(OTHELLO, path) == [Opening((37, 43)), Opening((37, 45))]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("f5d6\n\nf5a1", "line 3: move 2, a1, is illegal"),
        ("\n", "no openings"),
        ("f5\nd3c3b3d2e1d6d7e3f4", "line 2: the game is already over"),
    ],
)
def test_a_bad_openings_file_is_refused_with_its_line(tmp_path, text, message):
    (tmp_path / "openings.txt").write_text(text)
    with pytest.raises(sparring.UsageError, match=message):
        read_openings(OTHELLO, tmp_path / "openings.txt")


@pytest.mark.skipif(not SHARED.exists(), reason="the XOT list is not here")
def test_the_xot_list_reads_whole():
    assert len(set(read_openings(OTHELLO, SHARED / "xot/openingslarge.txt"))) == 10_784


def test_the_elo_interval_is_that_of_the_score_however_lopsided():
    result = summarise(Games(tuple(map(str, range(40))), (2,) * 39 + (-2,)))
    for elo, score in [(result.low, result.score_low), (result.high, result.score_high)]:
        assert 1 / (1 + 10 ** (-elo / 400)) == pytest.approx(score)


@pytest.mark.parametrize(
    "line",
    [
        "F5d6C3    No-Kung",
        "Parallel,f5d6c3",
        "f5 d6 c3\tTiger",
        "Tiger (2): f5d6c3",
        "f5d6c3 (Tiger's den)",
    ],
)
def test_an_opening_may_have_a_name(tmp_path, line):
    (path := tmp_path / "named.txt").write_text(f"{line}\nf5d6c3")
    named, bare = read_openings(OTHELLO, path)
    assert named == bare


@pytest.mark.parametrize("line", ["f5d6c3  oops d3c4", "f5 swap", "f5d6 cc"])
def test_a_name_never_hides_a_move(tmp_path, line):
    (path := tmp_path / "named.txt").write_text(line)
    with pytest.raises(sparring.UsageError, match="is not a move"):
        read_openings(OTHELLO, path)
