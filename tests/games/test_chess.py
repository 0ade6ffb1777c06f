from collections import Counter

import numpy as np
import pytest
from rules import chess_game

import sparring
from sparring.errors import UsageError
from sparring.games import get_game

GAME = sparring.load_game("chess")
KIWIPETE = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1"


def after(fen, moves=""):
    state = GAME.position(fen)
    for move in moves.split():
        state = state.play(move)
    return state


@pytest.mark.parametrize(
    ("fen", "counts"),
    [
        (GAME.start().notation, (20, 400, 8902, 197281, 4865609)),
        (KIWIPETE, (48, 2039, 97862, 4085603)),
        ("8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1", (14, 191, 2812, 43238, 674624)),
        (
            "r3k2r/Pppp1ppp/1b3nbN/nP6/BBP1P3/q4N2/Pp1P2PP/R2Q1RK1 w kq - 0 1",
            (6, 264, 9467, 422333),
        ),
        ("rnbq1k1r/pp1Pbppp/2p5/8/2B5/8/PPP1NnPP/RNBQK2R w KQ - 1 8", (44, 1486, 62379, 2103487)),
        (
            "r4rk1/1pp1qppp/p1np1n2/2b1p1B1/2B1P1b1/P1NP1N2/1PP1QPPP/R4RK1 w - - 0 10",
            (46, 2079, 89890, 3894594),
        ),
    ],
)
def test_perft_is_exact_on_the_six_standard_positions(fen, counts):
    game = get_game("chess")
    state = game.position(fen)
    assert game.notation(state) == fen
    assert tuple(game.count_lines(state, 1 + i)[0] for i in range(len(counts))) == counts


def test_check_counts_from_a_fen():
    found = sparring.check("chess", perft=2, position=KIWIPETE)
    assert (found.ok, found.perft) == (True, (48, 2039))


def test_moves_san_and_results_agree_with_python_chess():
    rng = np.random.default_rng(0)
    found = sum((chess_game(rng) for _ in range(15)), Counter())
    assert found["differences"] == 0
    assert found["checkmate"] and found["insufficient_material"]


@pytest.mark.parametrize(
    ("fen", "moves", "returns"),
    [
        ("", "f3 e5 g4 Qh4", -1),
        ("", "Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1", None),
        ("", "Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1 Ng8", 0),
        # The first time, both could still castle.
        ("r3k3/8/8/8/8/8/8/R3K3 w Qq", "Rb1 Rb8 Ra1 Ra8 Rb1 Rb8 Ra1 Ra8", None),
        ("7k/8/6K1/8/8/8/8/R7 w - - 99 80", "Ra2", 0),
        ("7k/8/6K1/8/8/8/8/R7 w - - 99 80", "Ra8", 1),
        ("7k/8/6K1/8/8/8/8/5Q2 w", "Qf7", 0),
        ("7k/8/8/8/8/8/b7/KB6 w", "", 0),
        ("7k/8/8/8/8/b7/8/KB6 w", "", None),
        ("7k/8/8/8/8/8/8/KN6 w", "", 0),
        ("7k/8/8/8/8/8/8/KNN5 w", "", None),
    ],
)
def test_each_way_that_a_game_ends(fen, moves, returns):
    assert after(fen, moves).returns == returns


def test_en_passant_is_there_for_one_move_and_not_if_it_bares_the_king():
    assert "exd6" in after("", "e4 a6 e5 d5").moves()
    assert "exd6" not in after("", "e4 a6 e5 d5 a3 a5").moves()
    assert after("7k/2p5/8/KP5r/8/8/8/8 b", "c5").notation == "7k/8/8/KPp4r/8/8/8/8 w - - 0 2"


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        *((each, "O-O") for each in ("0-0", "o-o", "e1g1", "Kg1")),
        *((each, "Nxf7") for each in ("Nf7", "nxf7", "Ne5xf7", "Ne5-f7!?", "E5F7")),
        ("de6", "dxe6"),
        ("bxa6", "Bxa6"),
    ],
)
def test_a_move_is_read_however_people_write_it(written, meant):
    assert after(KIWIPETE, written) == after(KIWIPETE, meant)


def test_case_tells_a_bishop_from_a_pawn_and_an_unclear_move_is_refused():
    fen = "n3k3/1P6/8/8/8/2p5/1P1B4/R3K2R w - - 0 1"
    assert after(fen, "bxc3") != after(fen, "Bxc3")
    assert after(fen, "bxa8N") == after(fen, "b7a8n") != after(fen, "bxa8=Q+")
    with pytest.raises(UsageError, match="illegal"):
        after(fen, "b8")
    with pytest.raises(UsageError, match="ambiguous; it could be Rad1 or Rhd1"):
        after("4k3/8/8/8/8/8/4K3/R6R w", "Rd1")


@pytest.mark.parametrize(
    "text",
    [
        f'[FEN "{KIWIPETE}"]',
        f"  {KIWIPETE.replace(' ', '  ')}\r\n",
        KIWIPETE.removesuffix(" 0 1"),
        KIWIPETE.replace("0 1", 'bm Bxa6; id "two";'),
        KIWIPETE.replace(" - ", " e6 "),
    ],
)
def test_a_fen_is_read_however_it_is_written(text):
    assert GAME.position(text).notation == KIWIPETE


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("8/8/8/8/8/8/8/K7 w", "gives black 0 kings"),
        ("k7/8/8/8/8/8/K7 w", "7 ranks"),
        ("k8/8/8/8/8/8/8/K7 w", "rank 8"),
        ("kP6/8/8/8/8/8/8/K7 w", "a pawn on the first or the last rank"),
        ("k7/8/8/8/8/8/R7/K7 w", "white could take the king"),
        ("k7/8/8/8/8/8/8/K7 white", "after its pieces"),
        ("k7/8/8/8/8/1QQQQQQQ/1QQQ4/K7 b", "more pieces than"),
    ],
)
def test_a_bad_fen_is_refused_with_its_fault(text, message):
    with pytest.raises(UsageError, match=message):
        GAME.position(text)


def test_black_sees_the_board_as_white_does():
    white, black = after("", "e3 e5 e4"), after("", "e4 e5")
    assert (white.mover, black.mover) == (1, 0)
    assert np.array_equal(white.observation(), black.observation())


def test_the_search_sees_a_recapture_beyond_its_depth():
    state = GAME.position("4k3/8/4p3/3p4/8/8/8/3QK3 w")
    assert sparring.load_player("greedy", GAME).choose(state) == "Qxd5"
    assert sparring.load_player("alphabeta:depth=1", GAME).choose(state) != "Qxd5"


def test_a_bishop_on_the_second_rank_is_not_taken_for_the_square_b2():
    state = GAME.position("6k1/8/8/8/3B4/2n5/1P1B4/K7 w - - 0 1")
    assert len({state.play(move) for move in state.moves()}) == len(state.moves())
    with pytest.raises(UsageError, match="after its pieces"):
        GAME.position(f"{KIWIPETE} a3 a5")


def test_a_row_with_two_pieces_on_one_square_is_refused():
    game = get_game("chess")
    for word in (1, 3):  # the other side's pieces, and the knights
        row = game.stored(game.start(1))
        row[0, word] |= np.uint64(1)  # where a rook stands
        with pytest.raises(ValueError, match="no position of chess"):
            game.legal(row)
