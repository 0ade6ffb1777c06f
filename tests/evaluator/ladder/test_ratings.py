import itertools

import numpy as np
import pytest
from histories import climbing, full_history
from scipy import optimize, special

from sparring.evaluator.ladder import covariance, nash
from sparring.evaluator.ladder.analysis import analyse
from sparring.evaluator.ladder.cycles import find_cycles
from sparring.evaluator.ladder.nash import nash_mixture
from sparring.evaluator.ladder.ratings import fit
from sparring.evaluator.ladder.results import History, Pairing, name_of


def results(*rows):
    return [Pairing.of_counts(a, b, wins, 0, losses) for a, b, wins, losses in rows]


def ladder_of(*rows):
    return analyse(History(results(*rows), []))


def test_three_wins_in_four_is_191_elo_above_the_anchor():
    fitted = fit(results(("a", "random", 7500, 2500), ("b", "a", 7500, 2500)), {"random": 0})
    assert [fitted.rating(name).elo for name in ("random", "a", "b")] == pytest.approx(
        [0, 190.8, 381.7], abs=0.2
    )


def test_without_the_anchor_the_mean_is_zero():
    ladder = ladder_of(("a", "b", 70, 30), ("b", "c", 90, 10))
    assert ladder.anchor is None
    assert sum(rung.elo for rung in ladder.players) == pytest.approx(0, abs=1e-6)
    assert all(rung.low < rung.elo < rung.high for rung in ladder.players)


@pytest.mark.parametrize("games", [1, 10, 10**9])
def test_a_chain_of_clean_sweeps_stays_finite_and_in_order(games):
    ladder = ladder_of(*((str(i), str(i + 1), games, 0) for i in range(8)))
    assert [rung.name for rung in ladder.players] == list("012345678")
    step = 400 * np.log10(2 * games + 1)  # Firth's half a game each way
    assert -np.diff([rung.elo for rung in ladder.players]) == pytest.approx(step, rel=1e-3)
    assert np.isfinite([(rung.low, rung.high) for rung in ladder.players]).all()


def test_unconnected_players_get_no_rating():
    ladder = ladder_of(("a", "random", 9, 1), ("x", "y", 5, 5), ("y", "z", 5, 5))
    assert ladder.unconnected == ("x", "y", "z")
    assert [rung.elo is None for rung in ladder.players] == [False, False, True, True, True]
    assert sum(rung.nash for rung in ladder.players) == pytest.approx(1)


def test_intervals_hold_the_true_elo_about_95_times_in_100():
    rng, covered = np.random.default_rng(0), []
    for _ in range(150):
        history = full_history(truth := climbing(rng), rng)
        fitted = fit(history.pairings, history.anchors)
        ratings = [fitted.rating(name_of(n)) for n in history.line]
        covered += [r.low <= elo <= r.high for r, elo in zip(ratings, truth.elo, strict=True)]
    assert 0.92 < np.mean(covered) < 0.98


def test_nash_is_not_fooled_by_a_player_entered_twice():
    rows = [("rock", "scissors"), ("rock2", "scissors"), ("scissors", "paper")]
    rows += [("paper", "rock"), ("paper", "rock2")]
    rows += [(name, "poor") for name in ("rock", "rock2", "paper", "scissors")]
    ladder = ladder_of(*((a, b, 90, 10) for a, b in rows), ("rock", "rock2", 50, 50))
    expected = {"rock": 1 / 6, "rock2": 1 / 6, "paper": 1 / 3, "scissors": 1 / 3, "poor": 0}
    assert {rung.name: rung.nash for rung in ladder.players} == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("seed", range(20))
def test_nash_is_unbeatable_and_as_even_as_a_general_solver_can_make_it(seed):
    rng = np.random.default_rng(seed)
    table = np.triu(rng.integers(-1, 2, (8, 8)) * rng.integers(0, 2, (8, 8)), 1) / 4
    table -= table.T
    mixture = nash_mixture(table)
    assert (table @ mixture).max() < 1e-6
    rival = optimize.minimize(
        lambda p: -special.entr(p).sum(),
        np.full(8, 1 / 8),
        bounds=[(0, 1)] * 8,
        constraints=[
            optimize.LinearConstraint(table, ub=0),
            optimize.LinearConstraint(np.ones(8), 1, 1),
        ],
    )
    assert special.entr(mixture).sum() > -rival.fun - 1e-3


def test_unplayed_pairs_are_filled_for_nash_but_never_make_a_cycle():
    ladder = ladder_of(("a", "b", 80, 20), ("b", "c", 80, 20))
    assert (ladder.players[0].name, ladder.players[0].nash) == ("a", pytest.approx(1))
    assert ladder.cycles == ()


def test_only_significant_cycles_are_reported():
    def ring(wins, losses):
        return find_cycles(results(*((a, b, wins, losses) for a, b in itertools.pairwise("abcda"))))

    assert ring(70, 30) == [list("abcd")]
    assert ring(7, 3) == []


@pytest.mark.parametrize(("last", "best"), [(90, 3), (82, 3), (50, 2)])
def test_best_is_the_newest_unless_the_league_finds_it_clearly_worse(last, best):
    league = [
        ("@1", "random", 50, 50),
        ("@2", "random", 88, 12),
        ("@3", "random", last, 100 - last),
    ]
    # However it crushes its predecessor.
    assert analyse(History(results(*league, ("@3", "@2", 1000, 0)), [1, 2, 3])).best == best


def test_an_anchor_too_weak_to_measure_anyone_by_does_not_blur_the_checkpoints():
    rows = [(f"@{n}", "edax", wins, 400 - wins) for n, wins in enumerate([200, 240, 320, 80], 1)]
    rows += [(f"@{n}", "random", 400, 0) for n in range(1, 5)]
    ladder = analyse(History(results(*rows), [1, 2, 3, 4]))
    assert (ladder.best, ladder.trend.high < 0) == (3, True)


@pytest.mark.parametrize("anchors", [{"random": 0}, {}])
def test_a_long_ladder_gets_the_answers_that_dense_matrices_give(anchors, monkeypatch):
    rng, names = np.random.default_rng(0), [f"@{n}" for n in range(1, 161)]
    league = [(name, bot) for name in names for bot in ("random", "mine", "yours")]
    direct = [(names[i], names[i - back]) for back in (1, 2, 5) for i in range(back, len(names))]
    pairings = [
        Pairing.of_counts(a, b, *rng.integers(1, 30, 3).tolist())
        for a, b in [*league, *direct, ("@150", "@20")]
    ]

    def answers():
        whole, apart = fit(pairings, anchors), fit(pairings[: len(league)], anchors)
        rows, weights = np.array([apart.index[name] for name in names]), np.linspace(-1, 1, 160)
        leads = [whole.lead("@7", name)[1] for name in whole.index]
        summed = apart.covariance.of_sum(rows, weights)
        return [
            *whole.ratings,
            *whole.variances,
            *leads,
            summed,
            *nash.nash_shares(pairings, whole),
        ]

    banded = answers()
    monkeypatch.setattr(covariance, "FEW_PLAYERS", 1000)
    monkeypatch.setattr(nash, "JOINING", 1000)
    assert banded == pytest.approx(answers(), abs=1e-5)
