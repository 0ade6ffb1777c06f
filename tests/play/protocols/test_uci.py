import io
import shlex

import chess
import chess.engine
import pytest

import sparring
from sparring.config.loading import load_config, resolve
from sparring.errors import UsageError
from sparring.games import get_game
from sparring.games.transcripts import follow
from sparring.play.clocks import Clock
from sparring.play.players.spec import open_player
from sparring.play.protocols import serve
from sparring.play.protocols.uci_search import clock_of
from support import SPARRING, new_learner

ENGINE = [*map(str, SPARRING), "engine", "--protocol", "uci"]
MATE_IN_TWO = "kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1"
# The selective search misses these at a depth of six.
QUIET_MATES = [
    ("8/k2B2K1/8/1p6/8/5Q2/8/8 w - - 0 1", 3, "f3c6"),
    ("8/7r/8/2k5/2b5/1b6/1K6/8 b - - 0 1", 3, "c5b4"),
]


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
    played, moves = [], ["f2f3", "e7e5", "g1h3", "g8h6", "h3g1", "h6g8", "g2g4"]

    def counted(game, names, *given, **named):
        played.extend(names)
        return follow(game, names, *given, **named)

    for module in ("table", "uci"):
        monkeypatch.setattr(f"sparring.play.protocols.{module}.follow", counted)
    lines = [f"position startpos moves {' '.join(moves[:count])}" for count in range(8)]
    uci(*lines, player="random")
    assert played == moves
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


def reported(replies):
    """The words of each `info` line about a search."""
    return [each.split() for each in replies if each.startswith("info depth")]


@pytest.mark.parametrize("player", ["builtin", "builtin:search=tree", "builtin:vary=4", "greedy"])
def test_searchmoves_leaves_out_even_a_mate_and_is_then_forgotten(player):
    position = "position startpos moves f2f3 e7e5 g2g4"
    only = "go searchmoves a7a6 h7h6 movetime 20"
    replies = uci(position, only, only, "go movetime 20", player=player)
    moves = [each.split()[1] for each in replies if each.startswith("bestmove")]
    assert {*moves[:2]} <= {"a7a6", "h7h6"}
    assert moves[2] == "d8h4"


def test_searchmoves_with_an_illegal_move_is_refused():
    assert uci("go depth 2 searchmoves e2e4 e2e5") == [
        "info string error: searchmoves names 'e2e5', which is not a legal move",
        "bestmove 0000",
    ]


def test_one_searchmove_is_searched_to_the_depth_that_was_asked_for(client):
    blunder = chess.Move.from_uci("h5f7")
    board = chess.Board("r1bqkbnr/pppp1ppp/2n5/4p2Q/4P3/8/PPPP1PPP/RNB1KBNR w KQkq - 2 3")
    found = client.analyse(board, chess.engine.Limit(depth=7), root_moves=[blunder])
    assert (found["depth"], found["pv"][0]) == (7, blunder)
    assert found["score"].white().score() < -400


@pytest.mark.parametrize(
    ("fen", "moves", "key"),
    [(MATE_IN_TWO, 2, "a1a6"), *QUIET_MATES],
)
def test_go_mate_finds_a_mate_that_begins_with_a_quiet_move(client, fen, moves, key):
    found = client.analyse(chess.Board(fen), chess.engine.Limit(mate=moves))
    assert (found["score"].relative.mate(), found["pv"][0].uci()) == (moves, key)


def test_go_mate_ends_where_there_is_none(client):
    found = client.analyse(chess.Board(), chess.engine.Limit(mate=2))
    assert not found["score"].is_mate()


def test_multipv_gives_different_moves_in_order_and_each_with_its_own_score(client):
    board = chess.Board("6k1/5ppp/8/3q4/8/2N5/5PPP/4R1K1 w - - 0 1")
    lines = client.analyse(board, chess.engine.Limit(depth=6), multipv=3)
    mate, queen, other = (each["score"].white() for each in lines)
    assert [each["pv"][0].uci() for each in lines[:2]] == ["e1e8", "c3d5"]
    assert len({each["pv"][0] for each in lines}) == 3
    assert mate.mate() == 1 and queen.score() > 400 and queen > other
    cornered = chess.Board("k7/8/8/8/8/8/7P/1R5K b - - 0 1")
    assert len(client.analyse(cornered, chess.engine.Limit(depth=3), multipv=5)) == 1


