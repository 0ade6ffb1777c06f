"""Files as servers and people really write them, each read by its own rules."""

import codecs

import pytest
from hypothesis import given
from hypothesis import strategies as st

import sparring
from sparring.evaluator.openings import balanced_openings, read_openings
from sparring.games import get_game
from sparring.games.records import game_in, parse_records, read_records
from sparring.games.records.played import Heading, Played, write_record
from sparring.games.transcripts import follow
from sparring.replay.records import from_record
from support import DUELS

CHESS, GO = get_game("chess"), get_game("go")
HEAD = '[White "Ann"]\n[Black "Bo"]\n\n'
MATCH = " 3 point match\n\n Game 1\n Ann : 0{0:24}Bo : 0\n  1) 61: 13/7 8/7{0:16}".format("")


def read(name, text):
    """Each game's moves as they were played, or its problem."""
    game, found = get_game(name), []
    for record in parse_records(game, text):
        line = record.line(game)
        names = map(game.action_name, line.states[:, None], line.moves)
        found.append(record.problem or line.problem or " ".join(names))
    return found


def saved(tmp_path, name, content):
    (path := tmp_path / name).write_bytes(
        content if isinstance(content, bytes) else content.encode()
    )
    return path


@pytest.mark.parametrize(
    ("text", "games"),
    [
        (f"{HEAD}1. d4 d5 1-0{HEAD}1. c4 0-1\ufeff{HEAD}1. f4 *", ["d2d4 d7d5", "c2c4", "f2f4"]),
        ("1. d4 d5 1-0 1. c4 0-1 White lost on time", ["d2d4 d7d5", "c2c4"]),
        ('[White "Ann"]\n[Date "?"]\n[Date "2020"]\n[Black "Bo"]\n\n1. d4 *', ["d2d4"]),
        (f"{HEAD}{HEAD}1. d4 *", ["", "d2d4"]),
        ("1. e4 N * 1. d4 *\ne4 e5\n\nd4 d5", ["e2e4", "d2d4", "e2e4 e7e5", "d2d4 d7d5"]),
        ('4k3/8/8/8/8/8/8/R3K3 w Q - 0 2; c0 "x";\nO-O-O', ["e1c1"]),
        (f"Club games, 2026\n{HEAD}1. d4 *\nRound 2\n{HEAD}1. c4 *", ["d2d4", "c2c4"]),
        ("1 d4 d5 2 c4\n2 ... e6 3 Nc3", ["d2d4 d7d5 c2c4 e7e6 b1c3"]),
        ("1. d4 {a {b; c} d5 {\n1. e4 ( } 2. c4", ["d2d4 d7d5 c2c4"]),
        ('[CurrentPosition "8/8/8/8/8/8/8/K1k5 w - -"]\n1. d4', ["d2d4"]),
        ('[FEN "8/P7/8/8/8/8/8/K1k5 w - - 0 9"]\n9. a8(R) Kd2', ["a7a8r c1d2"]),
        (
            '1. d4 {open\n[Event "b"]\n1. c4 *',
            ["a comment opens with { and is never closed", "c2c4"],
        ),
        (
            '1. d4 (1. e4\n[Event "b"]\n1. c4 *',
            ["a variation opens with ( and is never closed", "c2c4"],
        ),
        ("1. d4 --\n2. c4", ["move 2, '--', is a null move, which the rules do not allow"]),
    ],
)
def test_pgn_is_read_by_its_tokens_and_not_by_its_lines(text, games):
    assert read("chess", text) == games


@pytest.mark.parametrize(
    ("said", "ending"),
    [
        ("Bo won by resignation", "resignation"),
        ("Resign won by checkmate", None),
        ("NeverResigns won by checkmate", None),
        ("Resign won on time", "time"),
        ("Normal", "resignation"),
    ],
)
def test_a_name_is_no_ending(said, ending):
    (record,) = parse_records(CHESS, f'[White "Resign"]\n[Termination "{said}"]\n1. d4 1-0')
    assert record.ending == ending


def test_a_game_goes_on_past_a_repetition_for_learning_too():
    (record,) = parse_records(CHESS, f"{'Nc3 Nc6 Nb1 Nb8 ' * 2} d4 d5 0-1")
    batch = from_record(CHESS, record)
    assert (len(batch.action), batch.result[0]) == (10, -1)


def test_moves_after_a_dead_position_are_left_out_and_those_after_a_stalemate_are_wrong():
    assert read("chess", "7k/8/8/8/8/8/q7/K6N w - -\n1. Kxa2 Kg8 2. Kb3") == ["a1a2"]
    assert "the game is over" in read("chess", "7k/8/8/8/8/8/8/K5Q1 w - -\n1. Qg6 Kg8")[0]


