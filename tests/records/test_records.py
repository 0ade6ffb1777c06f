import struct
import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sparring.errors import UsageError
from sparring.games import is_over
from sparring.records import MAX_FILE_BYTES, ggf, plain, read_records
from sparring.transcripts import follow
from support import OTHELLO, SHARED, random_game

WRITTEN, MARGIN = random_game(0, with_pass=True)
MOVES = [move for move in WRITTEN if move != "pass"]
OTHER = random_game(1)[0]
START = "8 " + "-" * 27 + "O*------*O" + "-" * 27 + " *"


def read(tmp_path, content, name="games.txt"):
    path = tmp_path / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return list(read_records(OTHELLO, path))


def played(record):
    line = follow(OTHELLO, record.moves, record.start)
    assert (record.problem, line.problem) == (None, None)
    return [OTHELLO.action_names[action] for action in line.moves]


def in_rows(moves, width, number=lambda i: ""):
    starts = enumerate(range(0, len(moves), width))
    return "\n".join(number(i) + " ".join(moves[at : at + width]) for i, at in starts)


def as_pgn(moves, number=lambda i: f"{i + 1}. "):
    tags = '[Event "Café 1977"]\n[Result "34-30"]\n[Black "Zoë"]\n[White "Al"]\n'
    return tags + in_rows([move.upper() for move in moves], 2, number) + "\n"


def as_ggf(moves, board=START, kind="8"):
    turns = "".join(f"{'BW'[i % 2]}[{move}/1.5/0.01]" for i, move in enumerate(moves))
    return f"1 (;GM[Othello]PB[Zoë]PW[Al]RB[1720]TY[{kind}]RE[+4.000]BO[{board}]{turns};)\n"


def as_wthor(*games, size=8):
    data = struct.pack("<4BIHH4B", 20, 1, 2, 3, len(games), 0, 2001, size, 0, 24, 0)
    for moves in games:
        codes = bytes(10 * int(rank) + "abcdefgh".index(file) + 1 for file, rank in moves)
        data += struct.pack("<HHHBB60s", 0, 1, 2, 34, 34, codes)
    return data


@pytest.mark.parametrize(
    "write",
    [
        "".join,
        lambda moves: " ".join(moves).upper(),
        lambda moves: ", ".join(moves) + ",",
        lambda moves: '"' + "-".join(moves).replace("pass", "PA") + '"',
        lambda moves: "\t".join(move for move in moves if move != "pass"),
        lambda moves: "Club night, table B2, 3rd round\n" + "".join(moves),
        lambda moves: "# a comment on f5 d6 c3 d3 c4\nZoë v Al: " + "".join(moves) + " 34-30",
        lambda moves: "1056798,-1," + "".join(moves),
        lambda moves: " ".join(f"{i}.{move}" for i, move in enumerate(moves, 1)),
        lambda moves: in_rows(moves, 1),
        lambda moves: in_rows(moves, 10),
        lambda moves: in_rows(moves, 2, lambda i: f"{i + 1}) "),
        lambda moves: in_rows(moves, 1).replace("\n", "\n\n"),
        lambda moves: in_rows(moves, 12).replace("\n", "\n\n"),
        lambda moves: "\n".join(textwrap.wrap("".join(moves).replace("pass", ""), 33)),
        lambda moves: "Game # 3: " + "".join(moves),
        lambda moves: "2. Table B2\nG1: " + "".join(moves),
        lambda moves: "R2 " + " ".join(moves),
        lambda moves: '[Event "Round # 3"] ' + "".join(moves),
        lambda moves: in_rows(moves, 2, lambda i: f"{i + 1}. ").replace("\n", " is best I say\n"),
        lambda moves: as_pgn(moves).replace("\n", " (1... f6 (1... f4) 2. e6) ; or a1\n"),
        lambda moves: in_rows(moves, 1, lambda i: f"{i // 2 + 1}{'...' if i % 2 else '.'} "),
        as_pgn,
        lambda moves: as_pgn(moves, lambda i: f"{2 * i + 1}. {{ a1 was no move }} ") + "34-30",
        as_ggf,
    ],
)
@pytest.mark.parametrize("between", ["\n", "\n\n\n"])
def test_games_read_the_same_however_they_are_written(tmp_path, write, between):
    records = read(tmp_path, between.join([write(WRITTEN), write(OTHER[:20]), write(OTHER)]))
    assert [played(record) for record in records] == [WRITTEN, OTHER[:20], OTHER]


@pytest.mark.parametrize("write", [as_pgn, as_ggf])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "latin-1"])
def test_names_and_results_survive_any_encoding(tmp_path, write, encoding):
    (record,) = read(tmp_path, write(WRITTEN).replace("\n", "\r\n").encode(encoding))
    assert (played(record), record.black, record.white, record.margin) == (WRITTEN, "Zoë", "Al", 4)


@pytest.mark.parametrize(
    ("text", "margin"),
    [("f5d6 40-24", 16), ("f5d6\n40-24", 16), ("f5d6\n2024-03-15", None), ("15:30 f5d6 1-0", None)],
)
def test_a_result_is_told_from_a_date_or_a_time(tmp_path, text, margin):
    assert [record.margin for record in read(tmp_path, text)] == [margin]


