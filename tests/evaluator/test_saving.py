import pytest
from sgfmill import sgf_grammar

import sparring
from sparring.games.records import read_records
from sparring.games.transcripts import follow
from support import GAMES, OTHELLO


@pytest.mark.parametrize("name", GAMES)
def test_saved_games_read_back_whole_with_the_matchs_result(tmp_path, name):
    game = GAMES[name]
    path = tmp_path / f"games{game.format.suffix}"
    result = sparring.match("club", "random", game=name, games=20, save=path, clock="600+1")
    records = [*read_records(game, path)]
    lines = [follow(game, record.moves, record.start) for record in records]
    assert [
        record.problem or line.problem for record, line in zip(records, lines, strict=True)
    ] == [None] * 20
    assert all(game.over(line.states[-1:])[0] for line in lines)
    margins = [int(game.margin(line.states[-1:])[0]) for line in lines]
    assert sum(margin * (-1) ** i > 0 for i, margin in enumerate(margins)) == result.wins
    if name != "connect4":  # whose names and results are comments
        assert [record.margin for record in records] == margins
        assert [record.black for record in records] == ["club", "random"] * 10


@pytest.mark.parametrize("name", ["othello", "hex", "connect4"])
def test_a_players_name_stays_text(tmp_path, name):
    def player(state):
        return state.moves()[0]

    player.__name__ = "é];)(;B[a1]\\\n44"
    path = tmp_path / "games"
    sparring.match(player, "random", game=name, games=2, save=path)
    reviews = sparring.analyze(path, player="builtin:sims=1", game=name)
    assert [(review.error, review.result is None) for review in reviews] == [(None, False)] * 2
    if name == "hex":
        assert len(sgf_grammar.parse_sgf_collection(path.read_bytes())) == 2


def test_the_games_that_ended_before_an_error_are_kept(tmp_path):
    moves = []

    def tiring(state):
        moves.append(state)
        return state.moves()[0] if len(moves) < 100 else "z9"

    with pytest.raises(sparring.UsageError, match="z9"):
        sparring.match(tiring, "random", clock="600", save=(path := tmp_path / "games.ggf"))
    assert len([*read_records(OTHELLO, path)]) >= 3


def test_it_never_writes_over_a_file(tmp_path):
    (path := tmp_path / "games.ggf").write_text("mine")
    with pytest.raises(sparring.UsageError, match="exists"):
        sparring.match("random", "greedy", save=path)
    assert path.read_text() == "mine"
