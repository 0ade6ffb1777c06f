import struct

import pytest
from hypothesis import given
from hypothesis import strategies as st

from games.records.cases import (
    CASES,
    OTHER,
    PIECES,
    WRITTEN,
    as_ggf,
    as_pgn,
    as_quest,
    as_sgf,
    assert_read,
    read_games,
)
from sparring.errors import UsageError
from sparring.games.records import MAX_FILE_BYTES, parse_records, read_records
from sparring.games.transcripts import follow
from support import GAMES, OTHELLO, SHARED

MOVES = [move for move in WRITTEN if move != "pass"]


def read(tmp_path, content, name="games.txt"):
    path = tmp_path / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return list(read_records(OTHELLO, path))


def played(record):
    line = follow(OTHELLO, record.moves, record.start)
    assert (record.problem, line.problem) == (None, None)
    return [OTHELLO.action_names[action] for action in line.moves]


def as_wthor(*games, size=8):
    data = struct.pack("<4BIHH4B", 20, 1, 2, 3, len(games), 0, 2001, size, 0, 24, 0)
    for moves in games:
        codes = bytes(10 * int(rank) + "abcdefgh".index(file) + 1 for file, rank in moves)
        data += struct.pack("<HHHBB60s", 0, 1, 2, 34, 34, codes)
    return data


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        pytest.param(name, *case, id=f"{name}-{i}")
        for name in CASES
        for i, case in enumerate(CASES[name])
    ],
)
def test_games_read_the_same_however_they_are_written(name, text, expected):
    assert_read(read_games(GAMES[name], text), expected, text)


@pytest.mark.parametrize("write", [as_pgn, as_ggf, as_sgf])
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


@pytest.mark.parametrize(
    ("name", "text", "margin", "ending"),
    [
        ("othello", as_ggf(["c4"], result="-64.000:r"), -64, "resignation"),
        ("othello", as_ggf(["c4"], result="+12:t"), 12, "time"),
        ("othello", as_ggf(["c4"], result="-127.000"), None, None),
        ("othello", as_quest(["c4"], {"s": "LOSE:TIMEUP"}), None, "time"),
        ("hex", "(;SZ[7]RE[W+Resign];B[b2])", -1, "resignation"),
        ("hex", "hexworld.org/board/#7,b2:rw", 1, "resignation"),
    ],
)
def test_a_game_that_was_not_played_out_says_how_it_ended(name, text, margin, ending):
    (record,) = parse_records(GAMES[name], text)
    assert (record.margin, record.ending) == (margin, ending)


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


@given(st.sampled_from(sorted(GAMES)), st.lists(st.sampled_from(PIECES)))
def test_any_text_gives_records_that_can_be_followed(name, pieces):
    for record in parse_records(GAMES[name], "".join(pieces)):
        line = follow(GAMES[name], record.moves, record.start)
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
        if OTHELLO.over(line.states[-1:])[0]:
            assert OTHELLO.margin(line.states[-1:])[0] == record.margin
            finished += 1
    variants = [record.problem.rpartition(" ")[2] for record in records if record.problem]
    assert (len(paths), variants, len(records) - finished) == (6, ["4x4", "komi"], 2 + 3)
