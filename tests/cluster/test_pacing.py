import numpy as np
import pytest

from sparring.cluster.pacing import Pacer
from support import small_config

CONFIG = small_config(pacing__reuse=4, pacing__max_lag_steps=50)  # a step uses 64 positions


@pytest.mark.parametrize("learner_share", [0.05, 0.95])
def test_reuse_holds_and_lag_is_bounded_whichever_side_is_faster(learner_share):
    pacer, rng, steps = Pacer(CONFIG, 0, 0, 0), np.random.default_rng(0), 0
    for learners_turn in rng.random(20_000) < learner_share:
        if learners_turn and pacer.steps_owed:
            pacer.trained(1)
            steps += 1
        elif not learners_turn and pacer.actors_may_play:
            pacer.played(640)
        assert steps * 256 <= 4 * pacer.positions
        assert pacer.steps_owed <= 50 + 10
    assert steps * 256 / pacer.positions == pytest.approx(4, rel=0.07)


def test_training_waits_for_enough_positions():
    pacer = Pacer(CONFIG, 0, 0, 0)
    pacer.played(1999)
    assert (pacer.steps_owed, pacer.actors_may_play) == (0, True)
    pacer.played(1)
    assert pacer.steps_owed == 31


def test_a_resume_owes_steps_only_for_positions_that_it_still_has():
    assert Pacer(CONFIG, 100_000, 96_800, held=50_000).steps_owed == 50
    assert Pacer(CONFIG, 100_000, 0, held=6_400).steps_owed == 100
    assert Pacer(CONFIG, 100_000, 0, held=0).steps_owed == 0


def test_broadcasts_start_close_together_and_stay_within_the_limit():
    pacer = Pacer(CONFIG, 0, 0, 0)
    assert [pacer.next_publish(step) - step for step in (0, 200, 10**6)] == [10, 40, 100]
