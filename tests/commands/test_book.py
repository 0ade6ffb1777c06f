import json

import numpy as np
import pytest

import sparring
from sparring.games.leagues import league_file
from sparring.games.transcripts import parse_moves, positions_along
from sparring.play.book import VARIETY, Book
from sparring.play.players.spec import open_player
from support import GAMES, OTHELLO, sparring_json

PLAYER = "builtin:sims=32"


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    path = tmp_path_factory.mktemp("book") / "book.json"
    assert sparring.book(PLAYER, path, positions=120).positions == 120
    return path


def negamax(book, state):
    """By the rules, with nothing folded."""
    (key,) = book.keys(state)
    if key not in book.expanded:
        return book.values[key]
    actions = book.game.options(state)[1]
    return max(-negamax(book, book.game.play(state, [action])) for action in actions)


@pytest.mark.parametrize("name", GAMES)
def test_the_values_are_the_minimax_of_the_leaves(name, tmp_path):
    sparring.book("builtin:sims=16", tmp_path / "book", positions=12, game=name)
    book = Book.read(game := GAMES[name], tmp_path / "book")
    assert len(book.expanded) == 12
    for key in book.expanded:
        assert book.values[key] == negamax(book, np.array([key], np.uint64))
    assert book.keys(game.start(1))[0] in book.expanded


def test_mirror_images_and_transpositions_are_one_position(path):
    book = Book.read(OTHELLO, path)
    assert len({move.child for move in book.moves(OTHELLO.start(1))}) == 1
    lines = ("f5d6c3d3c4", "f5d6c4d3c3", "d3c5f6f5e6")
    ends = [positions_along(OTHELLO, parse_moves(OTHELLO, line))[-1:] for line in lines]
    assert len(set(book.keys(np.concatenate(ends)))) == 1


def test_good_lines_go_deep_and_bad_ones_do_not(path):
    stones = [(key[0] | key[1]).bit_count() for key in Book.read(OTHELLO, path).expanded]
    assert max(stones) - 4 >= 8  # where all lines of five moves would not fit


def test_a_player_takes_the_books_best_moves_with_variety_and_then_its_own(path):
    book, player = Book.read(OTHELLO, path), open_player(f"random:book={path}", OTHELLO)
    starts = OTHELLO.start(40)
    assert len(set(player.choose(starts, [()] * 40, 0).tolist())) == 4
    for key in book.expanded:
        state = OTHELLO.transform(np.array([key], np.uint64), [5])
        worths = {move.action: book.worth(move) for move in book.moves(state)}
        assert worths[player.choose(state, [()], 0)[0]] >= book.values[key] - VARIETY
    assert sparring.match(f"builtin:sims=8,book={path}", "random", games=4).wins == 4


def test_the_shipped_book_is_whole_and_other_games_say_that_they_have_none():
    book = Book.read(OTHELLO, league_file("othello", "book.json"))
    for key in book.expanded:
        assert book.values[key] == max(map(book.worth, book.moves(np.array([key], np.uint64))))
    state = positions_along(OTHELLO, parse_moves(OTHELLO, "f5"))[-1:]
    replies = open_player("random:book=builtin", OTHELLO).choose(state.repeat(40, 0), [()] * 40, 0)
    assert "f4" not in {OTHELLO.action_names[each] for each in replies}  # the parallel opening
    with pytest.raises(sparring.UsageError, match="no opening book ships for hex"):
        open_player("builtin:book=builtin", GAMES["hex"])


def test_it_is_saved_when_it_is_stopped_and_goes_on_from_there(tmp_path):
    def stop(count):
        if count == 7:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        sparring.book(PLAYER, out := tmp_path / "new" / "book", on_progress=stop)
    before = Book.read(OTHELLO, out).expanded
    result = sparring_json("book", PLAYER, "--out", out, "--positions", 3)
    assert result == {"path": str(out), "positions": 10}
    assert before < Book.read(OTHELLO, out).expanded


def test_a_games_opening_comes_first_passes_included(tmp_path):
    (games := tmp_path / "games.txt").write_text(line := "d3c3b3b2f5a3a1c1e3")
    states = positions_along(OTHELLO, parse_moves(OTHELLO, line))[:-1]
    sparring.book(PLAYER, tmp_path / "book", games=[games], positions=len(states))
    book = Book.read(OTHELLO, tmp_path / "book")
    assert book.expanded == set(book.keys(states))
    assert all(
        book.values[k] == negamax(book, s[None])
        for k, s in zip(book.keys(states), states, strict=True)
    )


def test_a_book_that_an_editor_has_saved_reads_the_same(path, tmp_path):
    text = json.dumps(json.loads(path.read_text()), indent=1).replace("\n", "\r\n")
    (tmp_path / "book").write_bytes(text.encode("utf-8-sig"))
    assert Book.read(OTHELLO, tmp_path / "book") == Book.read(OTHELLO, path)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("my notes", "not a whole book"),
        ('{"format": 1, "game": "othello", "positions": [[1, 2, 0, 7, true]]}', "not a whole"),
        ('{"format": 1, "game": "hex", "positions": []}', "plays hex, not othello"),
        ('{"format": 2}', "upgrade"),
    ],
)
def test_another_file_is_refused_and_left_alone(tmp_path, text, message):
    (out := tmp_path / "book").write_text(text)
    with pytest.raises(sparring.UsageError, match=message):
        sparring.book(PLAYER, out)
    with pytest.raises(sparring.UsageError, match=message):
        open_player(f"greedy:book={out}", OTHELLO)
    assert out.read_text() == text


def test_a_bot_cannot_build_one(tmp_path):
    with pytest.raises(sparring.UsageError, match="cannot build a book"):
        sparring.book("greedy", tmp_path / "book")
