"""Alpha-beta against the clock. Each search here ends at a depth, long before its time is up."""

import chess
import numpy as np
import pytest

import sparring
from sparring.errors import UsageError
from sparring.games import get_game
from sparring.play.analysis import SearchListener
from sparring.play.players.classic import AlphaBetaPlayer
from sparring.play.players.network import NetworkPlayer
from sparring.play.players.spec import open_player

CHESS = get_game("chess")
PLAYERS = ["builtin", "deep-blue"]


def chosen(spec, fen):
    state = sparring.load_game("chess").position(fen)
    return sparring.load_player(f"{spec},seconds=60", "chess").choose(state)


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("name", PLAYERS)
def test_it_gives_up_a_queen_for_a_smothered_mate(name, threads):
    fen = "r4r1k/pp4pp/7N/3Q4/8/8/5PPP/6K1 w - - 0 1"
    assert chosen(f"{name}:depth=10,threads={threads}", fen) == "Qg8+"


@pytest.mark.parametrize("name", PLAYERS)
def test_a_lost_side_takes_a_perpetual_check(name):
    player, told = open_player(f"{name}:depth=10,seconds=60", CHESS), []
    player.conditions.listener = SearchListener(lambda so_far: not told.append(so_far), None)
    state = CHESS.position("6k1/6p1/8/7Q/8/rr6/q7/7K w - - 0 1")
    action = player.choose(state, [()], 0)[0]
    assert (CHESS.turn_name(state, [action]), told[-1].variations[0].score) == ("Qe8+", 0)


@pytest.mark.parametrize("name", PLAYERS)
def test_it_mates_with_a_rook(name):
    state = sparring.load_game("chess").position("8/8/4k3/8/8/3K4/3R4/8 w - - 0 1")
    player = sparring.load_player(f"{name}:depth=12,seconds=60", "chess")
    while state.mover is not None:
        state = state.play(player.choose(state))
    assert chess.Board(state.notation).is_checkmate()


def test_it_counts_the_plies_to_a_mate_from_what_it_kept_of_the_last_move():
    player, told = open_player("deep-blue:depth=12,seconds=60", CHESS), []
    player.conditions.listener = SearchListener(lambda so_far: not told.append(so_far), None)
    state, left = CHESS.position("r4r1k/pp3Npp/8/3Q4/8/8/5PPP/6K1 b - - 0 1"), []
    state = CHESS.play(state, [CHESS.move_names(state)["h8g8"]])
    while not CHESS.over(state)[0]:
        state = CHESS.play(state, player.choose(state, [()], 0))
        left.append(told[-1].variations[0].plies_left)
    assert left == [5, 4, 3, 2, 1]


def test_threads_that_finish_first_do_not_cut_the_search_short():
    player, told = open_player("builtin:depth=6,threads=4", CHESS), []
    player.conditions.listener = SearchListener(lambda so_far: not told.append(so_far), None)
    state = CHESS.start(1)
    for _ in range(20):
        state = CHESS.play(state, player.choose(state, [()], 0))
        assert told[-1].depth == 6


def test_a_mate_that_the_rules_find_is_one_and_few_are_missed():
    states = CHESS.random_positions(6000, np.random.default_rng(0))
    rows, actions = CHESS.options(states)
    can_mate = np.zeros(len(states), bool)
    can_mate[rows[CHESS.margin(CHESS.play(states[rows], actions)) != 0]] = True
    found = CHESS.wins_by_force(states)
    assert not (found & ~can_mate).any()
    assert found.sum() > 0.8 * can_mate.sum() > 20


def test_deep_blue_beats_the_bot_that_counts_material_at_the_same_depth():
    result = sparring.match("deep-blue:depth=2", "alphabeta:depth=2", game="chess", games=40)
    assert result.score_low > 0.5


def test_deep_blue_is_for_chess_alone():
    with pytest.raises(UsageError, match="no deep-blue network ships for othello"):
        open_player("deep-blue", None)


@pytest.mark.parametrize(
    ("options", "kind"),
    [
        ("seconds=1", AlphaBetaPlayer),
        ("seconds=1,threads=2", AlphaBetaPlayer),
        ("seconds=1,search=tree", NetworkPlayer),
        ("sims=10", NetworkPlayer),
    ],
)
def test_the_options_choose_the_search(options, kind):
    assert isinstance(open_player(f"builtin:{options}", CHESS), kind)
