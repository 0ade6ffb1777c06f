import numpy as np

from sparring.learner.bands import ratings


def test_ratings_find_peoples_strengths_although_the_strong_mostly_meet_the_strong():
    rng, truth = np.random.default_rng(0), np.linspace(-400, 400, 20)
    first = rng.integers(17, size=20_000)
    pairs = np.column_stack([first, first + rng.integers(1, 4, size=len(first))])
    wins = rng.random(len(pairs)) < 1 / (1 + 10 ** (np.diff(truth[pairs])[:, 0] / 400))
    assert np.abs(ratings(pairs, wins.astype(float), 20) - truth).max() < 50


def test_one_win_makes_nobody_a_master():
    assert 0 < ratings(np.array([[0, 1]]), np.ones(1), 2)[0] < 200
