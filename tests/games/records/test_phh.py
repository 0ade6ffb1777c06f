"""Poker hand histories. pokerkit is the referee."""

import random
import tomllib

import numpy as np
import pokerkit
import pytest

import sparring
from sparring.errors import UsageError
from sparring.games import draw_seed, get_game
from sparring.games.records import game_in, parse_records, read_records
from sparring.games.transcripts import parse_moves, positions_along

HEADS_UP, THREE, FLOP = map(get_game, ("holdem", "holdem(players=3)", "flop-holdem"))
HAND = """# Tuesday's game
variant = "FT"
antes = [0, 0]
blinds_or_straddles = [0.05, 0.10]
small_bet = 0.10
big_bet = 0.20
starting_stacks = [4.50, inf]
players = ["007", "Zoë"]
actions = [
  "d dh p1 AsKs",  # mine
  "d dh p2 ????",
  "p2 cbr 0.20", "p1 cbr 0.30 # a three-bet", "p2 cc",
  "# the flop",
  "d db 2c7d9h", "p1 cc", "p2 cc",
  "d db Th", "p1 cbr 0.2", "p2 cc",
  "d db 3s", "p1 cc", "p2 cc",
  "p1 sm -", "p2 sm 9c9d",
]
"""


def read(text, game=HEADS_UP):
    return [*parse_records(game, text, allow_unknown=True)]


def random_hands(game, count):
    rng = np.random.default_rng(0)
    for _ in range(count):
        state, moves = game.start(1), []
        while not game.over(state)[0]:
            moves.append(int(game.random_moves(state, draw_seed(rng))[0]))
            state = game.play(state, moves[-1:])
        yield tuple(moves)


def returns(game, moves):
    return game.returns(positions_along(game, moves)[-1:])[0].tolist()


@pytest.mark.parametrize("game", [HEADS_UP, THREE])
def test_pokerkit_replays_our_hands_to_the_same_payoffs(game):
    odd_chip = parse_moves(THREE, "2c 3c 2d 3d 2h 3h call fold check As Ks Qs c c Js c c Ts c c")
    for number, moves in enumerate([*random_hands(game, 30), *[odd_chip] * (game is THREE)]):
        text = game.recorder.write(moves, "ABC"[: game.players], (None, 0, 1)[number % 3])
        *_, end = history = pokerkit.HandHistory.loads(text)
        assert not end.status
        assert end.payoffs == returns(game, moves) == [*read(text, game)[0].returns]
        assert end.stacks == history.finishing_stacks


@pytest.mark.parametrize("game", [HEADS_UP, THREE])
def test_pokerkits_hands_are_read_with_its_payoffs(game, tmp_path):
    random.seed(1)
    rules = pokerkit.FixedLimitTexasHoldem(tuple(pokerkit.Automation), True, 0, (2, 4), 4, 8)
    states = [rules(500, game.players) for _ in range(20)]
    for state in states:
        while state.status:
            if state.completion_betting_or_raising_count < 3 and random.random() < 0.4:
                state.complete_bet_or_raise_to()
            elif state.checking_or_calling_amount and random.random() < 0.15:
                state.fold()
            else:
                state.check_or_call()
    histories = [pokerkit.HandHistory.from_game_state(rules, each) for each in states]
    (file := tmp_path / "hands.txt").write_text(pokerkit.HandHistory.dumps_all(histories))
    assert game_in(file) == game.id
    for record, state in zip(read_records(game, file), states, strict=True):
        won = [each * 10 / 4 for each in state.payoffs]
        assert [*record.returns] == returns(game, record.line(game).checked().moves) == won


@pytest.mark.parametrize("game", [HEADS_UP, THREE, FLOP])
def test_a_match_saves_hands_that_read_back(game, tmp_path):
    sparring.match("random", "random", game=game.id, games=6, save=(file := tmp_path / "a.phhs"))
    records = [*read_records(game, file)]
    assert (game_in(file), [*tomllib.loads(file.read_text())]) == (game.id, [*"123456"])
    for record in records:
        assert [*record.returns] == returns(game, record.line(game).checked().moves)
    with pytest.raises(UsageError, match=r"name the file .*b\.phhs"):
        sparring.match("random", "random", game=game.id, games=6, save=tmp_path / "b.phh")