def test_a_tree_search_has_multipv_too():
    replies = uci("setoption name MultiPV value 3", "go movetime 60", player="builtin:search=tree")
    last = reported(replies)[-3:]
    assert [words[words.index("multipv") + 1] for words in last] == ["1", "2", "3"]
    firsts = [words[words.index("pv") + 1] for words in last]
    assert len({*firsts}) == 3 and replies[-1].split()[1] == firsts[0]


@pytest.mark.parametrize("spec", ["builtin", "builtin:search=tree"])
def test_threads_and_hash_reach_the_search(spec):
    player, replies = open_player(spec, get_game("chess")), io.BytesIO()
    commands = b"go movetime 5\nsetoption name threads value 2\nsetoption name Hash value 8\ngo\n"
    serve(player, "Sparring", "uci", io.BytesIO(commands), replies)
    assert (player.threads, player.megabytes) == (2, 8)
    assert replies.getvalue().count(b"bestmove") == 2


def test_an_option_that_is_wrong_is_named_and_changes_nothing():
    wrong = ["name Threads value 0", "name Hash", "name Thread value 2", "Threads 2"]
    *errors, _, _, threads = uci(*(f"setoption {each}" for each in wrong), "uci")[:7]
    assert [each.removeprefix("info string error: ") for each in errors] == [
        "Threads must be a whole number from 1 to 64, not '0'",
        "Hash must be a whole number from 1 to 30000, not ''",
        "no option named 'Thread'; did you mean Threads?",
        "an option is set as in: setoption name Threads value 2",
    ]
    assert threads == "option name Threads type spin default 1 min 1 max 64"


def test_the_move_overhead_is_left_on_the_clock(monkeypatch):
    clocks, allot = [], Clock.allot
    monkeypatch.setattr(Clock, "allot", lambda self, n: clocks.append(self) or allot(self, n))
    uci("setoption name Move Overhead value 1000", "go wtime 1020 winc 2000")
    assert clocks[0].overhead == 1
    assert allot(clocks[0], 30)[1] <= 0.02


def test_after_ponderhit_it_searches_on_the_clock_that_go_gave(monkeypatch):
    clocks, allot = [], Clock.allot
    monkeypatch.setattr(Clock, "allot", lambda self, n: clocks.append(self) or allot(self, n))
    pondering = "position startpos moves e2e4 e7e5", "go ponder wtime 2000 btime 9000"
    missed = uci(*pondering, "isready", "stop")
    assert not clocks and "readyok" in missed and missed[-1].startswith("bestmove")
    hit = uci(*pondering, "ponderhit")
    assert clocks == [Clock(2)]
    depths = [int(words[2]) for words in reported(hit)]
    assert depths == sorted(depths)
    assert [each.split()[::2] for each in hit if "bestmove" in each] == [["bestmove", "ponder"]]


def test_python_chess_ponders_through_a_game(client):
    board, limit = chess.Board(), chess.engine.Limit(white_clock=0.5, black_clock=0.5)
    for _ in range(8):
        played = client.play(board, limit, ponder=True, game="pondering")
        board.push(played.move)
        expected = played.ponder and board.fullmove_number % 2
        board.push(played.ponder if expected else min(board.legal_moves, key=str))
    assert board.is_valid() and len(board.move_stack) == 16


def test_it_is_an_opponent_too():
    found = sparring.match(f"uci:{shlex.join(ENGINE)}:depth=3", "greedy", games=2)
    assert found.wins == 2


def test_an_outside_engine_is_told_the_position_that_a_game_began_from(tmp_path):
    (book := tmp_path / "mates.epd").write_text(MATE_IN_TWO)
    engine = f"uci:{shlex.join(ENGINE)}:depth=4"
    sparring.match(engine, "random", games=2, openings=book, save=tmp_path / "games.pgn")
    assert "1. Ra6" in (tmp_path / "games.pgn").read_text()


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