def test_later_moves_tell_which_way_a_capture_went():
    board = '[FEN "B:W6,7,14,15,32:B2"]\n1. 2x18 '
    by_left, by_right = (read("checkers", board + reply)[0] for reply in ("7-2", "6-2"))
    assert (by_left.split()[0], by_right.split()[0]) == ("2x9", "2x11")
    assert "is ambiguous; it could be" in read("checkers", board + "32-28")[0]


def test_the_variant_that_it_plays_is_no_variant():
    assert read("checkers", '[Variant "English"]\n1. 9-13 *') == ["9-13"]
    assert read("checkers", '[Variant "Russian"]\n1. 9-13 *') == [
        "cannot play the variant: Russian"
    ]


@pytest.mark.parametrize(
    ("label", "encoding", "name"),
    [
        ("Shift_JIS", "cp932", "能表"),
        ("gb2312", "gbk", "乗誡"),
        ("EUC-KR", "cp949", "이창"),
        ("BIG5", "big5", "許功"),
    ],
)
def test_an_sgf_is_decoded_by_the_encoding_that_it_names(tmp_path, label, encoding, name):
    text = f"(;GM[1]PB[{name}]CA[{label}]SZ[9];B[cc]C[{name}];W[gg];B[cg])"
    other = "(;CA[UTF-8]SZ[9]PB[Zoë];B[ee])".encode()
    files = [text.encode(encoding) + other, codecs.BOM_UTF8 + text.encode() + other]
    for content in [*files, (text + other.decode()).encode("utf-16")]:
        found = [
            (each.black, each.moves) for each in read_records(GO, saved(tmp_path, "a", content))
        ]
        assert found == [(name, ("C7", "G3", "C3")), ("Zoë", ("E5",))]


@pytest.mark.parametrize("label", ["UTF-16", "zlib", "nonsense"])
def test_an_encoding_that_an_sgf_cannot_be_in_is_ignored(tmp_path, label):
    (record,) = read_records(GO, saved(tmp_path, "a", f"(;CA[{label}]SZ[9]PB[Zoë];B[ee])"))
    assert (record.black, record.moves) == ("Zoë", ("E5",))


@pytest.mark.parametrize(
    "text",
    [
        "(;GaMe[1]SiZe[9];Black[cc];White[gg])",
        "(GM[1]SZ[9];B[cc];W[gg])",
        "From: Ann (club)\n(;SZ[9];B[cc];W[gg])",
    ],
)
def test_old_and_careless_sgf(text):
    assert read("go", text) == ["C7 G3"]


@pytest.mark.parametrize(
    ("written", "komi"),
    [
        ("50", 0.5),
        ("350", 7),
        ("375", 7.5),
        ("650", 6.5),
        ("700", 7),
        ("3.75", 7.5),
        ("65", 6.5),
        ("3.5", 3.5),
        ("50.0", 50),
        ("-2", -2),
    ],
)
def test_komi_is_in_points_however_a_server_counts_it(written, komi):
    (record,) = parse_records(GO, f"(;SZ[9]KM[{written}];B[cc])")
    assert GO.setup(record.line(GO).states[:1]).komi == komi


def test_one_bad_letter_does_not_undo_an_encoding(tmp_path):
    cut = "(CA[Shift_JIS]SZ[9]PB[\0 ];B[cc]C[能];W[gg])".encode("cp932").replace(b"\0", b"\x81")
    found = read_records(GO, saved(tmp_path, "a", cut + "(;GM[1]SZ[9]PB[Zoë];B[ee])".encode()))
    assert [(each.black[-1], each.moves) for each in found] == [
        ("\ufffd", ("C7", "G3")),
        ("ë", ("E5",)),
    ]


@pytest.mark.parametrize(
    ("broken", "why"),
    [("(;SZ[9];B[ee]C[Bo [5k]: :)];W[cc])", "outside"), ("(;SZ[9];B[ee]", "cut short")],
)
def test_a_broken_sgf_is_refused_and_spares_the_next(broken, why):
    first, second = read("go", f"{broken}\n(;SZ[9];B[cc])")
    assert why in first and second == "C7"


def test_what_an_sgf_says_of_its_game_may_stand_in_a_later_node():
    (record,) = parse_records(GO, "(;SZ[9];PB[Ann]RU[Chinese]HA[2]KM[0.5]RE[B+R]AB[cc][gg];W[ee])")
    assert (record.black, record.margin, GO.setup(record.start).komi) == ("Ann", 1, 0.5 + 2)


