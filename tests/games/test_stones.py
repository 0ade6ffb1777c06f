"""The games of stones, against their references in plain Python, OpenSpiel and brute force."""

import functools
import importlib
import itertools

import numpy as np
import pyspiel
import pytest

import sparring
from reference.selfplay import self_play
from sparring.config.schema import SearchConfig
from sparring.evaluator.diagnostics import Endgames
from sparring.evaluator.openings import balanced_openings, canonical
from sparring.games import CORE, mover_sign
from sparring.games.encoding import Encoding
from sparring.games.leagues import BUILTIN, league_ratings
from sparring.games.transcripts import positions_after
from sparring.models.classic import Classic
from sparring.models.inference.model import Model
from sparring.play.players.spec import read_model
from sparring.play.search import Searcher
from support import GAMES, hash_evaluator

pytestmark = pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)


def reference(game):
    return importlib.import_module(f"reference.{game.name}")


def positions(game, count=200, seed=0):
    return game.random_positions(count, np.random.default_rng(seed))


def turned(game, states):
    for symmetry in range(game.symmetries):
        yield symmetry, game.transform(states, np.full(len(states), symmetry))


def random_lines(game, count):
    """The reference's positions along each game, and its moves."""
    rng = np.random.default_rng(0)
    for _ in range(count):
        line, moves = [reference(game).START], []
        while legal := line[-1].legal():
            moves.append(int(rng.choice(legal)))
            line.append(line[-1].after(moves[-1]))
        yield line, moves


def test_both_builds_play_by_the_references_rules(game):
    builds = [
        importlib.import_module(name).Game(game.name, []) for name in {"sparring._core", CORE}
    ]
    for (line, moves), build in itertools.product(random_lines(game, 25), builds):
        states = np.array([position.pack() for position in line], np.uint64)
        assert np.array_equal(build.start(1), states[:1])
        assert np.array_equal(build.play(states[:-1], moves), states[1:])
        assert [np.flatnonzero(row).tolist() for row in build.legal(states)] == [
            position.legal() for position in line
        ]
        assert build.mover(states).tolist() == [position.mover for position in line]
        assert build.margin(states)[-1] == line[-1].margin()
        assert np.array_equal(build.arranged(build.layout(states[-1:])), states[-1:])


def test_the_rules_are_openspiels(game):
    if not (name := getattr(reference(game), "OPEN_SPIEL", None)):
        pytest.skip("OpenSpiel does not have it")
    rng, results = np.random.default_rng(0), set()
    for _ in range(100):
        referee, state = pyspiel.load_game(name).new_initial_state(), game.start(1)
        while legal := referee.legal_actions():
            assert np.flatnonzero(game.legal(state)).tolist() == legal
            assert game.mover(state)[0] == referee.current_player()
            referee.apply_action(action := int(rng.choice(legal)))
            state = game.play(state, [action])
        assert game.over(state)[0]
        assert np.sign(game.margin(state)[0]) == referee.returns()[0]
        results.add(referee.returns()[0])
    assert {-1, 1} <= results


def test_every_symmetry_commutes_with_the_rules_and_the_inputs(game):
    states = positions(game)
    actions = game.bot_moves(states, 2, "style", style="random")
    after, planes = game.play(states, actions), game.observe(states).reshape(-1, game.cells)
    assert len({tuple(images) for images in game.cell_images.tolist()}) == game.symmetries
    for (s, images), (_, afters) in zip(turned(game, states), turned(game, after), strict=True):
        cells, moves = game.cell_images[s], game.action_images[s]
        assert np.array_equal(game.observe(images).reshape(-1, game.cells)[:, cells], planes)
        assert np.array_equal(game.legal(images)[:, moves], game.legal(states))
        assert np.array_equal(game.play(images, moves[actions]), afters)


def test_the_first_two_planes_are_the_movers_stones_and_the_others(game):
    states = positions(game)
    planes = game.observe(states).reshape(len(states), -1, game.cells).astype(int)
    seen = game.board(states) * mover_sign(game, states)[:, None]
    assert np.array_equal(planes[:, 0] - planes[:, 1], seen)


def test_the_patterns_cover_the_board(game):
    assert {*itertools.chain(*Encoding(game, game.patterns).groups)} == {*range(game.cells)}