def test_ggf_among_transcripts_loses_neither_and_a_cut_game_is_named(tmp_path):
    first, second, third, cut = read(tmp_path, f"f5d6\n{as_ggf(OTHER)}f5f6\n{as_ggf(OTHER)[:-9]}")
    assert [played(each) for each in (first, second, third)] == [["f5", "d6"], OTHER, ["f5", "f6"]]
    assert "cut short" in cut.problem


def test_wthor_takes_names_from_beside_it_and_allows_unfinished_games(tmp_path):
    names = b"".join(name.ljust(20, b"\0") for name in (b"???", b"Zo\xeb", b"Al"))
    (tmp_path / "WTHOR.JOU").write_bytes(bytes(16) + names)
    whole, part = read(tmp_path, as_wthor(MOVES, OTHER[:9]), "GAMES.WTB")
    assert (played(whole), played(part)) == (WRITTEN, OTHER[:9])
    assert (whole.black, whole.white, whole.margin) == ("Zoë", "Al", 4)


def test_a_cut_wthor_file_gives_its_whole_games_and_says_so(tmp_path):
    whole, cut = read(tmp_path, as_wthor(MOVES, OTHER)[:-5])
    assert played(whole) == WRITTEN
    assert "cut short" in cut.problem


def test_ggf_starts_from_its_own_board(tmp_path):
    (record,) = read(tmp_path, as_ggf(["c1"], board="8 O*" + "-" * 62 + " O", kind="8r2"))
    assert played(record) == ["c1"]


@pytest.mark.parametrize(
    ("kind", "named"), [("10", "10x10"), ("s8a", "anti"), ("8kr20", "komi"), ("88", "octagonal")]
)
def test_a_variant_is_named_and_the_next_game_is_still_read(tmp_path, kind, named):
    variant, standard = read(tmp_path, as_ggf(WRITTEN, kind=kind) + as_ggf(WRITTEN, kind="s8r14"))
    assert named in variant.problem
    assert played(standard) == WRITTEN


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("f5d6c3d3a1f4", "move 5, a1, is illegal"),
        ("f5d6c3d3i9f4", "move 5, 'i9', is not a move"),
        ("f5d6c3d3cf4f6", "move 5, 'c', is not a move"),
        ("f5 d6 c3 oops d3 c4", "move 4, 'oops', is not a move"),
        ("f5 d6 c3 d3 c4 4f", "move 6, '4f', is not a move"),
        ("1. f5 d6\n2. c3 ff", "move 4, 'ff', is not a move"),
        ("The Tiger opening: f5d6c3x", "move 4, 'x', is not a move"),
        (in_rows([*OTHER[:20], "d4", *OTHER[21:]], 20), "move 21, d4, is illegal"),
        (in_rows([*OTHER[:18], "d4", *OTHER[19:]], 20), "move 19, d4, is illegal"),
        ("a1 d6 c3", "move 1, a1, is illegal"),
        ("f5 pass", "move 2, pass, is illegal"),
    ],
)
def test_a_slip_is_reported_where_it_is_and_spoils_no_other_game(tmp_path, text, problem):
    first, slipped, last = read(tmp_path, f"f5d6c3\n{text}\nf5f6e6")
    assert problem in follow(OTHELLO, slipped.moves).problem
    assert (played(first), played(last)) == (["f5", "d6", "c3"], ["f5", "f6", "e6"])


@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        (b"\x89PNG\r\n\x1a\n\0\0\0", "a.png", "neither text nor"),
        (b"f5d6", "a.wtb", "does not start as a WTHOR"),
        (as_wthor(MOVES, size=10), "a.wtb", "10x10"),
        (struct.pack("<4BIHH4B", 20, 1, 2, 3, 0, 5, 0, 0, 0, 0, 0), "a.jou", "names, not games"),
    ],
    ids=range(4),
)
def test_a_file_of_something_else_is_refused(tmp_path, content, name, message):
    with pytest.raises(UsageError, match=message):
        read(tmp_path, content, name)


def test_a_file_past_the_limit_is_refused(tmp_path):
    with pytest.raises(UsageError, match="limit of 32 MiB"):
        read(tmp_path, b"f5" * (MAX_FILE_BYTES // 2 + 1))


@given(st.lists(st.sampled_from([*'[]"(){};\n .-1', "f5", "d6", "(;B[", "BO[", "TY[", "pa", "²"])))
def test_any_text_gives_records_that_can_be_followed(pieces):
    for reader in (plain, ggf):
        for record in reader.read(OTHELLO, "".join(pieces)):
            line = follow(OTHELLO, record.moves, record.start)
            assert len(line.states) == len(line.moves) + 1


@pytest.mark.skipif(not SHARED.exists(), reason="the public games are not here")
def test_every_public_game_replays_to_its_recorded_result():
    paths = [
        path for files in ("wthor/*.wtb", "pgn/*.pgn", "ggf/*.ggf") for path in SHARED.glob(files)
    ]
    records = [record for path in paths for record in read_records(OTHELLO, path)]
    finished = 0
    for record in (record for record in records if not record.problem):
        line = follow(OTHELLO, record.moves, record.start)
        assert line.problem is None
        if is_over(OTHELLO, line.states[-1:])[0]:
            assert OTHELLO.margin(line.states[-1:])[0] == record.margin
            finished += 1
    variants = [record.problem.rpartition(" ")[2] for record in records if record.problem]
    assert (len(paths), variants, len(records) - finished) == (6, ["4x4", "komi"], 2 + 3)