def test_only_a_games_first_moves_can_be_from_a_book():
    (record,) = parse_records(CHESS, "1. e4 {book} e5 2. Qh5 {book} Ke7 {book is Nc6}")
    assert record.opening == 1


def test_a_roll_may_have_a_dash_or_belong_to_the_position():
    start = "XGID=-b----E-C---eE---c-e----B-:0:0:1:61:0:0:0:0:10\n13/7 8/7"
    assert read("backgammon", MATCH.replace("61:", "6-1:")) == read("backgammon", MATCH)
    assert read("backgammon", MATCH) == ["61 " + read("backgammon", start)[0]]


def test_a_result_in_stones_is_doubled():
    assert next(parse_records(GO, "(;SZ[9]KM[350]RE[B+2.5];B[cc])")).margin == 5
    assert next(parse_records(GO, "(;SZ[9]KM[375]RE[W+3.25];B[cc])")).margin == -7


def test_a_handicap_needs_its_stones():
    assert "does not say where those stones stand" in read("go", "(;SZ[9]HA[2];W[ee];B[cc])")[0]
    assert read("go", "(;SZ[9]HA[2];B[cc];B[gg];W[ee])") == ["C7 pass G3 E5"]


def test_a_japanese_count_does_not_pay_for_the_last_stone():
    walls = "".join(f";B[e{row}];W[f{row}]" for row in "abcdefghi") + ";B[aa];W[];B[]"
    leads = {}
    for rules in ("Chinese", "Japanese"):
        (record,) = parse_records(GO, f"(;SZ[9]KM[6.5]RU[{rules}]{walls})")
        leads[rules] = GO.scorer.count(record.line(GO).states[-1:]).lead
    assert leads == {"Chinese": 45 - 36 - 6.5, "Japanese": 35 - 27 - 6.5}


def test_two_stones_may_be_sent_for_one_but_a_ko_is_not_retaken():
    sent = "(;SZ[9]AB[bi][ch][di]AW[ah][bh];B[ai];W[ci];B[bi])"
    assert read("go", sent) == ["A1 C1 B1"]
    record = next(parse_records(GO, sent))
    assert "B1, is illegal" in follow(GO, record.moves, record.start).problem
    assert "move 2, A1, is illegal" in read("go", "(;SZ[9]AB[ai][bh][ci]AW[ah];W[bi];B[ai])")[0]


def test_a_third_pass_leaves_a_game_finished():
    (record,) = parse_records(GO, "(;SZ[9];B[ee];W[];B[];W[])")
    line = record.line(GO)
    assert len(line.moves) == 3 and GO.over(line.states[-1:])[0]


def test_othello_starts_from_a_board_in_any_letters_or_from_sgfs_stones():
    board = "-" * 26 + "BBB-----WWW" + "-" * 27
    sgf = "(;GM[2]SZ[8]AB[c4][d4][e4]AW[c5][d5][e5];W[c3])"
    assert read("othello", f"{board} W c3") == read("othello", sgf) == ["c3"]


def test_backgammon_that_starts_elsewhere_is_not_judged_from_the_usual_start():
    assert "was set up" in read("backgammon", MATCH.replace("  1)", "; Set Pos=-a/0\n  1)"))[0]
    for text in (
        f'; [Variation "NackGammon"]\n{MATCH}',
        "(;GM[6]RU[Crawford:Nackgammon];W[31hefe])",
    ):
        assert "variant: nackgammon" in read("backgammon", text)[0].lower()


def test_a_resignation_in_a_match_file_is_no_move():
    text = f"{MATCH}Resigned Game\n      Wins 2 points\n"
    (record,) = parse_records(get_game("backgammon"), text)
    assert (record.moves, record.margin, record.ending) == (("61", "13/7 8/7"), 2, "resignation")


def test_an_xgid_is_seen_from_the_player_on_roll():
    game, board = get_game("backgammon"), "XGID=aB-C--------------------c-:0:0:{}:52:0:0:0:0:10"
    (lower, upper), _, dice = game.parts(game.position(board.format(1)))
    assert (lower[:4], upper[1], upper[25], dice) == ([10, 2, 0, 3], 3, 1, [5, 2])
    assert game.parts(game.position(board.format(-1)))[0] == [upper, lower]


