import importlib
import itertools
import math

import numpy as np
import pytest
from scipy import stats

from reference import numeric
from reference.othello import DIRECTIONS, START, Othello
from reference.selfplay import self_play
from reference.tree import forced_win
from sparring.config.schema import SearchConfig
from sparring.games import CORE
from sparring.play.search import Searcher
from sparring.replay.batch import by_action
from support import OTHELLO, flat_evaluator, hash_evaluator

GAMES = 4
CONFIGS = [
    SearchConfig(prior_floor=0, temperature=1.5),
    SearchConfig(
        simulations=5, root_moves=16, value_scale=1.0, opening_temperature=1.3, prior_floor=0.2
    ),
    SearchConfig(algorithm="puct", simulations=24, prior_floor=0.1),
    SearchConfig(algorithm="puct", simulations=7, dirichlet_alpha=0.03, sampled_moves=99),
]


def evaluate_one(position):
    logits, values = hash_evaluator(np.array([position.pack()], np.uint64))
    return logits[0].tolist(), float(values[0])


def dense(by_action):
    return tuple(by_action.get(action, 0) for action in range(OTHELLO.actions))


def native_games(build, config, in_flight, count):
    game = importlib.import_module(build).Game("othello", [])
    games = game.self_play(config, game.starts(12), 5)
    games.set_games_in_flight(in_flight)
    while games.finished() < count:
        games.advance(*hash_evaluator(games.leaves()), 0)
    columns = games.take(count)
    for name in ("visits", "probability"):
        columns[name] = by_action(columns["legal_count"], columns["legal"], columns[name], 65)
    tables = (map(tuple, columns[name].tolist()) for name in ("state", "visits", "probability"))
    rows = zip(*tables, columns["value"].tolist(), columns["action"].tolist(), strict=True)
    return [list(itertools.islice(rows, length)) for length in columns["length"]]


@pytest.mark.parametrize(
    "config",
    [pytest.param(c, marks=[pytest.mark.slow] * (c.simulations > 8)) for c in CONFIGS],
    ids=lambda c: f"{c.algorithm}-{c.simulations}",
)
def test_native_self_play_equals_the_reference_bit_for_bit(config):
    expected = [
        [(d.position.pack(), dense(d.visits), dense(d.policy), d.value, d.action) for d in game]
        for game in itertools.islice(self_play(START, evaluate_one, config, 12, 5), GAMES)
    ]
    for build in {"sparring._core", CORE}:
        assert native_games(build, config, 1, GAMES) == expected
    batched = native_games(CORE, config, GAMES, 2 * GAMES)
    assert all(game in batched for game in expected)


def test_exp_and_log_are_accurate():
    for x in np.linspace(-290, 290, 2001):
        assert numeric.exp(x) == pytest.approx(math.exp(x), rel=1e-8, abs=0)
        assert numeric.log(math.exp(x)) == pytest.approx(x, abs=1e-11)


@pytest.mark.parametrize(
    ("draw", "law"),
    [
        (lambda random: random.gumbel(), stats.gumbel_r()),
        (lambda random: random.gamma(0.3), stats.gamma(0.3)),
        (lambda random: random.gamma(4.0), stats.gamma(4.0)),
    ],
)
def test_noise_follows_its_distribution(draw, law):
    random = numeric.Random(3)
    assert stats.kstest([draw(random) for _ in range(5000)], law.cdf).pvalue > 0.01


def star(rng):
    """Black to move, with runs of white discs around one empty square, and perhaps a stray one."""
    row, column = rng.integers(8, size=2).tolist()
    black, white = set(), set(rng.integers(64, size=rng.integers(2)).tolist())
    for down, right in DIRECTIONS:
        ray = [(row + down * i, column + right * i) for i in range(1, rng.integers(3, 9))]
        if all(0 <= n < 8 for n in ray[-1]):
            *run, end = (8 * r + c for r, c in ray)
            white.update(run)
            black.add(end)
    return Othello((frozenset(black), frozenset(white - black)))


def test_both_find_the_same_wipe_outs():
    rng = np.random.default_rng(0)
    positions = [each for each in (star(rng) for _ in range(1500)) if each.legal()]
    states = np.array([each.pack() for each in positions], np.uint64)
    found = Searcher(OTHELLO, flat_evaluator, SearchConfig(simulations=1)).search(states)
    wipe_outs = [forced_win(each) for each in positions]
    pairs = list(zip(wipe_outs, (each.legal()[0] for each in positions), strict=True))
    assert sum(wipe_out not in (None, first) for wipe_out, first in pairs) > 50
    # One flat simulation knows no better than the first legal move.
    assert found.action.tolist() == [first if out is None else out for out, first in pairs]
