import functools
import sys
import threading

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sparring.config.schema import SearchConfig
from sparring.games import named_game
from sparring.games.transcripts import parse_moves, positions_after
from sparring.play.players.network import playing
from sparring.play.search import Searcher
from support import OTHELLO, endgames, flat_evaluator, hash_evaluator

both_searches = pytest.mark.parametrize("algorithm", ["gumbel", "puct"])


@functools.cache
def solve(row):
    """The mover's result under perfect play, and whether any line from here has a pass."""
    state = np.array([row], np.uint64)
    actions = np.flatnonzero(OTHELLO.legal(state))
    if not len(actions):
        return int(np.sign(OTHELLO.margin(state)[0])) * (1 - 2 * row[2]), False
    children = OTHELLO.play(state.repeat(len(actions), axis=0), actions)
    results, passes = zip(*(solve(tuple(child)) for child in children.tolist()), strict=True)
    return -min(results), any(passes) or OTHELLO.pass_action in actions


@both_searches
def test_search_finds_the_perfect_result_in_endgames_with_passes(algorithm):
    states = np.concatenate([endgames(200, 4, seed=1), endgames(200, 5, seed=2)])
    states = states[[solve(tuple(row))[1] for row in states.tolist()]]
    truth = np.array([solve(tuple(row))[0] for row in states.tolist()])
    assert len(states) > 100
    assert set(OTHELLO.mover(states)) == {0, 1}
    config = SearchConfig(algorithm=algorithm, simulations=3000, value_scale=0.05)
    found = Searcher(OTHELLO, flat_evaluator, config).search(states)
    reached = OTHELLO.play(states, found.action)
    assert [-solve(tuple(row))[0] for row in reached.tolist()] == truth.tolist()
    assert np.array_equal(found.value.round(), truth)


@both_searches
@given(
    scale=st.sampled_from([1e3, 1e20, 1e38]), illegal=st.floats(width=32), seed=st.integers(0, 99)
)
def test_extreme_logits_still_give_a_distribution_over_legal_moves(algorithm, scale, illegal, seed):
    def evaluate(states):
        logits, values = hash_evaluator(states)
        return np.where(OTHELLO.legal(states), logits * scale, illegal), values

    states = OTHELLO.random_positions(8, np.random.default_rng(seed))
    config = SearchConfig(algorithm=algorithm, simulations=16)
    found = Searcher(OTHELLO, evaluate, config, explore=True).search(states, seed=seed)
    legal = OTHELLO.legal(states)
    np.testing.assert_allclose(found.policy.sum(axis=1), 1, atol=1e-6)
    assert not found.policy[~legal].any()
    assert legal[np.arange(8), found.action].all()
    assert (found.visits.sum(axis=1) == 16)[~np.isin(found.value, (-1, 0, 1))].all()  # or proven


WIPE_OUT = "f5d6c7f3c3g6e3d7d8c6c5e6e7d3g3c4h7f7e8f6b3f4g5b6a7b4a4"


@both_searches
def test_a_move_that_the_network_loves_is_refused_once_it_is_proven_to_lose(algorithm):
    moves = parse_moves(OTHELLO, WIPE_OUT)
    before, after = (positions_after(OTHELLO, [moves[:count]]) for count in (21, 22))

    def blind(states):
        logits, values = flat_evaluator(states)
        logits[:, moves[21]] = 10
        logits[:, [moves[22], moves[24]]] = -10
        return logits, values

    config = SearchConfig(algorithm=algorithm, simulations=16)
    assert Searcher(OTHELLO, blind, config).search(after).value.tolist() == [1]
    found = Searcher(OTHELLO, blind, config).search(before)
    assert found.visits[0, moves[21]] > 0
    assert (found.action[0] != moves[21], found.policy[0, moves[21]]) == (True, 0)


@both_searches
def test_a_proven_root_needs_no_more_simulations(algorithm):
    states = endgames(50, 3, seed=1)
    config = SearchConfig(algorithm=algorithm, simulations=1000)
    found = Searcher(OTHELLO, hash_evaluator, config).search(states)
    wins = np.array([solve(tuple(row))[0] for row in states.tolist()]) == 1
    assert wins.sum() > 10
    assert np.median(found.visits[wins].sum(axis=1)) < 20


def test_the_floor_gets_a_move_looked_at_that_the_network_rules_out():
    start = OTHELLO.start(1)
    disliked = np.flatnonzero(OTHELLO.legal(start))[0]

    def evaluate(states):
        logits, values = flat_evaluator(states)
        logits[:, disliked] = -30
        return logits, values

    def visits(floor):
        config = SearchConfig(algorithm="puct", simulations=400, prior_floor=floor)
        return Searcher(OTHELLO, evaluate, config).search(start).visits[0, disliked]

    assert visits(0) == 0 < visits(0.1)


