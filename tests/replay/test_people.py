import numpy as np
import pytest

import sparring
from sparring.config.loading import for_game
from sparring.games import get_game
from sparring.games.records import read_records
from sparring.learner.bands import Bands
from sparring.learner.imitation import REUSE, Examples
from sparring.replay.batch import concatenate
from sparring.replay.people_reader import PeopleReader
from sparring.replay.records import from_record

FROM_ELSEWHERE = {
    "chess": '[FEN "4k3/8/8/8/8/8/4P3/4K3 b - - 0 1"]\n[Result "1-0"]\n\n1... Kd7 2. e4 1-0\n',
    "go": "(;GM[1]SZ[9]HA[2]RE[W+R]AB[cc][gg];W[ee];B[];W[];B[dd])\n",
}


def played(folder, name, count):
    game, file = get_game(name), folder / f"games{get_game(name).format.suffix}"
    sparring.match("random", "random", game=name, games=count, save=file)
    file.write_text(file.read_text() + FROM_ELSEWHERE.get(name, ""))
    return game, file, PeopleReader(game, None, lambda _: None).read([file])


@pytest.mark.parametrize("name", ["othello", "checkers", "backgammon", "chess", "go"])
def test_games_are_kept_as_moves_and_give_back_the_same_positions(tmp_path, monkeypatch, name):
    monkeypatch.setattr("sparring.replay.people.NUMBERS_AT_ONCE", 500_000)
    game, file, games = played(tmp_path, name, 4)
    whole = concatenate(
        [from_record(game, record, needs_result=False) for record in read_records(game, file)]
    )
    wanted = whole.only(whole.legal_count > 1).columns()
    found = concatenate([part.batch for part in games.choices(game)]).columns()
    assert len(games) == 4 + (name in FROM_ELSEWHERE)
    assert games.batch.nbytes < 4 * len(games.batch.moves) + 200 * len(games)
    for column in wanted.keys() - {"moves", "move_count"}:
        assert found[column].dtype == wanted[column].dtype
        assert np.array_equal(found[column], wanted[column]), column


def test_games_that_overflow_the_window_all_take_their_turn_in_it(tmp_path, monkeypatch):
    monkeypatch.setattr("sparring.replay.people.NUMBERS_AT_ONCE", 30_000)
    game, _, games = played(tmp_path, "othello", 20)
    config, rng = for_game({"seed": 1, "learner.device": "cpu"}, game.id), np.random.default_rng(0)

    def seen(most_bytes):
        examples, found = Examples(game, games, Bands.of(games, 9), config, most_bytes), set()
        for _ in range(20):
            found |= {each.tobytes() for each in examples.window.sample(2000, rng).planes.numpy()}
            examples.move_on(REUSE * 100)
        return examples, found

    (small, in_turn), (large, at_once) = seen(30_000), seen(10**9)
    assert 3 * len(small.window) < len(large.window) == large.window.added == large.count
    assert len(in_turn) > 0.9 * len(at_once) > 4 * len(small.window)
