"""The hand evaluator."""

import numpy as np
import pytest
from poker import SEVEN_CARD_COUNTS, beside_phevaluator, census


def test_all_hands_of_five_cards_have_the_known_counts():
    assert census(5) == ((1_302_540, 1_098_240, 123_552, 54_912, 10_200, 5108, 3744, 624, 40), 7462)


@pytest.mark.slow
def test_all_hands_of_seven_cards_have_the_known_counts():
    assert census(7) == (SEVEN_CARD_COUNTS, 4824)


def test_it_orders_hands_as_phevaluator_does():
    pytest.importorskip("phevaluator")
    beside_phevaluator(100_000, np.random.default_rng(0))
