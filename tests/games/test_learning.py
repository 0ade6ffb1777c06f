"""Every built-in game is learnt by the real actors and learners, in a short run without Ray.

A run is counted in games and steps, and so does not depend on the machine's speed.
"""

import math
from dataclasses import replace

import numpy as np
import pytest

import sparring
from sparring.actors.base import new_actor
from sparring.config.loading import load_config, resolve
from sparring.games import BUILT_IN, get_game
from sparring.learner.base import new_learner
from sparring.learner.precision import on_threads
from sparring.run.checkpoints import MODEL_FILE
from support import DUELS

pytestmark = pytest.mark.slow

SEED = 1
ROUNDS, STEPS = 24, 32  # in each round the actor plays, and then the learner takes its steps
FEWEST_GAMES, POSITIONS = 32, 5000  # in a round; a short game is played more often
MATCH_GAMES = 400
BETTER = 0.53  # the least for the lower end of a score's 95% interval
NETWORK = {
    "network": {"kind": "pattern", "width": 64, "blocks": 1, "embedding": 4},
    "search": {"simulations": 8, "root_moves": 4, "decided_value": 1},
    "actors": {
        "opening_moves": 4,
        "lost_starts": 0,
        "max_games_in_flight": 32,
        "game_seconds": 1e9,
        "int8": False,
    },
    "replay": {"window_positions": 100_000, "window_fraction": 1, "held_out": 0},
    "learner": {
        "device": "cpu",
        "precision": "fp32",
        "batch_size": 128,
        "warmup_steps": 10,
        "averaging": 0.2,
        "value_lambda": 0.95,
    },
}


def train(config, folder, rounds, steps, taught=lambda games: games):
    """Writes the models `before` and `after`, and returns the last round's games."""
    learner, length = new_learner(config), get_game(config.game).typical_length
    actor = new_actor(config, learner.weights(0), np.random.SeedSequence(config.seed))
    (folder / "before").write_bytes(learner.checkpoint()[MODEL_FILE])
    with on_threads(1):
        for version in range(1, rounds + 1):
            _, games = actor.play(math.inf, max(FEWEST_GAMES, POSITIONS // length))
            learner.window.add(taught(games))
            learner.train(steps)
            actor.load(learner.weights(version))
    (folder / "after").write_bytes(learner.checkpoint()[MODEL_FILE])
    return games


def train_network(game, folder, **options):
    config = resolve(load_config(overrides=NETWORK | {"seed": SEED}, game=game))
    return train(config, folder, ROUNDS, STEPS, **options)


def match(folder, options):
    players = (f"{folder / name}:{options}" for name in ("after", "before"))
    return sparring.match(*players, games=MATCH_GAMES)


def foreseen(games):
    """The share of decided games whose last search valued the winner above the loser."""
    last, decided = np.cumsum(games.length) - 1, games.result != 0
    for_first_player = games.value[last] * np.where(games.mover[last] == 0, 1, -1)
    return (for_first_player * games.result > 0)[decided].mean()


@pytest.mark.parametrize("game", DUELS)
def test_its_network_gets_stronger(game, tmp_path):
    """Both sides search and see a mate in one, so even in chess many games are decided.

    A search that took wins for losses would hinder both sides alike, so it has a check of its own.
    """
    games = train_network(game, tmp_path)
    assert foreseen(games) > 0.8
    assert match(tmp_path, "sims=16").score_low > BETTER


@pytest.mark.parametrize("game", [name for name in BUILT_IN if get_game(name).charter])
def test_its_policy_comes_near_to_the_exact_one(game, tmp_path):
    keys = {"seed": SEED, "actors.game_seconds": 1e9, "learner.device": "cpu"}
    train(resolve(load_config(overrides=keys, game=game)), tmp_path, ROUNDS // 3, STEPS)
    before, after = (sparring.strategy(tmp_path / name).gap for name in ("before", "after"))
    assert after < before / 5


def test_a_network_whose_value_target_is_flipped_gets_weaker(tmp_path):
    def flipped(games):
        return replace(games, value=-games.value, results=-games.results)

    train_network(DUELS[0], tmp_path, taught=flipped)
    assert match(tmp_path, "sims=16").score_high < 0.5


@pytest.mark.parametrize(("kind", "rate"), [("linear", 0.004), ("value", 0.1)])
@pytest.mark.parametrize("game", BUILT_IN)
def test_its_classic_models_get_stronger(game, kind, rate, tmp_path):
    if not get_game(game).has_features:
        pytest.skip("it has no features")
    keys = {"network": {"kind": kind, "stages": 1}, "learner.learning_rate": rate}
    config = load_config("td-lambda", keys | {"seed": SEED, "linear.depth": 1}, game=game)
    train(resolve(config), tmp_path, rounds=12, steps=2)
    assert match(tmp_path, "depth=1").score_low > BETTER
