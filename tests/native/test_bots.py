import numpy as np
import pytest

import sparring
from sparring.games import mover_sign
from sparring.games.leagues import league_ratings
from sparring.play.players.spec import open_player
from support import OTHELLO

STATES = OTHELLO.random_positions(200, np.random.default_rng(0))
CORNERS = [0, 7, 56, 63]


def moves(spec, states=STATES, seed=0):
    return open_player(spec, OTHELLO).choose(states, [()] * len(states), seed)


def test_greedy_takes_the_most_discs():
    for state, move in zip(STATES[:, None], moves("greedy"), strict=True):
        actions = np.flatnonzero(OTHELLO.legal(state))
        after = OTHELLO.play(state.repeat(len(actions), axis=0), actions)
        leads = OTHELLO.board(after).sum(axis=1) * mover_sign(OTHELLO, state)
        assert move in actions[leads == leads.max()]


def test_each_human_style_has_its_habit():
    def replies(chosen):
        return OTHELLO.legal(OTHELLO.play(STATES, chosen)).sum(axis=1).mean()

    chosen = {style: moves(style) for style in OTHELLO.styles}
    on_offer = OTHELLO.legal(STATES)[:, CORNERS].any(axis=1)
    assert np.isin(chosen["corners"][on_offer], CORNERS).all()
    on_edge = {
        s: (np.isin(m % 8, (0, 7)) | np.isin(m // 8, (0, 7))).mean() for s, m in chosen.items()
    }
    assert max(on_edge, key=on_edge.get) == "edges"
    assert min(chosen, key=lambda style: replies(chosen[style])) == "mobility"


@pytest.mark.parametrize("bot", ["random", "greedy", "club", "minimax", "expectimax", "alphabeta"])
def test_equal_moves_are_drawn_evenly(bot):
    counts = np.unique(moves(bot, OTHELLO.start(2000)), return_counts=True)[1]
    np.testing.assert_allclose(counts, [500] * 4, atol=80)


@pytest.mark.parametrize("bot", ["random", "club", "uct:sims=20"])
def test_the_seed_decides_a_bots_moves(bot):
    assert np.array_equal(moves(bot, seed=1), moves(bot, seed=1))
    assert not np.array_equal(moves(bot, seed=1), moves(bot, seed=2))


@pytest.mark.parametrize("depth", [1, 2, 3, 4, 5])
def test_alpha_beta_plays_exactly_as_minimax(depth):
    assert np.array_equal(moves(f"alphabeta:depth={depth}"), moves(f"minimax:depth={depth}"))


def test_forward_pruning_changes_play_only_when_it_cuts_moves():
    full = moves("alphabeta:depth=5")
    assert np.array_equal(moves("alphabeta:depth=5,prune=40"), full)
    assert 0.5 < (moves("alphabeta:depth=5,prune=2") == full).mean() < 0.95


def test_the_club_player_blunders_at_the_set_rate():
    states = np.tile(STATES[OTHELLO.legal(STATES).sum(axis=1) == 10], (100, 1))
    sound = moves("club:blunders=0", states)
    ties = (moves("club:blunders=0", states, seed=1) != sound).mean()
    differing = (moves("club:blunders=0.3", states, seed=1) != sound).mean()
    assert differing == pytest.approx(0.3 * 0.9 + 0.7 * ties, abs=0.04)


def test_expectimax_gains_by_knowing_its_opponent():
    def score(model):
        return sparring.match(f"expectimax:depth=3,opponent={model}", "corners", games=400).score

    assert score("corners") > score("edges")


@pytest.mark.parametrize(
    ("stronger", "weaker"),
    [
        ("positional", "greedy"),
        ("club", "positional"),
        ("uct:sims=200", "uct:sims=20"),
        ("alphabeta:depth=4", "alphabeta:depth=2"),
        ("greedy:solve=10", "greedy"),
        ("veteran:sims=16", "veteran:sims=1"),
    ],
)
def test_a_bot_beats_the_one_below_it(stronger, weaker):
    assert sparring.match(stronger, weaker, games=100).low > 0


def test_the_leagues_ratings_still_predict_its_games():
    elo = league_ratings("othello")
    assert elo["random"] == 0
    for a, b in [("club", "corners"), ("veteran:sims=4", "alphabeta:depth=4")]:
        assert sparring.match(a, b, games=200).elo == pytest.approx(elo[a] - elo[b], abs=100)
