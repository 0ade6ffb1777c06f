"""Tables: how they are learnt and saved, and the best responses to them."""

import functools
import itertools

import numpy as np
import pytest

import sparring
from sparring.config.loading import load_config, resolve
from sparring.config.schema import AbstractionConfig
from sparring.errors import DamagedError
from sparring.games import get_game
from sparring.games.holdem import buckets
from sparring.games.holdem.native import native
from sparring.games.holdem.response import FLOP, NEVER, TURN
from sparring.games.holdem.tables import table_name
from sparring.learner.base import new_learner
from sparring.models.export import to_onnx
from sparring.models.inference.model import Model

GAME, NO_LIMIT = get_game("flop-holdem"), (600, lambda _: None)
ONE_BUCKET = AbstractionConfig(flop=1, turn=1, river=1)
ANY_CENTRE = {buckets.centres_name(each): np.zeros((1, 16), np.int16) for each in (1, 2, 3)}


def config_of(preset="polaris", **keys):
    keys = {"seed": 0, "learner.threads": 1, "abstraction.flop": 30} | keys
    return resolve(load_config(preset, keys, game=GAME.id))


@functools.cache
def trained(method, steps):
    (learner := new_learner(config_of(**{"solver.method": method}))).train(steps)
    return learner


def table_of(learner):
    return Model(learner.snapshot(0).model).table


def mbb(table):
    return 100 * GAME.responder.exact(table, *NO_LIMIT)


def constant(game, fold):
    """It folds whenever it may, or else it calls."""
    turns = game.limit.native.table_shape(-1)[0][: game.limit.rounds]
    tables = {
        table_name(number): np.tile(np.uint8([255 * fold, 0]), (1 if number else 169, count, 1))
        for number, count in enumerate(turns)
    }
    return game.abstractor.strategy(ONE_BUCKET, tables | ANY_CENTRE)


@pytest.mark.parametrize(
    ("method", "steps", "most"), [("cfr", 20, 150), ("mccfr", 6, 200), ("smooth-uct", 20, 350)]
)
def test_each_method_gets_far_below_the_750_of_always_folding(method, steps, most):
    assert mbb(table_of(trained(method, steps))) < most


def test_always_folding_is_exploitable_by_750():
    assert mbb(constant(GAME, fold=True)) == pytest.approx(750, abs=0.01)


@pytest.mark.slow
def test_with_no_buckets_cfr_nears_the_equilibrium_and_its_known_value():
    (learner := new_learner(config_of(**{"abstraction.flop": None, "learner.threads": 2}))).train(
        30
    )
    assert mbb(table := table_of(learner)) < 30
    assert 100 * GAME.responder.payoffs(table, NEVER, *NO_LIMIT)[0] == pytest.approx(-54.8, abs=5)


def test_sampling_boards_learns_too():
    config = config_of()
    centres = buckets.build(GAME.limit, config.abstraction, 1, lambda _: None)
    solver = native.board_cfr(buckets.abstraction_of(GAME.limit, config.abstraction, centres), 2)
    solver.run(0, 4000, 1)
    tables = {table_name(number): solver.table(number) for number in range(2)}
    assert mbb(GAME.abstractor.strategy(config.abstraction, centres | tables)) < 200


def test_a_response_is_the_same_whether_it_reads_a_table_or_asks_for_chances():
    table = table_of(trained("cfr", 20))
    responses = native.Response(table.native), native.Response(GAME.limit.native, table.chances)
    for board in ([0, 1, 2], [3, 7, 51], [20, 33, 46]):
        assert np.array_equal(*(each.on_flop(board, FLOP) for each in responses))


def test_the_value_over_all_flops_is_what_hands_played_out_come_to():
    table, rng = table_of(trained("cfr", 20)), np.random.default_rng(0)
    states, returns = GAME.start(100_000), []
    while len(states):
        actions, moves = GAME.random_moves(states, rng.integers(2**62)), GAME.mover(states) >= 0
        chances = table.chances(states[moves])
        actions[moves] = (chances / rng.standard_exponential(chances.shape)).argmax(axis=1)
        over = GAME.over(states := GAME.play(states, actions))
        states, returns = states[~over], [*returns, *GAME.returns(states[over])[:, 0]]
    first, second = GAME.responder.payoffs(table, NEVER, *NO_LIMIT)
    assert first == pytest.approx(-second, abs=1e-4)
    assert first == pytest.approx(np.mean(returns), abs=4 * np.std(returns) / len(returns) ** 0.5)


def test_against_a_caller_the_response_bets_each_turn_and_river_on_which_it_is_ahead():
    game, board = get_game("holdem"), [51, 46, 20, 9]
    hands = np.array([*itertools.combinations(sorted({*range(52)} - {*board}), 2)])
    holds = np.eye(52, dtype="f")[hands].sum(axis=1)
    apart, leads = (holds @ holds.T == 0).astype(np.int8), []
    for river in sorted({*range(52)} - {*board}):
        worths = native.worths(np.c_[hands, np.tile([*board, river], (len(hands), 1))])
        free, ranks = holds[:, river] == 0, worths.astype(np.int32)
        leads.append(free * (np.sign(ranks[:, None] - ranks) * apart)[:, free].sum(axis=1))
    ahead = np.maximum(0, leads).sum() + np.maximum(0, np.sum(leads, axis=0)).sum()
    response = native.Response(constant(game, fold=False).native)
    found = response.payoffs(22_100 * response.on_flop([*board, 0], TURN), TURN)
    assert np.mean(found) == pytest.approx(20 * ahead / (1128 * 1035 * 44), rel=1e-4)


