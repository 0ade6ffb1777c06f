import pytest

from sparring.games import get_game
from sparring.records import read_records


def games(tmp_path, text, game="connect4"):
    (path := tmp_path / "games.txt").write_text(text)
    return ["".join(record.moves) for record in read_records(get_game(game), path)]


@pytest.mark.parametrize(
    "text",
    [
        "4453\n4455",
        "4 4 5 3\n\n4,4,5,5 # even",
        "1. 4 4\n2. 5 3\n1. 4 4 2. 5 5",
        "1. 4\n2. 4\n3. 5\n4. 3\n\n1) 4 4\n2) 5 5",
        "1 4453\n2 4455",
        "[4, 4, 5, 3]\n(4 4 5 5)",
        "4453.\n4.4.5.5",
        "4453: red wins\n4 4 5 5 (1:0)",
        "Game 1 4 4 5 3\nAnn 4 4 5 5",
        "Game 123\n4453\nGame 112 4455",
        "4 4 5 3 Red wins in 7\n4455 1-0 // ok",
        "1. 4 4\n2. 5 3\n1-0\n1.4 4 2.5 5",
        "2. 4453\n3. 4455",
        "4453 2\n4455 -11",
        "4453 1-0\n4 4 5 5 1/2-1/2 # agreed",
        "Club night 2024\nGame 1\n4453\nGame 2: 4 4 5 5",
        '[Round "1"]\nAnn against Bo 4453\n4 4 5 5 Red wins',
    ],
)
def test_columns_read_the_same_however_they_are_laid_out(tmp_path, text):
    assert games(tmp_path, text) == ["4453", "4455"]


def test_a_slip_stays_among_the_moves_to_be_reported(tmp_path):
    assert games(tmp_path, "44x3\n4 8 5\nGame 44538\n4 4 ab 5 3") == [
        "44x3",
        "485",
        "44538",
        "44ab53",
    ]
    assert games(tmp_path, "h4 d4 e3", "hex") == ["h4d4e3"]
