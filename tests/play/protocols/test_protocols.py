import io
import shlex
import subprocess

import pytest

import sparring
from sparring.games.transcripts import follow, parse_moves
from sparring.play.players.spec import open_player
from sparring.play.protocols import serve
from sparring.play.protocols.gtp_clock import GtpClock
from support import OTHELLO, SPARRING, random_game

WRITTEN, MARGIN = random_game(0, with_pass=True)
TURNS = [("bw"[i % 2], move) for i, move in enumerate(WRITTEN)]
PASS = WRITTEN.index("pass")
START = "8 " + "-" * 27 + "O*------*O" + "-" * 27 + " *"


def converse(*lines, player="builtin:sims=8", protocol=None):
    commands, replies = "\r\n".join(lines).encode("latin-1"), io.BytesIO()
    serve(open_player(player, None), "Sparring", protocol, io.BytesIO(commands), replies)
    return replies.getvalue().decode()


def gtp(*lines):
    *replies, rest = converse(*lines).split("\n\n")
    assert rest == ""
    return replies


def plays(turns):
    return [f"play {colour} {move}" for colour, move in turns]


def set_game(turns, board=START):
    moves = "".join(f"{colour.upper()}[{move[:2].upper()}]" for colour, move in turns)
    return f"set game (;GM[Othello]TY[8]BO[{board}]{moves};)"


@pytest.mark.parametrize("turns", [TURNS, [turn for turn in TURNS if turn[1] != "pass"]])
def test_gtp_follows_a_game_with_or_without_its_passes(turns):
    *played, score, black, white = gtp(*plays(turns), "final_score", "genmove b", "genmove w")
    assert set(played) == {"="}
    assert score == f"= {'B' if MARGIN > 0 else 'W'}+{abs(MARGIN)}"
    assert black == white == "= pass"


@pytest.mark.parametrize("game", ["hex", "connect4"])
def test_sparring_plays_a_whole_match_against_its_own_gtp(game):
    engine = f"gtp:{shlex.join(map(str, SPARRING))} engine builtin --game {game}"
    assert sparring.match(engine, "random", game=game, games=2).score == 1


def test_gtp_moves_for_either_side_when_one_must_pass():
    stuck, other = TURNS[PASS][0], TURNS[PASS + 1][0]
    replies = gtp(*plays(TURNS[:PASS]), f"genmove {stuck}", "undo", f"genmove {other}")[-3:]
    assert replies[:2] == ["= pass", "="]
    assert follow(OTHELLO, [*WRITTEN[:PASS], replies[2][2:]]).problem is None
    assert gtp(*plays(TURNS[:PASS]), f"play {stuck} {WRITTEN[PASS + 1]}")[-1] == "? illegal move"


@pytest.mark.parametrize(
    ("line", "why"),
    [
        ("fly", "unknown command"),
        ("7", "unknown command"),
        ("\xff\xfe\0", "unknown command"),
        ("play b", "syntax error"),
        ("play red f5", "syntax error"),
        ("play b z9", "syntax error"),
        ("play b a1", "illegal move"),
        ("play w f5", "illegal move"),
        ("play b pass", "illegal move"),
        ("genmove w", "other side's turn"),
        ("boardsize 19", "unacceptable size"),
        ("set_game Go", "unsupported game"),
        ("undo", "cannot undo"),
        ("final_score", "cannot score"),
        pytest.param("play " * 10**5, "too long", id="endless"),
    ],
)
def test_gtp_refuses_a_bad_command_and_is_none_the_worse(line, why):
    before, refusal, after = gtp("showboard", line, "showboard")
    assert refusal.startswith("?")
    assert why in refusal
    assert before == after


def test_gtp_echoes_ids_skips_comments_and_stops_at_quit():
    lines = ["1 protocol_version", "# hello", "", "2 PLAY Black F5 # yes", "3 oops", "quit", "name"]
    assert gtp(*lines) == ["=1 2", "=2", "?3 unknown command", "="]


def test_only_genmove_plays_the_move_and_undo_takes_it_back():
    start, suggested, same, moved, changed, _, undone = gtp(
        "showboard", "reg_genmove b", "showboard", "genmove b", "showboard", "undo", "showboard"
    )
    assert suggested == moved
    assert start == same == undone != changed


def test_nboard_passes_when_it_must_and_does_not_play_its_own_move():
    lines = [
        "nboard 2",
        "set depth 6",
        set_game(TURNS[:PASS]),
        "go",
        "move PA",
        "go",
        "go",
        "ping 3",
    ]
    name, passed, first, again, pong = converse(*lines).splitlines()
    assert (name, passed[:6], pong) == ("set myname Sparring", "=== PA", "pong 3")
    assert first[:6] == again[:6] != "=== PA"


def test_nboard_hints_are_best_first_and_exact_in_the_ending():
    early = converse("nboard 2", "move F5/1.0/0.1", "move d6", "hint 3").splitlines()[:-1]
    discs = [float(line.split()[2]) for line in early]
    assert (len(discs), discs) == (3, sorted(discs, reverse=True))
    late = converse("nboard 2", set_game(TURNS[:50]), "hint 1").split()
    margin = OTHELLO.solve(follow(OTHELLO, WRITTEN[:50]).states[-1:])[0, 1]
    assert (float(late[2]), late[4]) == (margin, "100%")
    assert converse("nboard 2", set_game(TURNS[:2]), "analyze").count("analysis") == 3


