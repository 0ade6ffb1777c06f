import numpy as np
import pytest

from sparring.actors.actor import Actor
from sparring.actors.starts import LONGEST_BRANCH, level_lines, play_quickly
from sparring.games import get_game
from sparring.games.transcripts import positions_after
from sparring.play.players.styles import generate
from support import GAMES, OTHELLO, first_weights, hash_evaluator, play_games, small_config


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


def test_level_starts_branch_off_from_played_games_to_where_the_network_is_unsure():
    def evaluate(states):
        logits, values = hash_evaluator(states)
        return logits, np.where(values > 0, 0, 0.99)

    played = play_games(8)
    lines = level_lines(OTHELLO, evaluate, played, 40, np.random.default_rng(0))
    assert len(lines) == 40
    assert (evaluate(positions_after(OTHELLO, lines))[1] == 0).all()
    games = np.split(played.moves, np.cumsum(played.move_count))
    for trunk in (line[:-LONGEST_BRANCH] for line in lines):
        assert any(moves[: len(trunk)].tolist() == trunk for moves in games)


def test_the_configured_share_of_games_starts_from_level_positions():
    config = small_config(actors__lost_starts=0, actors__level_starts=0.5, actors__opening_moves=0)
    actor = Actor(config, first_weights(), np.random.SeedSequence(0))
    batches = [actor.play(60, 32)[1] for _ in range(24)]
    starts = np.concatenate([batch.opening_moves for batch in batches[12:]])
    assert (starts > 0).mean() == pytest.approx(0.5, abs=0.15)
