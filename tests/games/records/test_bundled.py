import codecs

import pytest

import sparring
from sparring.games import get_game
from sparring.games.records import read_records
from sparring.games.transcripts import follow, format_moves

OPENING = "11-15 22-18 15x22 25x18"
ROLLED = "31: 8/5 6/5 62: 24/18 13/11 64: 13/9 13/7*"
MAT = """; [Event "A match"]
 3 point match

 Game 1
 Ann Lee : 0                     Bo : 0
  1)                             31: 8/5 6/5
  2) 62: 24/18 13/11              Doubles => 2
  3)  Takes                      64: 13/7* 13/9
  4)  Doubles => 4                Drops
      Wins 2 points
"""


def read(tmp_path, name, text):
    game = get_game(name)
    (tmp_path / "games").write_bytes(text if isinstance(text, bytes) else text.encode())
    records = list(read_records(game, tmp_path / "games"))
    lines = [follow(game, each.moves, each.start) for each in records]
    return records, [
        record.problem or line.problem or format_moves(game, line.moves)
        for record, line in zip(records, lines, strict=True)
    ]


@pytest.mark.parametrize(
    "text",
    [
        OPENING,
        "1. 11-15 22-18\n2. 15X22 25-18 *",
        "1.11-15! {Corner (old)} 22-18 (1... 23-19 (1... 24-20)) 2.15 x 22 25x18?! 1/2-1/2",
        codecs.BOM_UTF8
        + b'[event "A (b)"]\r\n[GameType "21"]\r\n\r\n1. 11-15 22-18 2.\r\n15x22 25x18\r\n',
        "# mine\n11-15, 22-18,\n15x22, 25x18\n\n",
    ],
)
def test_pdn_reads_the_same_however_it_was_written(tmp_path, text):
    assert read(tmp_path, "checkers", text)[1] == [OPENING]


def test_pdn_gives_names_and_results_and_says_why_a_game_cannot_be_played(tmp_path):
    text = f"""[Black "Ann"] [White "Bo"] [Result "0-1"] {OPENING} 0-1
    [GameType "20"] 1. 32-28 *
    [FEN "W:W33:B1"] *
    [Event "?"] 1. 11-15 11-16
    [Event "?"]
    1. 9-14 *
    {OPENING}
    {OPENING}"""
    records, found = read(tmp_path, "checkers", text)
    assert (records[0].black, records[0].white, records[0].margin) == ("Ann", "Bo", -1)
    for each, words in zip(found[1:4], ["GameType 20", "'33'", "move 2, 11-16"], strict=True):
        assert words in each
    assert found[4:] == ["9-14", OPENING, OPENING]


@pytest.mark.parametrize(
    "text",
    [
        ROLLED,
        "1. 3-1: 8/5, 6/5\n2. 26: 24/18 13/11\n3. 64 13/7* 13/9\n",
        MAT,
        MAT.replace("\n", "\r\n").upper().encode("utf-16"),
        "(;FF[4]GM[6]PW[Ann]PB[Bo];B[31qtst];W[62xrmk];B[double];W[take];B[64lrlp])",
    ],
)
def test_backgammon_reads_the_same_from_each_of_its_formats(tmp_path, text):
    assert read(tmp_path, "backgammon", text)[1] == [ROLLED]


def test_in_a_match_file_the_first_to_move_is_player_0(tmp_path):
    (record,), _ = read(tmp_path, "backgammon", MAT)
    assert (record.white, record.black, record.margin) == ("Bo", "Ann Lee", -2)
    assert record.ending == "resignation"


@pytest.mark.parametrize(("game", "suffix"), [("checkers", "pdn"), ("backgammon", "mat")])
def test_saved_games_are_read_back_and_reviewed_a_turn_at_a_time(tmp_path, game, suffix):
    path, page = tmp_path / f"games.{suffix}", tmp_path / "review.html"
    result = sparring.match("builtin:depth=2", "random", game=game, games=2, save=path)
    reviews = sparring.analyze(path, name="random", html=page)
    assert [each.error for each in reviews] == [None, None]
    assert [each.result for each in reviews] == [each.recorded_result for each in reviews]
    assert result.wins == 2
    names = [each.black for each in reviews]
    strong, weak = (sparring.player_summary(reviews, name) for name in sorted(names))
    assert strong.accuracy > weak.accuracy
    assert weak.worst_moves[0].move.move in page.read_text()


