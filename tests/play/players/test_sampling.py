from collections import Counter

import numpy as np
import pytest

import sparring
from sparring.errors import UsageError
from sparring.games.leagues import human_level, league_file, league_ratings
from sparring.models.inference.model import Model
from sparring.play.players.spec import open_player, read_model
from support import OTHELLO, endgames

HUMAN = Model(read_model("human", OTHELLO))


@pytest.mark.parametrize("spec", ["human", "human:level=1"])
def test_moves_are_drawn_with_the_chances_that_it_states(spec):
    player, state = open_player(spec, OTHELLO), endgames(1, 40, 0)
    chances = player.chances(state)[0]
    drawn = Counter(player.choose(state.repeat(2000, axis=0), [()] * 2000, 0).tolist())
    assert len(drawn) > 1
    assert [drawn[action] / 2000 for action in range(65)] == pytest.approx(chances, abs=0.04)


def test_a_level_folded_into_the_weights_gives_what_the_skill_input_does():
    states = endgames(20, 30, 0)
    folded = [HUMAN.at_level(number).evaluate(states)[0] for number in (1, 7)]
    for number, logits in zip((1, 7), folded, strict=True):
        given = HUMAN.evaluate(states, HUMAN.levels[number].skill)[0]
        assert logits == pytest.approx(given, abs=1e-3)
    assert np.abs(folded[0] - folded[1]).mean() > 0.1


def test_every_level_is_in_the_league_in_order_and_the_model_is_small():
    rated = [level for level in map(human_level, league_ratings("othello")) if level]
    assert rated == list(HUMAN.levels.numbers)
    assert sparring.match("human:level=4", "human:level=2", games=100).low > 0
    assert league_file("othello", "human.onnx").stat().st_size < 5e6


def test_the_top_level_is_seldom_wiped_out_by_greed():
    assert sparring.match("human:level=7", "greedy", games=100).losses < 8


def test_it_opens_as_people_do():
    state = sparring.load_game("othello").start().play("f5")
    policy = sparring.load_player("human").evaluate(state).policy
    assert policy["d6"] > policy["f6"] > 3 * policy["f4"]


@pytest.mark.parametrize(
    ("spec", "game", "message"),
    [
        ("human:level=8", "othello", "level"),
        ("builtin:level=2", "othello", "level is for human"),
        ("human", "hex", "human"),
    ],
)
def test_a_level_or_a_model_that_does_not_exist_is_refused(spec, game, message):
    with pytest.raises(UsageError, match=message):
        sparring.load_player(spec, game)