def test_a_seats_record_has_only_the_cards_that_it_saw():
    moves = parse_moves(THREE, "2c 3c 4d 5d 6h 7h call fold check As Ks Qs c c 9d c c 9h c c")
    before, after = (THREE.recorder.write(each, "ABC", 1) for each in (moves[:-1], moves))
    assert (read(before, THREE)[0].unknown, read(after, THREE)[0].unknown) == ((0, 2), (0,))
    assert ("6h" in before, "2c" in after, "6h7h" in after) == (False, False, True)
    assert "cards are unknown" in next(parse_records(THREE, after)).problem


def test_names_and_a_given_opening_read_back():
    names, moves = ('1e3 "x" \\ \x7f\n[2]', "Zoë 🂡"), parse_moves(HEADS_UP, "2c 3c 4d 5d r r f")
    [record] = read(HEADS_UP.recorder.write(moves, names, number=1, opening=5))
    assert (record.names(HEADS_UP), record.opening) == (names, 5)


@pytest.mark.parametrize(
    ("old", "new", "unknown", "won"),
    [
        ("", "", (), (-50, 50)),
        ("[0.05, 0.10]", "[0.1, 0.05]", (), (-50, 50)),
        ("p2 sm 9c9d", "p2 sm", (1,), (50, -50)),
        ("p2 sm 9c9d", "p2 sm 9c??", (1,), None),
        ('"p1 sm -", "p2 sm 9c9d"', '"p2 sm 4c5d", "p1 sm"', (), (-50, 50)),
    ],
)
def test_a_persons_hand_is_read_in_the_games_own_chips(old, new, unknown, won):
    [record] = read(HAND.replace(old, new))
    assert (record.unknown, record.returns) == (unknown, won)
    assert record.names(HEADS_UP) == ("007", "Zoë")
    assert " ".join(record.moves[4:]).startswith("raise raise call 2c 7d 9h check check Th bet")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"FT"', '"NT"', r"in hand \[b\], its variant is NT"),
        ("antes = [0, 0]", "antes = [0, 0.01]", "it has antes"),
        ("inf]", "1, 1, 1]", "it has 4 players"),
        ("inf]", "1, 1]", r"it is a game of holdem\(players=3\)"),
        ("4.50", "0.45", "'p1 cbr 0.2' leaves p1 all-in"),
        ("big_bet = 0.20", "big_bet = 0.30", "not in the proportions"),
        ("small_bet = 0.10", "small_bet = 'ten'", "small_bet must be in chips"),
        ('bet", "p2 cc"', 'bet", "p2 cbr 0.4", "p1 cbr 0.5"', "the rules allow 3 in this round"),
        ("p1 cbr 0.2", "p1 cbr 0.1", "the fixed limit makes it 0.2"),
        ("p2 cbr 0.20", "p1 cbr 0.20", "out of turn: p2 is to act"),
        ("p2 cbr 0.20", "p2 sd", "'p2 sd' is not an action"),
        ("2c7d9h", "2c7d", "a card is due"),
        ("9c9d", "9c9h", "deals 9h twice"),
        ("p1 sm -", "p1 sm AsQs", "more than two cards"),
        ("d db Th", "d db Tx", "in place of cards"),
        ('"FT"', "FT", r"not valid TOML.*line 22\b"),
    ],
)
def test_a_bad_hand_names_its_cause_and_loses_no_other(old, new, cause):
    first, bad, last = read(f"[a]\n{HAND}[b]\n{HAND.replace(old, new)}[c]\n{HAND}")
    assert first == last == read(HAND)[0]
    with pytest.raises(UsageError, match=cause):
        raise UsageError(bad.problem)


def test_files_that_were_joined_are_read_whole():
    assert read(f"[1]\n{HAND}" * 2) == read(HAND) * 2
