import numpy as np
import pytest

from sparring.actors.actor import Actor
from sparring.actors.starts import play_quickly
from sparring.games import get_game
from sparring.games.transcripts import positions_after
from sparring.play.players.styles import generate
from support import GAMES, first_weights, hash_evaluator, small_config


@pytest.mark.parametrize("name", GAMES)
def test_quick_games_are_legal_and_know_where_the_weights_lost_hope(name):
    game = get_game(name)

    def evaluate(states):
        return hash_evaluator(states, game)

    played = play_quickly(game, evaluate, generate(game, range(40)), 4, np.random.default_rng(0))
    assert 20 < played.lost.sum() <= 40
    lost = np.flatnonzero(played.lost & (played.last_hope >= 0))
    hopeful = positions_after(game, [played.actions[: played.last_hope[i], i] for i in lost])
    assert not game.over(hopeful).any()
    assert (evaluate(hopeful)[1] > 0).all()


@pytest.mark.parametrize("share", [0, 0.5])
def test_the_configured_share_of_games_starts_inside_lost_ones(share):
    config = small_config(actors__lost_starts=share, actors__opening_moves=0)
    actor = Actor(config, first_weights(), np.random.SeedSequence(0))
    for _ in range(3):
        batch = actor.play(60, 150)[1]
    assert (batch.opening_moves > 0).mean() == pytest.approx(share, abs=0.15 * bool(share))
