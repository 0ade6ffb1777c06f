from dataclasses import replace

import numpy as np
import pytest

from sparring.actors.base import new_actor
from sparring.config.loading import adjusted
from sparring.evaluator.arena import play_pairs
from sparring.evaluator.openings import balanced_openings
from sparring.evaluator.response import exploration, respond, styles_like
from sparring.play.players.spec import open_player
from sparring.play.players.styles import HELD_OUT, generate
from sparring.run.exploration import Exploration
from sparring.run.verdict import Alarm
from support import OTHELLO, evaluation, new_learner, small_config


def preset_with(**values):
    """As a preset's, which an alarm may raise, where a user's would be kept."""
    return adjusted(small_config(), {key.replace("__", "."): v for key, v in values.items()})


def raises_in(config, until, kind="collapse"):
    raises = []
    for checkpoint in range(3, 40):
        alarms = [Alarm(kind, 3, "greedy", "", min(checkpoint, until))]
        raises += filter(None, [respond(config, raises, alarms, checkpoint, lambda _: (HELD_OUT,))])
    return [(step.checkpoint, step.to) for step in raises]


def test_the_response_is_patient_bounded_and_can_be_turned_off():
    config = preset_with(actors__opening_moves=20, actors__lost_starts=0)
    assert raises_in(config, 99) == [(3, Exploration(32, 3)), (9, Exploration(40, 4))]
    assert raises_in(config, 8) == [(3, Exploration(32, 3))]
    linear = preset_with(actors__opening_moves=30, actors__lost_starts=0, network__kind="linear")
    assert [str(to) for _, to in raises_in(linear, 99)] == ["up to 40 random opening moves"]
    off = small_config(response__enabled=False)
    assert (raises_in(off, 99), exploration(off, 2)) == ([], exploration(off, 0))
    assert raises_in(off, 99, "upset") == []


def test_an_upset_is_answered_with_more_lost_starts():
    assert raises_in(small_config(), 99, "upset") == [
        (3, Exploration(12, 2, 0.45, (HELD_OUT,))),
        (9, Exploration(12, 2, 0.6, (HELD_OUT,))),
    ]
    assert raises_in(small_config(actors__lost_starts=0), 99, "upset") == []


@pytest.mark.parametrize("kind", ["collapse", "upset"])
@pytest.mark.parametrize(
    "overrides",
    [
        {
            "search__opening_plies": 0,
            "actors__opening_moves": 0,
            "response__extra_opening_moves": 0,
        },
        {"search__algorithm": "puct", "actors__opening_moves": 40, "search__opening_plies": 60},
        {"network__kind": "linear", "linear__depth": 1},
    ],
    ids=["no opening", "puct", "linear"],
)
def test_a_response_changes_the_games_that_are_played(overrides, kind):
    config = preset_with(actors__lost_starts=0, **overrides)

    def games(raised):
        actor = new_actor(config, new_learner(config).weights(0), np.random.SeedSequence(0))
        for _, to in raised:
            actor.explore(to)
        for _ in range(2 if kind == "upset" else 0):  # lost games are found between batches
            actor.play(60, 200)
        return actor.play(60, 100 if kind == "upset" else 8)[1].action.tolist()

    assert games([]) != games(raises_in(config, 99, kind)[-1:])


def test_the_styles_that_stand_in_for_an_opponent_play_like_it():
    rng = np.random.default_rng(0)
    players = (open_player(name, OTHELLO) for name in ("random", "greedy"))
    games = play_pairs(*players, balanced_openings(OTHELLO)[:10], rng)
    like = styles_like(OTHELLO, replace(evaluation(1, {}), league={"greedy": games}), "greedy")
    states = OTHELLO.random_positions(200, rng)
    greedy = OTHELLO.bot_moves(states, 0, "style", style="greedy")

    def agreement(numbers):
        return np.mean(
            [generate(OTHELLO, [n]).moves(OTHELLO, states, 0) == greedy for n in numbers]
        )

    assert min(like) >= HELD_OUT
    assert agreement(like) > 1.3 * agreement(range(12))
