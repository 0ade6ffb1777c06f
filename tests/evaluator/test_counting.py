"""Go in matches and in records, where dead stones do not count."""

import shlex
import sys
from pathlib import Path

import numpy as np
import pytest

import sparring
from sparring.evaluator.arena import Arena, Seating
from sparring.games import get_game
from sparring.games.records import read_records
from sparring.games.records.played import Heading, Played, write_record
from sparring.games.transcripts import parse_moves, positions_after
from sparring.learner.distillation import self_played
from sparring.play.players.loaded import open_any
from sparring.replay.people_reader import PeopleReader
from sparring.replay.sources import StoredGames
from sparring.replay.window import whole_games

GO = get_game("go")
# Black's wall is on the E line and White's on the F line. White's B5 is dead, and spoils Black's
# side as the stones stand. Black leads by 45 - 36 - 7.5 without it.
BLACKS = "E1 E2 E3 E4 E5 E6 E7 E8 E9 D2 D4 D6 D8 C1 C3 C7 C9"
WHITES = "F1 F2 F3 F4 F5 F6 F7 F8 F9 G2 G4 G6 G8 H1 H5 H9 B5"
WALLS = parse_moves(GO, " ".join(map(" ".join, zip(BLACKS.split(), WHITES.split(), strict=True))))
PASSES = (GO.cells, GO.cells)


def passer(state):
    return "pass"


def engine(dead, *cleanup):
    script = Path(__file__).parent.parent / "play/players/passing_engine.py"
    return f"gtp:{shlex.join([sys.executable, '-S', str(script), dead, *cleanup])}"


def play(black, white, opening=WALLS):
    with open_any(black, GO) as first, open_any(white, GO) as second:
        arena = Arena([first, second], forgiving=True)
        ((_, played),) = arena.play([Seating((0, 1), opening)], np.random.default_rng(0))
    assert parse_moves(GO, " ".join(map(GO.point_name, played.moves))) == played.moves
    return played, " ".join(map(GO.point_name, played.moves[len(opening) :]))


@pytest.mark.parametrize(
    ("black", "white", "moves", "margin"),
    [
        (passer, passer, "pass pass", 2),
        (engine("B5"), "random", "pass pass", 2),
        (engine("unknown"), engine("b5"), "pass pass", 2),
        (
            engine("B5", "A5", "B4", "B6", "C5"),
            engine(""),
            "A5 pass B4 pass B6 pass C5 pass pass",
            2,
        ),
        (engine("B5 F1 F2"), engine("B5"), "pass pass", 2),
        (engine("B5"), engine(""), "pass pass", -24),
    ],
    ids=["scorer", "engine", "no claim", "captured", "false claim", "not captured"],
)
def test_a_match_takes_off_the_stones_that_both_call_dead(black, white, moves, margin):
    played, after = play(black, white)
    assert (after, played.margin) == (moves, margin)


def test_an_engine_that_fails_at_the_count_forfeits():
    played, _ = play(passer, engine("crash"))
    assert (played.ending, played.margin) == ("forfeit", 1)


def test_a_player_plays_on_rather_than_lose_by_a_doubtful_count():
    opening = parse_moves(GO, "E5 A1 pass")
    _, after = play(passer, "rave:sims=20", opening)
    assert len(after.split()) > 10


@pytest.mark.parametrize(
    ("result", "margin", "area"),
    [("", 2, 9), ("B+1.5", 2, 9), ("B+0.25", 1, 9), ("W+4.5", -5, 9), ("W+R", 0, 0)],
)
def test_a_records_own_result_stands_and_the_scorer_gives_any_other(tmp_path, result, margin, area):
    text = write_record(GO, Played(WALLS + PASSES, 2), Heading(("Ann", "Bo")))
    assert "RE[B+1.5]" in text
    (path := tmp_path / "game.sgf").write_text(text.replace("B+1.5", result))
    (stored,) = StoredGames(GO, [path], finished_only=False).read(print)
    (imitated,) = PeopleReader(GO, None, print).read([path]).choices(GO)
    for batch in (stored, imitated.batch):
        assert (batch.margin[0], batch.ownership.sum()) == (margin, area)
        assert np.sign(batch.result[0]) == np.sign(batch.value[0]) == (-1 if "W" in result else 1)


def test_a_record_may_go_on_after_two_passes(tmp_path):
    moves = " ".join(map(GO.point_name, WALLS + PASSES))
    (path := tmp_path / "game.txt").write_text(f"{moves} A5 pass pass")
    (stored,) = StoredGames(GO, [path], finished_only=False).read(print)
    assert (stored.margin[0], stored.length[0]) == (2, len(WALLS) + 5)


def test_a_record_of_endless_passes_is_refused(tmp_path):
    (path := tmp_path / "game.txt").write_text("pass " * 1000 + "E5")
    with pytest.raises(sparring.UsageError, match="the game is over"):
        StoredGames(GO, [path], finished_only=False)


def test_a_teacher_that_leaves_dead_stones_is_counted_without_them():
    with open_any(passer, GO) as teacher:
        games = self_played(teacher, np.random.default_rng(0), 8)
    lines = np.split(games.moves, np.cumsum(games.move_count)[:-1])
    ends = positions_after(GO, [line.tolist() for line in lines])
    assert games.margin.tolist() == [GO.scorer.count(end).margin for end in ends[:, None]]
    assert games.margin.tolist() != GO.margin(ends).tolist()


def test_a_linear_model_learns_from_a_last_position_without_its_dead_stones(tmp_path):
    (path := tmp_path / "game.sgf").write_text(
        write_record(GO, Played(WALLS + PASSES, 2), Heading("AB"))
    )
    (batch,) = StoredGames(GO, [path], finished_only=True).read(pytest.fail)
    assert GO.margin(whole_games(GO, batch)[0][-1:])[0] == 2
    assert GO.margin(positions_after(GO, [WALLS + PASSES]))[0] < 0


@pytest.mark.slow
def test_gnu_go_beats_random_with_the_dead_stones_left_on_the_board(tmp_path, need):
    gnu_go = (
        f"gtp:{need('gnugo')} --mode gtp --level 1 --seed 1 --chinese-rules --positional-superko"
    )
    path = tmp_path / "games.sgf"
    assert sparring.match(gnu_go, "random", game="go", games=4, save=path).wins == 4
    assert all((each.margin > 0) == (each.black == gnu_go) for each in read_records(GO, path))
