import math

import pytest

import sparring
from sparring.run.checkpoints import Checkpoint, Counters, Lineage, thinned
from support import make_run


def survivors(count, keep, protected=()):
    kept = []
    for number in range(1, count + 1):
        kept.append(number)
        kept = sorted(set(kept) - set(thinned(kept, keep, protected)))
    return kept


def test_older_checkpoints_lie_ever_further_apart():
    assert survivors(32, keep=4) == [1, 8, 16, 20, 24, 26, 28, 29, 30, 31, 32]
    assert len(survivors(2000, keep=20)) <= 20 + 10 * math.ceil(math.log2(100)) + 1


def test_a_protected_checkpoint_stays():
    assert set(survivors(100, 4, {13})) - set(survivors(100, 4)) == {13}


def test_a_checkpoint_knows_its_ancestors_without_their_files():
    third = Checkpoint(3, Counters(), Lineage(), {})
    seventh = Checkpoint(7, Counters(), third.lineage_of_child(7), {})
    assert Checkpoint(8, Counters(), seventh.lineage_of_child(8), {}).ancestors() == [7, 3, 2, 1]


def test_asking_for_a_thinned_checkpoint_names_the_nearest(tmp_path):
    make_run(tmp_path, checkpoints=4).checkpoints.remove(3)
    with pytest.raises(sparring.UsageError, match=r"checkpoints\.keep.*nearest are 2 and 4"):
        sparring.match(f"{tmp_path}@3", "random")
