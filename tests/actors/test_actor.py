from dataclasses import replace

import numpy as np
import pytest

from sparring.actors.actor import Actor
from sparring.actors.augment import augment
from sparring.actors.base import FINISHING, Effort
from sparring.actors.sizing import GamesInFlight
from sparring.config.schema import ActorsConfig
from sparring.games.transcripts import positions_after
from support import OTHELLO, first_weights, new_learner, play_games, small_config


def new_actor(config=None, weights=None):
    return Actor(config or small_config(), weights or first_weights(), np.random.SeedSequence(0))


@pytest.mark.parametrize("orientations", [1, 3, 8])
def test_every_stored_orientation_is_a_legal_game_counted_once(orientations):
    report, batch = new_actor(small_config(replay__orientations=orientations)).play(60, 20)
    assert (report.games, batch.games, len(batch.length)) == (20, 20, 20 * orientations)
    assert len(batch.state) == orientations * report.positions
    assert all(len(set(row)) == orientations for row in batch.symmetry.reshape(20, -1).tolist())
    assert len(set(batch.symmetry[batch.copy == 0])) > 4

    following = np.roll(batch.state, -1, axis=0)
    following[np.cumsum(batch.length) - 1] = batch.final_state
    assert np.array_equal(OTHELLO.play(batch.state, batch.action), following)
    assert OTHELLO.over(batch.final_state).all()
    assert np.array_equal(OTHELLO.margin(batch.final_state), batch.margin)
    assert np.array_equal(OTHELLO.board(batch.final_state), batch.ownership)
    assert np.array_equal(OTHELLO.legal(batch.state), batch.legal_mask(65))
    np.testing.assert_allclose(batch.dense_policy(65).sum(1), 1, atol=2e-3)
    lines = np.split(batch.moves, np.cumsum(batch.move_count)[:-1])
    ends = OTHELLO.transform(positions_after(OTHELLO, lines), batch.symmetry)
    assert np.array_equal(ends, batch.final_state)


def test_the_policy_turns_with_the_board():
    played = play_games(1)
    copies = augment(OTHELLO, played, 8, np.random.default_rng(0))
    for policy, symmetry in zip(np.split(copies.dense_policy(65), 8), copies.symmetry, strict=True):
        assert np.array_equal(policy[:, OTHELLO.action_images[symmetry]], played.dense_policy(65))


def test_openings_vary_in_length_and_games_differ():
    batch = play_games(200)
    assert set(batch.opening_moves.tolist()) == set(range(13))
    assert len(np.unique(batch.final_state, axis=0)) == 200


def test_each_move_records_the_version_that_searched_it():
    actor = new_actor()
    actor.play(60, 1)
    actor.load(replace(first_weights(), version=7))
    batch = actor.play(60, 100)[1]
    games = np.split(batch.version, np.cumsum(batch.length)[:-1])
    assert all((np.diff(versions) >= 0).all() for versions in games)
    assert {(versions[0], versions[-1]) for versions in games} >= {(0, 7), (7, 7)}


def test_an_actor_that_finishes_hands_over_every_move_that_it_searched_and_no_hurried_one():
    actor = new_actor(small_config(actors__lost_starts=0))
    actor.set_effort(Effort(simulations=8, games_in_flight=6))
    before, _ = actor.play(60, 9)
    actor.set_effort(FINISHING)
    report, batch = actor.play(60, 100)
    assert 0 < report.games <= 6
    # The searches that were under way go on to their end.
    assert 0 <= before.positions + report.positions - before.moves <= 6
    assert OTHELLO.over(batch.final_state).all()
    assert (batch.length < 40).any()
    assert set(batch.version) == {first_weights().version}
    assert actor.play(60, 100)[0].games == 0


def test_play_changes_when_the_weights_do():
    def values_after_loading(weights):
        actor = new_actor()
        actor.play(60, 1)
        actor.load(weights)
        return actor.play(60, 30)[1].value.tolist()

    other = new_learner(small_config(seed=2)).weights(0)
    assert values_after_loading(first_weights()) == values_after_loading(first_weights())
    assert values_after_loading(first_weights()) != values_after_loading(other)


def test_int8_weights_that_stray_are_reported_and_replaced_by_the_float_ones():
    wrong = new_learner(small_config(seed=2)).weights(0).packed
    config = small_config(actors__int8_tolerance=0.01)
    assert new_actor(config).play(60, 1)[0].fallback is None

    report, batch = new_actor(config, replace(first_weights(), packed=wrong)).play(60, 5)
    assert "off by" in report.fallback
    floats = new_actor(config, replace(first_weights(), packed=None)).play(60, 5)[1]
    assert np.array_equal(batch.value, floats.value)


def test_games_in_flight_follow_the_networks_speed():
    sizing = GamesInFlight(ActorsConfig(game_seconds=50), evaluations_per_game=10_000)
    counts = []
    for rate in (300_000, 2_000, 10):
        for _ in range(300):
            sizing.observe(rate, 1.0)
        counts.append(sizing.count())
    assert counts == [128, 10, 1]
