"""Hold'em's local best response, and how exploitability is reported in a game with blinds."""

import numpy as np
import pytest

import sparring
from sparring.cli.exploitability import _describe
from sparring.cli.output import exploitable_by
from sparring.evaluator.exploitability.gauge import Gauge
from sparring.games import get_game
from sparring.games.holdem.limit import CALL, FOLD
from sparring.games.holdem.local import _Hands
from sparring.play.players.bots import RuleBot
from sparring.signals import Stopped

THREE = "holdem(players=3)"


def folder(game):
    return lambda states: np.eye(3, dtype="f")[np.where(game.legal(states)[:, FOLD], FOLD, CALL)]


def by_high_card(game):
    """A mixed strategy that gives its hand away, and is quick to ask."""

    def chances(states):
        places = 2 * game.mover(states)[:, None] + np.arange(2)
        top = np.take_along_axis(game.limit.cards(states), places, axis=1).max(axis=1) / 52
        weights = np.c_[1 - top, np.full(len(top), 0.2), top**8] * game.legal(states)
        return (weights / weights.sum(axis=1, keepdims=True)).astype("f")

    return chances


def error(values):
    return values.std() / np.sqrt(len(values))


@pytest.mark.parametrize(("name", "chips"), [("holdem", 7.5), (THREE, 10)])
def test_it_takes_the_blinds_from_a_player_that_always_folds(name, chips):
    game = get_game(name)
    gains = game.local_response(folder(game), 150, np.random.default_rng(0))
    assert abs(gains.mean() - chips) < 3 * error(gains) < 0.6


@pytest.mark.parametrize("name", ["holdem", THREE])
def test_its_score_is_the_chips_that_it_wins_with_less_noise(name):
    game = get_game(name)
    seats = np.arange(480) % game.players
    hands = _Hands(game, game.limit, by_high_card(game), seats, np.random.default_rng(0))
    scores, ends, own = hands.play(), hands._states, (np.arange(len(seats)), seats)
    chips = -game.limit.betting(ends).spent.astype(float)
    chips[game.over(ends)] = game.returns(ends[game.over(ends)])
    assert abs(scores.mean() - chips[own].mean()) < 3 * error(scores - chips[own])
    assert scores.mean() > 5 * error(scores)
    assert scores.std() < 0.7 * chips[own].std()


def test_it_does_the_same_whatever_cards_the_others_hold():
    game, rows, chosen = get_game(THREE), np.arange(40), []
    states = game.random_positions(len(rows), np.random.default_rng(0))
    for seed in range(2):
        rng = np.random.default_rng(0)
        hands = _Hands(game, game.limit, by_high_card(game), game.mover(states), rng)
        hands._states = np.concatenate([game.possible(each, 1, seed) for each in states[:, None]])
        chosen.append(hands._best(rows).tolist())
    assert chosen[0] == chosen[1] and len({*chosen[0]}) > 1


def test_the_command_gives_its_bound_in_mbb(capsys):
    found = sparring.exploitability("caller", game=THREE, minutes=0.005)
    assert (found.method, found.by, found.also) == ("lower bound", "local best response", None)
    assert found.mbb_per_game == pytest.approx(100 * found.exploitability)
    _describe("caller", found)
    text = capsys.readouterr().out
    assert f"is at least {found.written()} a game (95%: " in text
    assert f"a local best response's {found.samples} hands" in text


def test_beside_sampled_flops_it_is_a_second_result(capsys):
    game = get_game("flop-holdem")
    found = Gauge(game, 0.3).examine(RuleBot(game, folder(game)), np.random.default_rng(0))
    assert (found.method, found.by) == ("estimate", "sampled flops")
    assert (found.also.method, found.also.by) == ("lower bound", "local best response")
    assert found.also.mbb_per_game == pytest.approx(750, abs=400)
    _describe("it", found)
    text = capsys.readouterr().out
    assert "sampled flops" in text and "By a local best response in " in text


def test_a_checkpoints_figure_is_stored_and_shown_in_mbb():
    game = get_game("holdem")
    stored = Gauge(game, 0.1).measure(RuleBot(game, folder(game)), np.random.default_rng(0))
    assert stored.as_counted()[0] == pytest.approx(100 * stored.exploitability)
    assert exploitable_by(7.5, False, 750) == "at least 750.0 mbb"


def test_ctrl_c_keeps_the_hands_that_it_has_played():
    def interrupt(text):
        if "hands" in text:
            raise KeyboardInterrupt

    with pytest.raises(Stopped) as stop:
        sparring.exploitability("caller", game="holdem", on_progress=interrupt)
    assert stop.value.result.samples == 8 and stop.value.result.mbb_per_game is not None