def test_a_model_answers_alike_in_every_orientation(game):
    linear = Classic(Encoding(game, game.patterns), stages=3)
    linear.weights[:] = np.random.default_rng(0).normal(0, 0.05, len(linear.weights))
    states = positions(game, 50)
    for model in (linear, Model(read_model(BUILTIN, game))):
        logits, values = model.evaluate(states)
        assert values.std() > 0.1
        for symmetry, images in turned(game, states):
            its_logits, its_values = model.evaluate(images)
            moves = game.action_images[symmetry]
            np.testing.assert_allclose(its_logits[:, moves], logits, atol=1e-3)
            np.testing.assert_allclose(its_values, values, atol=1e-4)


@pytest.mark.parametrize("algorithm", ["gumbel", "puct"])
def test_native_self_play_equals_the_reference_bit_for_bit(game, algorithm):
    def evaluate_one(position):
        logits, values = hash_evaluator(np.array([position.pack()], np.uint64), game)
        return logits[0].tolist(), float(values[0])

    config = SearchConfig(algorithm=algorithm, simulations=8)
    expected = next(self_play(reference(game).START, evaluate_one, config, 12, 5))
    games = game.self_play(config, game.starts(12), 5)
    games.set_games_in_flight(1)
    while not games.finished():
        games.advance(*hash_evaluator(games.leaves(), game), 0)
    played = games.take(1)
    assert played["action"].tolist() == [decision.action for decision in expected]
    assert played["value"].tolist() == [decision.value for decision in expected]


@functools.cache
def endings(game, empties):
    """From random games, where nobody can end it on the spot unless that is the last move."""
    states = game.start(max(100, 20_000 >> empties // 2))
    for ply in range(2 * game.cells):
        early = game.solver.empties(states) > empties
        states[early] = game.play(
            states[early], game.bot_moves(states[early], ply, "style", style="random")
        )
        states = states[~game.over(states)]
    quiet = (s for s in states if empties == 1 or not game.over(successors(game, s[None])).any())
    found = np.array(list(itertools.islice(quiet, 25)))
    assert len(found) > 5
    return found


def successors(game, state):
    actions = np.flatnonzero(game.legal(state))
    return game.play(state.repeat(len(actions), axis=0), actions)


@pytest.mark.parametrize("empties", [1, 3, 6])
def test_the_solver_agrees_with_brute_force(game, empties):
    @functools.cache
    def lead(row):
        state = np.array([row], np.uint64)
        if not (leads := [lead(tuple(after)) for after in successors(game, state).tolist()]):
            return game.margin(state)[0]
        return (min if game.mover(state)[0] else max)(leads)

    states = endings(game, empties)
    actions, scores = game.solve(states).T
    for rows in (states, game.play(states, actions)):
        assert np.array_equal(scores * mover_sign(game, states), [lead(tuple(r)) for r in rows])


def test_a_deep_score_is_the_best_of_its_moves_scores_in_every_orientation(game):
    states = endings(game, game.solver.quick_empties - 2)
    actions, scores = game.solve(states).T
    for state, action, score in zip(states[:, None], actions, scores, strict=True):
        after = successors(game, state)
        its = game.solve(after)[:, 1] * mover_sign(game, after) * mover_sign(game, state)
        assert score == its.max()
        assert action in np.flatnonzero(game.legal(state))[its == score]
    assert all(np.array_equal(game.solve(each)[:, 1], scores) for _, each in turned(game, states))


def test_the_search_finds_what_the_solver_finds(game):
    def flat(states):
        return np.zeros((len(states), game.actions), np.float32), np.zeros(len(states), np.float32)

    states = endings(game, 4)
    chosen = (
        Searcher(game, flat, SearchConfig(algorithm="puct", simulations=1000)).search(states).action
    )
    before, after = (
        np.sign(game.solve(each)[:, 1]) * mover_sign(game, each)
        for each in (states, game.play(states, chosen))
    )
    assert np.array_equal(before, after)


def test_alpha_beta_plays_exactly_as_minimax(game):
    states = positions(game, 20)
    assert np.array_equal(
        game.bot_moves(states, 0, "alphabeta", 3, width=0), game.bot_moves(states, 0, "minimax", 3)
    )


def test_the_league_is_in_order(game):
    elo = league_ratings(game.name)
    for stronger, weaker in [("club", "random"), (f"{BUILTIN}:sims=16", "club")]:
        assert elo[stronger] > elo[weaker]
        assert sparring.match(stronger, weaker, game=game.name, games=60).low > 0


def test_the_evaluator_has_openings_and_endgames(game):
    states = positions_after(game, balanced_openings(game))
    assert len(set(canonical(game, states))) == len(states) == 4000
    assert len(Endgames(game).states) > 100
