import numpy as np
import pytest

import sparring
from sparring.evaluator.scores import coin_flips
from sparring.evaluator.sprt import sprt


@pytest.mark.parametrize(("elo", "right"), [(0, "H0"), (30, "H1")])
def test_each_kind_of_error_happens_about_one_time_in_twenty(elo, right):
    rng, verdicts = np.random.default_rng(0), []
    for _ in range(400):
        tilt = rng.choice([-0.25, 0.25], (4000, 1)) * [1, -1]  # an opening favours one side
        pairs = (rng.random((4000, 2)) < 1 / (1 + 10 ** (-elo / 400)) + tilt).mean(axis=1)
        for played in (pairs[:n] for n in range(16, 4000, 16)):
            flips = coin_flips(played.mean(), played.var(), len(played))
            if accepted := sprt(played.mean(), flips, 0, 30).accepted:
                break
        verdicts.append(accepted == right)
    assert 0.93 < np.mean(verdicts) < 0.99


def test_a_match_stops_as_soon_as_it_is_decided():
    better, worse = (
        sparring.match(a, b, sprt=(0, 50)) for a, b in (("club", "greedy"), ("greedy", "club"))
    )
    assert (better.sprt.accepted, worse.sprt.accepted) == ("H1", "H0")
    assert max(better.games, worse.games) <= 96
    assert sparring.match("club", "club", sprt=(-1, 1), games=20).sprt.accepted is None


def test_hypotheses_the_wrong_way_round_are_refused():
    with pytest.raises(sparring.UsageError, match="LO below HI"):
        sparring.match("club", "greedy", sprt=(10, 0))
