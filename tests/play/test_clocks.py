import time
from dataclasses import replace

import pytest
from hypothesis import given, seed
from hypothesis import strategies as st

import sparring
from sparring.games import get_game
from sparring.games.records import ggf, read_records
from sparring.games.records.played import Heading, Played, write_record
from sparring.play.clocks import Clock
from sparring.play.engine import moves_to_come
from support import OTHELLO


@pytest.mark.parametrize(
    ("text", "clock"), [("60", Clock(60)), ("1+0.01", Clock(1, 0.01)), (" .5 + 2 ", Clock(0.5, 2))]
)
def test_a_time_control_is_read(text, clock):
    assert Clock.parse(text) == clock


@pytest.mark.parametrize("text", ["", "0+1", "-1", "1+", "1:00", "nan", "1+2+3", "99999", "1,5"])
def test_a_bad_one_is_refused(text):
    with pytest.raises(sparring.UsageError, match="BASE"):
        Clock.parse(text)


@seed(0)
@given(st.floats(0.001, 1e4), st.floats(0, 100), st.integers(0, 50), st.floats(0, 200))
def test_no_move_is_allotted_the_whole_clock(left, increment, moves, to_come):
    usual, most = Clock(left, increment, moves).allot(to_come)
    assert 0 < usual <= most < left


@pytest.mark.parametrize(("name", "usual", "long"), [("chess", 40, 100), ("go", 30, 80)])
def test_most_of_a_clock_goes_on_a_usual_game_and_some_is_left_for_a_long_one(name, usual, long):
    game, clocks = get_game(name), [Clock(300)]
    for move in range(long):
        to_come = moves_to_come(game, game.start(1), 2 * move)
        clocks.append(clocks[-1].after(clocks[-1].allot(to_come)[0]))
    assert clocks[usual].left < 100
    assert clocks[long].left > 10


@pytest.mark.parametrize(
    ("name", "clock", "moves", "overhead"),
    [
        ("chess", Clock(5), 300, 0.003),
        ("chess", Clock(5), 130, 0.01),
        ("chess", Clock(60), 350, 0.01),
        ("chess", Clock(1, 0.01), 1000, 0.01),
        ("chess", Clock(1, moves=40), 40, 0.01),
        ("go", Clock(5), 120, 0.01),
        ("othello", Clock(0.5), 30, 0.01),
    ],
)
def test_a_long_game_is_not_lost_to_the_overhead_of_its_moves(name, clock, moves, overhead):
    game = get_game(name)
    state = game.start(1)
    for move in range(moves):
        seconds = clock.allot(moves_to_come(game, state, 2 * move))[0] + overhead
        assert seconds < clock.left, move
        clock = replace(clock.after(seconds), moves=max(0, clock.moves - 1))
        for _ in range(2 * bool(game.solver)):
            state = game.play(state, game.random_moves(state, 0))


def test_a_player_that_oversteps_loses_on_time(tmp_path):
    def slow(state):
        time.sleep(0.3)
        return state.moves()[0]

    result = sparring.match(slow, "random", games=2, clock="0.5", save=tmp_path / "games.ggf")
    assert (result.losses, result.time_losses) == (2, 2)
    assert [each.time_losses for each in result.efforts] == [2, 0]
    records = read_records(OTHELLO, tmp_path / "games.ggf")
    assert [(each.margin, each.ending) for each in records] == [(-64, "time"), (64, "time")]


def test_the_increment_is_added_after_each_move():
    assert Clock(1, 0.25).after(0.5) == Clock(0.75, 0.25)


@pytest.mark.parametrize(
    ("tags", "clocks"),
    [
        ("TI[05:00//02:00]B[f5//1.5]W[d6/2.0/0:10]B[c3]", [(298.5, 0), (290, 0)]),
        ("TB[1:00:00/2]TW[30,20/0.5]B[f5//1]", [(3601, 2), (30, 0.5)]),
        (
            write_record(OTHELLO, Played((), 0), Heading("ab", (70.25, 0.01)))[2:-3],
            [(70.25, 0.01)] * 2,
        ),
        ("TI[0]B[f5//1]", [None, None]),
        ("TI[soon]", [None, None]),
        ("", [None, None]),
    ],
)
def test_the_clocks_in_a_ggf_game_are_read(tags, clocks):
    assert ggf.read_clocks(f"(;GM[Othello]{tags};)") == clocks