SPANISH = "e4 e5 Nf3 Nc6 Bb5 a6 Bxc6 dxc6 O-O"


@pytest.mark.parametrize(
    "text",
    [
        SPANISH,
        "e2e4 e7e5 g1f3 b8c6 f1b5 a7a6 b5c6 d7c6 e1g1",
        "1.e4 e5 2.♘f3 ♞c6 3.♗b5!? a6 4.♗xc6 dxc6 5.0-0 ± *",
        codecs.BOM_UTF8 + b'[Event "A (b); c"]\r\n[Variant "Standard"]\r\n\r\n'
        b"1. e4 { [%clk 0:03:00] } 1... e5 $1\r\n"
        b"2. Nf3 (2. f4 {the gambit; (risky)} exf4 (2... d5)) Nc6 ; a remark {\r\n"
        b"3. Bb5 a6 4. Bxc6 dxc6 5.\r\nO-O 1/2-1/2\r\n",
    ],
)
def test_pgn_reads_the_same_however_it_was_written(tmp_path, text):
    assert read(tmp_path, "chess", text)[1] == [SPANISH]


def test_a_review_of_pgn_knows_its_game_its_colours_and_an_unclaimed_draw(tmp_path):
    (path := tmp_path / "mine.pgn").write_text(
        '[White "Ann"]\n[Black "Bo"]\n[Result "1-0"]\n\n'
        "1. e4 e5 2. Qh5 Nc6 3. Bc4 Nf6 4. Qxf7# 1-0\n\n"
        '[Variant "Chess960"]\n\n1. e4 *\n\n'
        f'[Termination "Time forfeit"]\n\n{"Nf3 Nf6 Ng1 Ng8 " * 2} e4 0-1\n'
    )
    mate, variant, repeated = sparring.analyze(path, html=tmp_path / "page.html")
    assert (mate.white, mate.black, mate.result, mate.turning_points) == ("Ann", "Bo", 1, (6,))
    assert [each.name for each in mate.summaries] == ["Ann", "Bo"]
    assert mate.summaries[1].worst_moves[0].move.move == "Nf6"
    assert variant.error == "game 2: cannot play the variant: Chess960"
    assert (len(repeated.moves), repeated.error, repeated.recorded_ending) == (9, None, "time")
    page = (tmp_path / "page.html").read_text()
    assert page.count('class="piece white"') >= 16
    assert "The light area is White's" in page
    assert "orange marks the move played" in page


@pytest.mark.parametrize(
    "text",
    [
        "1. e5 2. c7 3. pass 4. j1",
        "E5C7, pass, J1",
        "(;GM[1]FF[4]SZ[9]KM[7.5];B[ee]C[a (good\\] one](;W[cc];B[];W[ii])(;W[gg]))",
        codecs.BOM_UTF8 + b"(;SZ[9:9]\r\nKM[3,75]\r\n;B[ee]\r\n;W[cc]\r\n;W[ii]\r\n)\r\n",
    ],
)
def test_go_reads_the_same_however_it_was_written(tmp_path, text):
    records, lines = read(tmp_path, "go", text)
    assert (lines, records[0].start) == (["E5 C7 pass J1"], None)


def test_sgf_gives_its_handicap_komi_and_result_or_its_fault(tmp_path):
    games = "(;SZ[9]KM[0.5]AB[cc][gg]PB[Zoë]RE[W+0.5];W[ee])(;GM[1];B[dd])(;SZ[9];B[zz])(;GM[11])"
    (tmp_path / "games").write_bytes(games.encode())
    first, *others = read_records(go := get_game("go"), tmp_path / "games")
    assert (first.black, first.margin, first.moves) == ("Zoë", -1, ("E5",))
    assert go.notation(first.start).endswith("/......X../........./......... W komi 0.5")
    assert [each.problem for each in others] == [
        "it is on a 19x19 board, and needs a model trained on that",
        "it is not valid SGF: a size, a point or a value cannot be read",
        "it is a game of hex, not of go",
    ]


def test_saved_games_of_go_read_back(tmp_path):
    found = sparring.match("chaser", "random", game="go", games=2, save=tmp_path / "a.sgf")
    records, lines = read(tmp_path, "go", (tmp_path / "a.sgf").read_text())
    assert all(line.endswith("pass pass") for line in lines)
    assert sum((each.margin > 0) == (each.black == "chaser") for each in records) == found.wins