@pytest.mark.parametrize(
    ("name", "text", "game"),
    [
        ("a.txt", MATCH, "backgammon"),
        ("a.pgn", f"{HEAD}1. c4 c5 1/2-1/2", "chess"),
        ("a.txt", "1 e4 e5 2 Nf3", "chess"),
        ("a.txt", "e4 e5", "chess"),
        ("a.txt", "1. c4 c5 1-0", "chess"),
        ("a.pgn", f"{HEAD}1. c4 c5 *", "chess"),
        ("a.pgn", '[FEN "8/8/8/3pP3/3Pp3/8/8/8 w - - 0 1"]\n1. f5 d6', None),
        ("a.pgn", f"{HEAD}Board b2\n1. c4 Nf6 2. Nc3", "chess"),
        ("a.txt", f"Round 1.2 of the A4 cup\n{HEAD}1. d4 Nf6", "chess"),
        ("a.txt", "1. 9-13 22-18", "checkers"),
        ("a.txt", "(;SiZe[9];Black[ee])", "go"),
        ("a.sgf", "(;GM[11]SZ[7];B[b2])", "hex"),
        ("a.pgn", '[Black "Ann"]\n[White "Bo"]\n1. c4 c5 34-30', None),
        ("a.txt", "c4 c5 a1", None),
        ("a.sgf", "(;SZ[8];B[f5])", None),
    ],
)
def test_a_file_shows_its_game_whatever_it_is_called(tmp_path, name, text, game):
    assert game_in(saved(tmp_path, name, text)) == game


@pytest.mark.parametrize("text", ["", HEAD, "Nothing here", f"{HEAD}{HEAD}"])
def test_a_file_with_no_move_is_an_error(tmp_path, text):
    with pytest.raises(sparring.UsageError, match="holds no games"):
        sparring.analyze(saved(tmp_path, "a.pgn", text))


@pytest.mark.parametrize("name", DUELS)
def test_a_saved_match_says_which_moves_its_players_were_given(tmp_path, name):
    game = get_game(name)
    path = tmp_path / f"games{game.format.suffix}"
    opening = balanced_openings(game)[0]
    book = saved(tmp_path, "book.txt", game.join(game.write(opening)))
    sparring.match("greedy", "random", game=name, games=2, openings=book, save=path)
    for record in read_records(game, path):
        assert record.line(game).moves[: record.opening] == opening
        assert {record.black, record.white} == {"greedy", "random"}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("chess", 'r3k3/8/8/8/8/8/4P3/4K2R b Kq - id "one";\n4k3/8/8/8/8/8/4P3/R3K3 w Q - 3 40\n'),
        ("chess", '[FEN "r3k3/8/8/8/8/8/4P3/4K2R b Kq - 0 9"]\n\n9... Kd7\n10. e4 *\n'),
        ("checkers", "W:W21,22,K9:B1,2,3"),
        ("go", "(;SZ[9]KM[0.5]AB[cc][gg];W[ee])"),
        ("othello", "-" * 26 + "XXX-----OOO" + "-" * 27 + " O"),
    ],
)
def test_a_match_starts_from_the_positions_of_its_book(tmp_path, name, text):
    game, book = get_game(name), saved(tmp_path, "book", text)
    path, starts = tmp_path / f"games{game.format.suffix}", [*parse_records(game, text)]
    sparring.match("greedy", "random", game=name, games=2 * len(starts), openings=book, save=path)
    played = [*read_records(game, path)]
    assert not any(each.problem or each.line(game).problem for each in played)
    given = {game.notation(each.line(game).states[[each.opening]]) for each in played}
    assert given == {game.notation(each.line(game).states[-1:]) for each in starts}


@pytest.mark.parametrize(
    ("name", "text", "lengths"),
    [
        ("othello", "1. f5 d6 2. c3\n1. f5 f6", [3, 2]),
        ("chess", "e4 e5\nNf3 Nf6\n", [2, 2]),
        ("chess", "1. e4 e5\n2. Nf3 Nc6\n\n1. d4", [4, 1]),
        ("chess", "rnbqkbnr/ppp1pppp/8/3p4/3P4/8/PPP1PPPP/RNBQKBNR w KQkq -\nNf3 Nf6", [2]),
        ("hex", "b2\nc3", [1, 1]),
    ],
)
def test_in_a_list_of_openings_each_line_is_one_if_it_can_be(tmp_path, name, text, lengths):
    found = read_openings(get_game(name), saved(tmp_path, "a", text))
    assert [len(each.moves) for each in found] == lengths


@given(st.sampled_from(DUELS), st.text(st.characters(categories=["L", "P", "S"]), min_size=2))
def test_no_name_changes_the_game_that_is_read_back(name, person):
    game = get_game(name)
    moves = balanced_openings(game)[0]
    text = write_record(game, Played(moves, 1, "resignation"), Heading((person, "Bo")))
    (record,) = parse_records(game, game.format.match_header + text)
    assert (record.line(game).moves, record.margin, record.ending) == (moves, 1, "resignation")