@pytest.mark.parametrize("line", ["set game junk", set_game([("b", "a1")])])
def test_nboard_makes_no_move_in_a_game_that_it_refused(line):
    replies = converse("nboard 2", line, "go", set_game([]), "go").splitlines()
    assert [reply.split()[0] for reply in replies] == ["status", "status", "==="]


@pytest.mark.parametrize("line", ["move A1", "move", "hint x", "dance"])
def test_nboard_reports_a_bad_line_and_keeps_its_game(line):
    replies = converse(set_game([], "8 O*" + "-" * 62 + " O"), line, "go", protocol="nboard")
    refusal, move = replies.splitlines()
    assert refusal.startswith("status error: ")
    assert move.startswith("=== C1")


@pytest.mark.parametrize("protocol", ["gtp", "nboard"])
def test_a_player_behind_the_command_plays_as_it_does_by_itself(protocol):
    command = shlex.join([*SPARRING, "engine", "builtin:sims=4", "--protocol", protocol])
    direct = sparring.match("builtin:sims=4", "veteran:sims=4", games=8)
    assert sparring.match(f"{protocol}:{command}:timeout=60", "veteran:sims=4", games=8) == direct


def test_gtp_rhino_agrees_with_a_whole_game_that_the_engine_plays(need):
    moves = [reply[2:] for reply in gtp(*["genmove b", "genmove w"] * 40, "final_score")]
    turns = [("bw"[i % 2], move) for i, move in enumerate(moves[:-1]) if move != "pass"]
    told = "\n".join([*plays(turns), "final_score", "quit", ""])
    heard = subprocess.run(
        [need("gtp-rhino"), "-b", "0"], input=told, text=True, capture_output=True
    )
    assert "?" not in heard.stdout
    assert f"= {moves[-1]}" in heard.stdout


def clocks_heard(*lines):
    heard, player = [], open_player("random", None)
    choose = player.choose
    player.choose = lambda *asked: heard.append(player.conditions.clock) or choose(*asked)
    serve(player, "Sparring", None, io.BytesIO("\n".join(lines).encode()), io.BytesIO())
    return [clock and (round(clock.left), clock.increment, clock.moves) for clock in heard]


@pytest.mark.parametrize(
    ("lines", "clocks"),
    [
        ([], [None, None]),
        (["time_settings 900 0 0"], [(900, 0, 0)] * 2),
        (["time_settings 900 0 0", "time_left b 70 0"], [(70, 0, 0), (900, 0, 0)]),
        (["time_settings 900 0 0", "time_left b 70 0", "clear_board"], [(900, 0, 0)] * 2),
        (["time_left white 50 5"], [None, (50, 0, 5)]),
        (["time_settings 0 60 10"], [(60, 0, 10)] * 2),
        (["time_settings 300 60 10"], [(306, 6, 0)] * 2),
        (["time_settings 900 0 0", "time_settings 0 1 0"], [None, None]),
        (["time_settings 900 0 0", "time_left b soon 0"], [(900, 0, 0)] * 2),
    ],
)
def test_gtp_hands_the_player_its_clock(lines, clocks):
    assert clocks_heard(*lines, "genmove b", "genmove w") == clocks


def test_gtp_keeps_the_time_itself_through_periods_of_overtime():
    clock, seen = GtpClock(10, 30, 2), []
    for seconds in (4, 8, 20, 5):
        clock = clock.after(seconds)
        seen.append((clock.left, clock.moves))
    assert seen == [(6, 0), (28, 1), (30, 2), (25, 1)]


def test_nboard_follows_the_clocks_in_the_game_and_the_times_of_the_moves():
    game = f"set game (;GM[Othello]TI[5:00/2/1:00]BO[{START}]B[F5//12];)"
    lines = "nboard 2", "go", game, "go", "move D6/0.5/100", "go", "move C3", "go"
    assert clocks_heard(*lines) == [None, (300, 2, 0), (290, 2, 0), (202, 2, 0)]


def test_nboard_hints_show_a_legal_line_that_is_longer_at_a_greater_depth():
    depths = []
    for depth in (1, 12):
        hint = converse("nboard 2", f"set depth {depth}", "hint 1", player="builtin").splitlines()[
            1
        ]
        _, line, _, _, shown = hint.split()
        assert len(parse_moves(OTHELLO, line)) == int(shown)
        depths.append(int(shown))
    assert depths[0] + 3 < depths[1]


@pytest.mark.parametrize("protocol", ["gtp", "nboard"])
def test_a_matchs_clock_reaches_an_outside_engine(protocol, tmp_path):
    command = shlex.join([*SPARRING, "engine", "random"])
    engine = shlex.join(["sh", "-c", f"tee {tmp_path}/heard | {command}"])
    result = sparring.match(f"{protocol}:{engine}:timeout=60", "random", games=2, clock="9000.5")
    assert result.efforts[0].moves > 20
    heard = (tmp_path / "heard").read_text()
    assert ("time_left white 9000 0" if protocol == "gtp" else "TI[150:00.5/0]") in heard
