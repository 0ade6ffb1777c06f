import io
import shlex

import chess
import chess.engine
import pytest

import sparring
from sparring.config.loading import load_config, resolve
from sparring.errors import UsageError
from sparring.games import get_game
from sparring.play.clocks import Clock
from sparring.play.players.spec import open_player
from sparring.play.protocols import serve
from sparring.play.protocols.uci import clock_of
from support import SPARRING, new_learner

ENGINE = [*map(str, SPARRING), "engine", "--protocol", "uci"]
MATE_IN_TWO = "kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1"


def uci(*lines, player="builtin", model=None):
    commands, replies = io.BytesIO("\r\n".join(lines).encode()), io.BytesIO()
    serve(open_player(player, get_game("chess"), model), "Sparring", None, commands, replies)
    return replies.getvalue().decode().splitlines()


@pytest.fixture(scope="module")
def client():
    with chess.engine.SimpleEngine.popen_uci(ENGINE, timeout=120) as engine:
        yield engine


@pytest.mark.parametrize(
    "limit",
    [
        chess.engine.Limit(time=0.005),
        chess.engine.Limit(depth=2),
        chess.engine.Limit(white_clock=0.3, black_clock=0.3, white_inc=0, black_inc=0),
    ],
)
def test_python_chess_plays_a_whole_game_against_it(client, limit):
    board = chess.Board()
    while not board.is_game_over():
        own = min(board.legal_moves, key=str)
        board.push(client.play(board, limit).move if board.turn else own)
    assert board.result() == "1-0"


def test_go_gives_the_movers_own_clock():
    counts = {"wtime": 1, "winc": 1, "btime": 5000, "binc": 100, "movestogo": 25}
    assert clock_of("b", counts) == Clock(5, 0.1, 25)


def test_only_the_new_moves_of_a_position_are_replayed(monkeypatch):
    played, game = [], get_game("chess")
    moves, play = ["f2f3", "e7e5", "g1h3", "g8h6", "h3g1", "h6g8", "g2g4"], type(game).play
    monkeypatch.setattr(type(game), "play", lambda *given: played.append(1) or play(*given))
    lines = [f"position startpos moves {' '.join(moves[:count])}" for count in range(8)]
    uci(*lines, player="random")
    assert 0 < len(played) < 2 * len(moves)
    assert uci(*lines, "go depth 2")[-1] == "bestmove d8h4"
    assert "move 8, e2e5, is illegal" in uci(*lines, f"{lines[-1]} e2e5")[0]


def test_it_analyses_until_it_is_stopped(client):
    with client.analysis(chess.Board()) as analysis:
        deep = next(info for info in analysis if info["depth"] == 6)
        analysis.stop()
        assert analysis.wait().move in chess.Board().legal_moves
    assert deep["pv"] and abs(deep["score"].white().score()) < 200


def test_it_announces_a_mate(client):
    found = client.analyse(chess.Board(MATE_IN_TWO), chess.engine.Limit(depth=12))
    assert (found["score"].white().mate(), found["pv"][0].uci()) == (2, "a1a6")


def test_it_plays_on_after_a_draw_that_was_not_claimed_and_has_no_move_when_mated():
    shuffle = "g1f3 g8f6 f3g1 f6g8 "
    for moves in (shuffle * 2, shuffle * 3 + "e2e4"):
        assert uci(f"position startpos moves {moves}", "go nodes 300")[-1] != "bestmove 0000"
    assert uci("position startpos moves f2f3 e7e5 g2g4 d8h4", "go depth 1") == ["bestmove 0000"]


def test_it_gives_no_move_from_a_position_that_it_refused():
    replies = uci(
        "position startpos moves e2e5", "go depth 1", "position fen 8/8 w", "hello", "isready"
    )
    assert replies[0].startswith("info string error: move 1, e2e5, is illegal")
    assert (replies[2], replies[-1], len(replies)) == ("bestmove 0000", "readyok", 6)


def test_a_network_and_a_bot_answer_stop_too():
    config = resolve(load_config("chess", {"network.blocks": 1, "actors.int8": False}))
    model = new_learner(config).weights(0).float_model
    for replies in (
        uci("go infinite", "isready", "stop", player="own.onnx", model=model),
        uci("go infinite", "isready", "stop", player="greedy"),
    ):
        assert "readyok" in replies
        assert chess.Move.from_uci(replies[-1].split()[1]) in chess.Board().legal_moves


def test_it_is_an_opponent_too():
    found = sparring.match(f"uci:{shlex.join(ENGINE)}:depth=3", "greedy", games=2)
    assert found.wins == 2


@pytest.mark.slow
def test_stockfish_takes_its_options_and_a_clock(need):
    stockfish = f"uci:{need('stockfish')}"
    assert sparring.match(f"{stockfish}:nodes=2000,Skill_Level=20", "club", games=2).wins == 2
    assert sparring.match(f"{stockfish}:elo=2500", "random", games=2, clock="4+0.05").wins == 2
    for options, message in (
        ("elo=900", "UCI_Elo must be a whole number from"),
        ("hush=1", "hash"),
    ):
        with pytest.raises(UsageError, match=message):
            sparring.load_player(f"{stockfish}:{options}")


def test_with_no_time_left_it_still_looks_at_the_reply_and_a_deep_search_gives_way():
    queen_out = "position startpos moves e2e4 e7e5 d1h5 b8c6"
    assert uci(queen_out, "go wtime 0 btime 0")[-1].split()[1] not in ("h5e5", "h5f7", "h5h7")
    replies = uci("go depth 60", queen_out, "isready", "go", player="builtin:depth=60")
    assert sum(each.startswith("bestmove") for each in replies) == 2
