"""The rules and the exact analysis share no code, so each checks the other."""

import json
from collections import Counter

import numpy as np
import pytest
from typer.testing import CliRunner

import sparring
from sparring.cli import app
from sparring.config.loading import load_config, resolve
from sparring.games import CHANCE, draw_seed, get_game, is_decision
from sparring.games.blackjack.cards import SPLIT, STAND
from sparring.run.checkpoints import MODEL_FILE
from support import new_learner

ONE_DECK = "blackjack(decks=1,double_after_split=false)"
UNUSUAL = "blackjack(decks=1,hit_soft_17=true,double=9-11,split_hands=3,surrender=true,pays=6:5)"


def after(moves, parameters=""):
    """The deal is the player's card, the upcard, the player's second and the hole card."""
    return sparring.load_game(f"blackjack({parameters})").position(moves)


@pytest.mark.parametrize(
    ("moves", "parameters", "won"),
    [
        ("A 9 10 5", "", 1.5),
        ("A 9 10 5", "pays=6:5", 1.2),
        ("A 10 10 A", "", 0),
        ("5 A 6 10", "", -1),  # the dealer has peeked
        ("10 6 6 10 hit 10", "", -1),  # and does not draw against a bust hand
        ("10 6 6 10 hit 5 5", "", 0),  # 21 stands by itself
        ("10 6 8 A stand", "", 1),
        ("10 6 8 A stand 4", "hit_soft_17=true", -1),
        ("5 6 6 10 double 2 10", "", 2),
        ("10 10 6 9 surrender", "surrender=true", -0.5),
        ("A 6 A 10 split 10 A 4", "", 0),  # one card each, and 21 is no natural
        ("8 6 8 10 split 8 split 3 double 10 10 stand 5 hit 10 2", "", 1),
    ],
)
def test_a_round_ends_and_pays_by_the_rules(moves, parameters, won):
    assert after(moves, parameters).returns == won


@pytest.mark.parametrize(
    ("moves", "parameters", "more"),
    [
        ("8 6 8 10", "surrender=true", "double split surrender"),
        ("8 6 8 10", "split_hands=1", "double"),
        ("2 6 3 10 hit 4", "surrender=true", ""),
        ("8 6 8 10 split 3", "surrender=true", "double"),
        ("8 6 8 10 split 3", "double_after_split=false", ""),
        ("8 6 8 10 split 8 split 8", "", "double split"),
        ("8 6 8 10 split 8 split 8 split 8", "", "double"),
        ("5 6 4 10", "double=9-11", "double"),
        ("5 6 4 10", "double=10-11", ""),
        ("A 6 8 10", "double=9-11", ""),
    ],
)
def test_the_house_decides_what_is_allowed_besides_hitting_and_standing(moves, parameters, more):
    assert after(moves, parameters).moves() == ["stand", "hit", *more.split()]


def test_cards_are_dealt_from_what_is_left_in_the_shoe():
    chances = after("2 2 2 2 hit", "decks=1").chances()
    assert "2" not in chances
    assert (chances["A"], chances["10"]) == pytest.approx((4 / 48, 16 / 48))


def test_the_hole_card_shows_only_once_the_player_is_done():
    assert str(after("A 10 7 5").view(0)) == "Dealer: 10 ?\nYou: A 7 (soft 18)"
    assert str(after("A 10 7 5")) == "Dealer: 10 5 (15)\nYou: A 7 (soft 18)"
    assert str(after("A 10 7 5 stand 9").view(0)).startswith("Dealer: 10 5 9 (24, bust)")
    moves = ["split", "3", "double", "10", "2", "hit", "5"]
    for count in range(len(moves) + 1):
        one, other = (after(" ".join(["8 6 8", hole, *moves[:count]])).view(0) for hole in "A9")
        assert (str(one), one, one.moves()) == (str(other), other, other.moves())
    assert str(one) == "Dealer: 6 ?\nHand 1: 8 3 10 (21, doubled)\nHand 2: 8 2 5 (15)  <- to play"


def test_a_resampled_hole_card_is_any_unseen_card_that_makes_no_natural():
    game = get_game(ONE_DECK)
    state = game.start(1)
    for action in (4, 0, 4, 4):  # two fives against an ace and a five
        state = game.play(state, [action])
    holes = Counter(game.text(each).split()[2] for each in game.possible(state, 3300, 0)[:, None])
    expected = {"A": 300, "5": 200} | dict.fromkeys("2346789", 400)
    assert holes == pytest.approx(expected, rel=0.2)


def test_parameters_make_a_game_of_its_own():
    assert get_game("Blackjack(decks=6)") is get_game("blackjack")
    assert get_game("blackjack(pays=6:5, decks=2)").id == "blackjack(decks=2,pays=6:5)"
    assert get_game(UNUSUAL).id == UNUSUAL


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ("deck=1", "no parameter 'deck'; did you mean decks"),
        ("decks=0", "decks is 1, 2, 3, 4, 5, 6, 7 or 8, not '0'"),
        ("surrender", "surrender is true or false, not ''"),
        ("decks=1,decks=2", "given twice"),
    ],
)
def test_a_bad_parameter_is_named(parameters, message):
    with pytest.raises(sparring.UsageError, match=message):
        get_game(f"blackjack({parameters})")


@pytest.mark.parametrize(
    ("name", "percent", "within"),
    [
        ("blackjack", -0.40287, 1e-5),
        ("blackjack(hit_soft_17=true)", -0.61539, 1e-5),
        (ONE_DECK, 0.04125, 1e-3),
    ],
)
def test_best_play_is_worth_what_eric_farmers_analyser_says(name, percent, within):
    assert 100 * sparring.strategy(game=name).exact.value == pytest.approx(percent, abs=within)


