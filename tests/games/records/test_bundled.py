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
    assert (record.black, record.white, record.margin) == ("Bo", "Ann Lee", -2)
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
