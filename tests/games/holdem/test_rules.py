"""Against OpenSpiel's universal_poker. benchmarks/poker.py does the same with 100,000 hands."""

import numpy as np
import pytest
from poker import REFEREES, refereed


@pytest.mark.parametrize("name", REFEREES)
def test_movers_legal_actions_and_payoffs_are_openspiels(name):
    met = refereed(name, 1500, np.random.default_rng(0))
    assert min(met["with a capped round"], met["showdowns"]) > 500
    assert met["split pots"] > 20