def test_a_network_that_gives_nan_stops_the_search():
    def evaluate(states):
        logits, values = flat_evaluator(states)
        return logits, values + np.nan

    with pytest.raises(ValueError, match="NaN"):
        Searcher(OTHELLO, evaluate, SearchConfig()).search(OTHELLO.start(1))


def test_sequential_halving_spends_its_visits_as_in_the_paper():
    states = OTHELLO.random_positions(100, np.random.default_rng(0))
    states = states[OTHELLO.legal(states).sum(axis=1) >= 8]
    found = Searcher(OTHELLO, hash_evaluator, SearchConfig(simulations=48), explore=True).search(
        states
    )
    # Three rounds of 16 simulations, over 8, 4 and 2 moves.
    assert (np.sort(found.visits)[:, -9:] == [0, 2, 2, 2, 2, 6, 6, 14, 14]).all()


@pytest.mark.parametrize("temperature", [1, 3])
def test_gumbel_with_equal_values_draws_moves_from_the_prior(temperature):
    chances = np.array([0.1, 0.2, 0.3, 0.4])
    openings = np.flatnonzero(OTHELLO.legal(OTHELLO.start(1)))

    def evaluate(states):
        logits, values = flat_evaluator(states)
        logits[:, openings] = np.log([1, 2, 3, 4])
        return logits, values

    config = SearchConfig(simulations=4, opening_temperature=temperature)
    chances = chances ** (1 / temperature)
    chances /= chances.sum()
    found = Searcher(OTHELLO, evaluate, config, explore=True).search(OTHELLO.start(4000))
    np.testing.assert_allclose(np.bincount(found.action)[openings] / 4000, chances, atol=0.03)


@both_searches
def test_only_exploring_searches_depend_on_the_seed(algorithm):
    states = OTHELLO.random_positions(50, np.random.default_rng(0))

    def visits(seed, explore=False):
        config = SearchConfig(algorithm=algorithm)
        return Searcher(OTHELLO, hash_evaluator, config, explore).search(states, seed=seed).visits

    assert np.array_equal(visits(seed=1), visits(seed=2))
    assert not np.array_equal(visits(seed=1, explore=True), visits(seed=2, explore=True))


def test_other_threads_run_while_the_search_does():
    starts, config = OTHELLO.start(1000), SearchConfig(simulations=1000)
    searches = OTHELLO.batch_search(starts, list(range(1000)), config, False, 0, 1, None)
    logits, values = flat_evaluator(starts)  # made once, since NumPy also gives up the GIL
    gate, seen, inside = threading.Lock(), [], False

    def watch():
        with gate:
            seen.append(inside)

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)  # the watcher now runs only if the GIL is given up
    try:
        gate.acquire()
        watcher = threading.Thread(target=watch)
        watcher.start()
        gate.release()
        inside = True
        for _ in range(config.simulations):
            if not seen:
                searches.advance(logits, values)
        inside = False
    finally:
        sys.setswitchinterval(interval)
    watcher.join()
    assert seen == [True]


def test_fewer_games_in_flight_throws_no_game_away():
    games = OTHELLO.self_play(SearchConfig(simulations=2), OTHELLO.starts(4), 0)
    games.set_games_in_flight(10)
    games.set_games_in_flight(2)
    assert len(games.leaves()) == 10
    while len(leaves := games.leaves()) > 2:
        games.advance(*flat_evaluator(leaves), 0)
    assert games.finished() >= 8


@both_searches
def test_a_wipe_out_is_taken_and_avoided_however_little_the_policy_expects_it(algorithm):
    *before, careless, wipe_out = parse_moves(OTHELLO, "d3c3b3d2e1d6d7e3f4")

    def evaluate(states):
        logits, values = flat_evaluator(states)
        logits[:, careless], logits[:, wipe_out] = 1, -50
        return logits, values

    states = positions_after(OTHELLO, [before, [*before, careless]])
    found = Searcher(OTHELLO, evaluate, SearchConfig(algorithm=algorithm, simulations=8)).search(
        states
    )
    assert found.action[0] != careless
    assert found.action[1] == wipe_out