def whimsical(game):
    """A mixed strategy that heeds every number in the observation, and likes to split."""
    weights = np.random.default_rng(0).normal(size=(game.cells, game.actions)) / 2

    def chances(states):
        odds = np.exp(game.observe(states).reshape(-1, game.cells) @ weights) * game.legal(states)
        odds[:, SPLIT] *= 8
        return odds / odds.sum(axis=1, keepdims=True)

    return chances


def simulated(game, chances, states):
    """The mean return, and four standard errors."""
    rng, won = np.random.default_rng(0), []
    while len(states):
        actions, deciding = game.random_moves(states, draw_seed(rng)), is_decision(game, states)
        shares = chances(states[deciding])
        actions[deciding] = (shares / rng.standard_exponential(shares.shape)).argmax(axis=1)
        over = game.over(states := game.play(states, actions))
        won += game.returns(states[over])[:, 0].tolist()
        states = states[~over]
    return np.mean(won), 4 * np.std(won) / np.sqrt(len(won))


def test_a_mixed_strategys_value_is_what_it_wins_in_real_rounds():
    game = get_game(UNUSUAL)
    mean, error = simulated(game, chances := whimsical(game), game.start(100_000))
    assert game.charter.chart(chances).value == pytest.approx(mean, abs=error)


def walked(game, chances, states):
    """The exact mean return from these equally likely states, by walking the real game's tree."""
    value, reach = 0, np.full(len(states), 1 / len(states))
    while len(states):
        rows, actions = game.options(states)
        rolls, shares = game.mover(states) == CHANCE, np.zeros(len(rows))
        shares[rolls[rows]] = game.chances(states)
        shares[~rolls[rows]] = chances(states[~rolls])[game.legal(states[~rolls])]
        kept = shares > 0
        states, reach = game.play(states[rows[kept]], actions[kept]), (reach[rows] * shares)[kept]
        _, firsts, kinds = np.unique(game.key(states), return_index=True, return_inverse=True)
        states, reach = states[firsts], np.bincount(kinds, reach)
        over = game.over(states)
        value += reach[over] @ game.returns(states[over])[:, 0]
        states, reach = states[~over], reach[~over]
    return value


def test_the_gain_from_splitting_again_at_random_is_what_a_walk_of_the_tree_gives():
    """Tens against a nine, which are split half of the time and otherwise stand."""
    game, (nine, ten) = get_game(UNUSUAL), (8, 9)
    deals = game.start(49)
    holes = np.repeat(range(10), [4] * 8 + [3, 14])
    for actions in ([ten] * 49, [nine] * 49, [ten] * 49, holes):
        deals = game.play(deals, actions)
    splitting = game.play(game.play(deals[:1], [SPLIT]), [ten])
    sights = game.observe(np.concatenate([deals[:1], splitting]))

    def strategy(share):
        def chances(states):
            is_it = (game.observe(states)[:, None] == sights).all(axis=(2, 3, 4)).any(axis=1)
            stand, split = np.eye(game.actions)[[STAND, SPLIT]]
            return stand + np.outer(share * is_it, split - stand)

        return chances

    dealt = 16 / 52 * 4 / 51 * 15 / 50
    gain = walked(game, strategy(0.5), deals) - walked(game, strategy(0), deals)
    exact = game.charter.exploitability(strategy(0)) - game.charter.exploitability(strategy(0.5))
    assert gain < -0.3
    assert exact / dealt == pytest.approx(gain, abs=1e-6)


def test_playing_as_the_dealer_does_loses_five_and_a_half_percent():
    assert sparring.strategy("dealer").played.value == pytest.approx(-0.056, abs=0.002)


def test_the_basic_bot_plays_the_exact_strategy_and_so_cannot_be_bettered():
    assert sparring.load_player("basic", "blackjack").choose(after("8 10 8 5")) == "split"
    found = sparring.exploitability("basic", game="blackjack")
    assert (found.exact, found.exploitability) == (True, pytest.approx(0, abs=1e-12))


def test_the_exact_table_is_the_one_that_players_know():
    table = sparring.strategy().exact.sections
    assert " ".join(table["hard"]["12"]) == "H H S S S H H H H H"
    assert " ".join(table["soft"]["18"]) == "S Ds Ds Ds Ds S S H H H"
    assert " ".join(table["pairs"]["9,9"]) == "P P P P P S P P S S"
    assert sparring.strategy(game=UNUSUAL).exact.sections["hard"]["16"][-2:] == ("R", "R")


def test_the_command_marks_where_a_model_differs_from_the_exact_table(tmp_path):
    learner = new_learner(resolve(load_config(overrides={"seed": 1}, game=ONE_DECK)))
    (path := tmp_path / "model.onnx").write_bytes(learner.checkpoint()[MODEL_FILE])
    found = json.loads(CliRunner().invoke(app, ["strategy", str(path), "--json"]).stdout)
    assert found["game"] == ONE_DECK
    assert found["gap"] == found["exact"]["value"] - found["played"]["value"] > 0.1
    text = CliRunner().invoke(app, ["strategy", str(path)]).stdout
    assert text.count("*") - 1 == len(found["differences"]) > 100
    assert f"{100 * found['gap']:.4f} percentage points" in text


@pytest.mark.parametrize(
    ("player", "game", "message"),
    [(None, "othello", "othello has no table"), ("ismcts", None, "does not say how likely")],
)
def test_the_command_refuses_what_it_cannot_chart(player, game, message):
    with pytest.raises(sparring.UsageError, match=message):
        sparring.strategy(player, game=game)