def test_three_players_learn_to_fold_the_worst_hand_and_not_the_best():
    game, shrunk = get_game("holdem(players=3)"), ONE_BUCKET.model_copy(update={"recall": 0})
    rounds = [
        native.Buckets(4, each, False, np.zeros((min(1, each), 16), np.int16)) for each in range(4)
    ]
    for each in rounds[1:]:
        each.use(np.zeros((each.boards, 1326), np.uint16))
    solver = native.monte_carlo_cfr(native.Abstraction(game.limit.native, 0, rounds), 2)
    solver.run(0, 60_000, 1)
    tables = {table_name(number): solver.table(number) for number in range(4)}
    table, states = game.abstractor.strategy(shrunk, tables | ANY_CENTRE), game.start(2)
    for cards in ([8, 8], [9, 9], [30, 30], [31, 31], [0, 50], [21, 51]):  # 72 and AA on the button
        states = game.play(states, cards)
    worst, best = table.chances(states)[:, 0]
    assert worst > 0.7 > 0.1 > best


def test_a_table_plays_legally_and_by_its_own_cards_alone():
    model = Model(trained("mccfr", 6).snapshot(0).model)
    states = GAME.random_positions(200, np.random.default_rng(0))
    others = np.concatenate([GAME.possible(state, 1, 0) for state in states[:, None]])
    assert (model.table.chances(states) * GAME.legal(states)).sum(axis=1) == pytest.approx(1)
    for own, other in zip(model.evaluate(states), model.evaluate(others), strict=True):
        assert np.array_equal(own, other)


@pytest.mark.parametrize(("method", "steps"), [("cfr", 20), ("mccfr", 6), ("smooth-uct", 20)])
def test_a_restored_learner_has_the_same_strategy_within_its_stated_memory(method, steps):
    saved, learner = (
        trained(method, steps),
        new_learner(config := config_of(**{"solver.method": method})),
    )
    learner.restore(saved.checkpoint())
    tables = (Model(each.snapshot(0).model).tensors["flop.strategy"] for each in (saved, learner))
    assert learner.steps == steps
    assert np.abs(np.subtract(*tables, dtype=int)).max() <= 1
    stated = config.recipe.table_bytes(config, GAME)
    assert 4 * learner.hardware().parameters == stated


def test_later_deals_count_for_more_whatever_the_batch_of_a_resume():
    saved, grown = trained("mccfr", 6).checkpoint(), []
    for size in (65536, 4096):
        learner = new_learner(config_of(**{"solver.method": "mccfr", "learner.batch_size": size}))
        learner.restore(saved)
        before = learner._solver.numbers[1::2].sum()
        learner.train(65536 // size)
        grown.append(learner._solver.numbers[1::2].sum() / before)
    assert grown == pytest.approx([(7 / 6) ** 3] * 2, rel=0.05)


@pytest.mark.parametrize(
    ("game", "keys", "cause"),
    [
        ("holdem", {"abstraction.river": 20_000}, "would take 2.71 GB, and the budget is 2"),
        ("holdem", {"abstraction.flop": None, "solver.memory_gb": 0.5}, "budget is 0.5"),
        ("holdem", {"abstraction.turn": 0}, "abstraction.turn"),
        ("holdem(players=3)", {"abstraction.recall": None}, "abstraction.recall"),
        ("holdem", {"actors.count": 2}, "no actors"),
        ("othello", {}, "othello has no abstraction"),
    ],
)
def test_a_table_that_cannot_be_is_refused_with_the_cause(game, keys, cause):
    with pytest.raises(sparring.UsageError, match=cause):
        load_config("polaris", keys, game=game)


@pytest.mark.parametrize(
    "change",
    [
        lambda tensors: {"flop.strategy": tensors["flop.strategy"][1:]},
        lambda tensors: {"flop.strategy": tensors["flop.strategy"].astype("f")},
        lambda tensors: {"flop.centres": tensors["flop.centres"][::-1]},
        lambda tensors: {"flop.centres": tensors["flop.centres"][:0]},
    ],
)
def test_a_damaged_table_is_refused(change):
    model = Model(trained("mccfr", 6).snapshot(0).model)
    with pytest.raises(DamagedError, match="does not fit its own spec"):
        Model(to_onnx(model.spec, model.encoding, {**model.tensors, **change(model.tensors)}))


def test_its_file_is_a_graph_that_gives_a_buckets_row():
    model = Model(trained("mccfr", 6).snapshot(0).model)
    (row,) = model.session.run(["flop"], {"buckets": np.float32([[0, 7]])})
    assert row[0] == pytest.approx(model.tensors["flop.strategy"][7].ravel() / 255)
