import pytest

import sparring
from sparring.run.arena import Evaluation, Games, write_evaluation
from support import make_run


@pytest.mark.parametrize(
    ("wins", "best"), [([], 3), ([50, 80, 90], 3), ([50, 92, 88], 3), ([50, 95, 40], 2)]
)
def test_best_is_the_newest_unless_it_is_clearly_worse(tmp_path, wins, best):
    run = make_run(tmp_path, checkpoints=3)
    for number, won in enumerate(wins, start=1):
        games = Games(("",) * 100, (2,) * won + (-2,) * (100 - won))
        write_evaluation(run.disk, Evaluation(number, 8, {"greedy": games}))
    assert sparring.status(tmp_path).best == best
