import json

import numpy as np
import pytest

import sparring
from sparring.games import get_game, is_decision, mover_sign, named_game
from sparring.games.leagues import league_file
from sparring.games.transcripts import parse_moves, positions_after, positions_along
from sparring.models.inference.model import Model
from sparring.play.book import VARIETY, Book
from sparring.play.players.spec import open_player, read_model
from support import GAMES, OTHELLO, ROOT, WITH_PLAYER, sparring_json

PLAYER = "builtin:sims=32"


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    path = tmp_path_factory.mktemp("book") / "book.json"
    assert sparring.book(PLAYER, path, positions=120).positions == 120
    return path


def negamax(book, state):
    """By the rules, with nothing folded. For the mover, and before a roll for player 1."""
    (key,), game = book.keys(state), book.game
    if key not in book.expanded:
        return book.values[key]
    after = positions_after(game, [actions for _, actions in game.written_turns(state)], state)
    signs = mover_sign(game, state) * mover_sign(game, after)
    values = signs * [negamax(book, each) for each in after[:, None]]
    return values.max() if is_decision(game, state)[0] else values @ game.chances(state)


@pytest.mark.parametrize("name", WITH_PLAYER)
def test_the_values_are_the_minimax_of_the_leaves_and_a_player_follows_them(name, tmp_path):
    game, out = get_game(name), tmp_path / "book"
    is_classic = Model(read_model("builtin", game)).linear
    sparring.book("builtin" if is_classic else "builtin:sims=2", out, positions=8, game=name)
    book, player = Book.read(game, out), open_player(f"random:book={out}", game)
    assert len(book.expanded) == 8
    assert book.keys(game.start(1))[0] in book.expanded
    for key in book.expanded:
        state = np.array([key], np.uint64)
        assert book.values[key] == pytest.approx(negamax(book, state), abs=2e-4)
        if is_decision(game, state)[0]:
            after = game.play(state, player.choose(state, [()], 0))
            while game.mid_turn(after)[0]:
                after = game.play(after, player.choose(after, [()], 0))
            worth = mover_sign(game, state) * mover_sign(game, after) * negamax(book, after)
            assert worth >= book.values[key] - VARIETY * (not game.has_chance) - 2e-4


def key_after(game, line):
    return Book(game).keys(positions_along(game, parse_moves(game, line))[-1:])[0]


@pytest.mark.parametrize(
    ("name", "one", "other"),
    [
        ("chess", "Nf3 d5 d4", "d4 d5 Nf3"),
        ("chess", "e3 e6 e4 e5", "e4 e5"),
        ("checkers", "11-15 23-19 9-13", "9-13 23-19 11-15"),
        ("go", "C3 E5 G6", "G6 E5 C3"),
        ("go", "C3 D5", "G7 E6"),
        ("backgammon", "31: 8/5 6/5 21: 13/10 42: 8/4 6/4", "42: 8/4 6/4 21: 13/10 31: 8/5 6/5"),
    ],
)
def test_transpositions_meet_in_games_that_count_their_moves(name, one, other):
    game = get_game(name)
    assert key_after(game, one) == key_after(game, other) != key_after(game, "")


def test_a_position_that_has_come_before_is_out_of_the_book():
    assert key_after(get_game("chess"), "Nf3 Nf6 Ng1 Ng8") != key_after(get_game("chess"), "")


def test_a_book_of_backgammon_knows_the_opening_rolls_and_then_replies(tmp_path):
    sparring.book("builtin", out := tmp_path / "book", positions=100, game="backgammon")
    book = Book.read(game := get_game("backgammon"), out)
    assert {move.child for move in book.moves(game.start(1))} <= book.expanded
    player = sparring.load_player(f"random:book={out}", "backgammon")
    assert player.choose(player.game.position("31:")) == "8/5 6/5"
    assert key_after(game, "31: 8/5 6/5") in book.expanded


def test_a_users_game_and_a_classic_players_time_are_refused(tmp_path):
    with pytest.raises(sparring.UsageError, match="a book stores positions"):
        open_player(f"random:book={tmp_path}", named_game(ROOT / "examples/ur.py"))
    with pytest.raises(sparring.UsageError, match="fixed depth"):
        sparring.book("builtin:seconds=1", tmp_path / "book", game="chess")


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