@pytest.mark.parametrize("mover", [0, 1])
def test_several_leaves_spread_out_and_leave_no_virtual_loss_behind(mover):
    states = OTHELLO.random_positions(200, np.random.default_rng(0))
    early = (OTHELLO.board(states) != 0).sum(axis=1) < 40
    state = states[early & (OTHELLO.mover(states) == mover) & (OTHELLO.legal(states).sum(1) > 8)][
        :1
    ]
    batches = []

    def evaluate(leaves):  # every position is worth a quarter to Black
        batches.append(leaves)
        return flat_evaluator(leaves)[0], 0.25 - 0.5 * OTHELLO.mover(leaves).astype(np.float32)

    config = SearchConfig(algorithm="puct", simulations=203)
    found = Searcher(OTHELLO, evaluate, config, leaves=8).search(state)
    assert all(len(np.unique(batch, axis=0)) == 8 for batch in batches[1:4])
    assert len(batches) < 203 / 6
    assert found.visits.sum() == 203
    assert found.value[0] == pytest.approx(0.25 - 0.5 * mover)


def test_self_play_reuses_evaluations_but_not_across_new_weights():
    def rows_and_moves(version_of):
        games, rows = OTHELLO.self_play(SearchConfig(), OTHELLO.starts(0), 0), 0
        games.set_games_in_flight(1)
        while games.finished() < 3:
            games.advance(*hash_evaluator(games.leaves()), version_of(rows := rows + 1))
        return rows, games.take(3)["action"].tolist()

    (kept, moves), (afresh, same_moves) = rows_and_moves(lambda _: 0), rows_and_moves(lambda n: n)
    assert moves == same_moves
    assert kept < 0.85 * afresh


@both_searches
@pytest.mark.parametrize("explore", [False, True])
def test_a_player_reuses_its_last_trees_and_searches_just_the_same(algorithm, explore):
    config = SearchConfig(algorithm=algorithm, simulations=200, opening_temperature=2)
    rows = {"kept": 0, "afresh": 0}

    def counted(name):
        def evaluate(leaves):
            rows[name] += len(leaves)
            return hash_evaluator(leaves)

        return evaluate

    searcher, states = Searcher(OTHELLO, counted("kept"), config, explore=explore), OTHELLO.start(3)
    for move in range(64):
        options = {"seed": move, "move_numbers": move}
        evaluate = counted("afresh") if move % 3 else hash_evaluator
        afresh = Searcher(OTHELLO, evaluate, config, explore=explore).search(states, **options)
        if move % 3:  # so it comes back to a game one move later, or two
            kept = searcher.search(states, **options)
            assert np.array_equal(kept.visits, afresh.visits)
            assert np.array_equal(kept.policy, afresh.policy)
        states = OTHELLO.play(states, afresh.action)[::-1]
        if not len(states := states[OTHELLO.legal(states).any(axis=1)]):
            break
    assert rows["kept"] < 0.95 * rows["afresh"]


def test_only_self_play_softens_its_opening_targets():
    def sharpness(scale, explore, move_numbers=0):
        config = SearchConfig(opening_value_scale=scale)
        searcher = Searcher(OTHELLO, hash_evaluator, config, explore)
        found = searcher.search(endgames(50, 50, 0), move_numbers=move_numbers)
        return found.policy.max(axis=1).mean()

    assert sharpness(0.02, explore=True) < sharpness(0.4, explore=True) - 0.1
    for options in ({"explore": False}, {"explore": True, "move_numbers": 12}):
        assert sharpness(0.02, **options) == sharpness(0.4, **options)


def test_a_search_that_the_run_deepens_keeps_its_opening_targets_soft():
    def sharpness(configured, raised):
        games = OTHELLO.self_play(
            SearchConfig(simulations=configured, opening_plies=99), OTHELLO.starts(4), 0
        )
        games.set_simulations(raised)
        games.set_games_in_flight(2)
        while games.finished() < 2:
            games.advance(*hash_evaluator(games.leaves()), 0)
        return np.square(games.take(2)["probability"].astype(float)).mean()

    assert sharpness(16, 500) < 0.9 * sharpness(500, 500)


def test_a_proven_draw_does_not_hide_the_fork_beside_it():
    game = named_game("openspiel:tic_tac_toe")
    state, (corner, fork) = positions_after(game, [[1, 2, 6]]), (0, 7)

    def misled(states):
        """It loves the corner, overlooks the fork that refutes it, and thinks that bad for x."""
        logits = np.zeros((len(states), game.actions), np.float32)
        logits[:, corner], logits[:, fork] = 3, -10
        forked = game.stored(states).reshape(len(states), -1, 9)[:, 2, fork] > 0
        return logits, (0.5 * forked * (2 * game.mover(states) - 1)).astype(np.float32)

    assert Searcher(game, misled, playing(400)).search(state).action[0] != corner
