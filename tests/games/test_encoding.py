import numpy as np
import pytest

from sparring.errors import UsageError
from sparring.games import mover_sign
from sparring.games.encoding import Encoding
from support import OTHELLO

ENCODING = Encoding(OTHELLO, OTHELLO.patterns)
STATES = OTHELLO.random_positions(200, np.random.default_rng(0))


def test_planes_are_both_sides_discs_and_moves():
    board = OTHELLO.board(STATES) * mover_sign(OTHELLO, STATES)[:, None]
    other_to_move = STATES ^ np.array([0, 0, 1], np.uint64)
    moves = [OTHELLO.legal(states)[:, :64] for states in (STATES, other_to_move)]
    expected = np.stack([board == 1, board == -1, *moves], axis=1)
    assert np.array_equal(ENCODING.planes(STATES).reshape(-1, 4, 64), expected)


def test_each_group_reads_as_a_base_three_number_in_its_patterns_table():
    digits = (OTHELLO.board(STATES) * mover_sign(OTHELLO, STATES)[:, None]) % 3
    numbers = [digits[:, group] @ 3 ** np.arange(len(group)) for group in ENCODING.groups]
    offsets = ENCODING.rows(OTHELLO.observe(STATES)) - np.stack(numbers, axis=1)
    assert offsets.shape == (200, 46)
    assert (offsets == offsets[0]).all()
    sizes = [3 ** len(pattern.split()) for pattern in OTHELLO.patterns]
    assert np.unique(offsets).tolist() == np.cumsum([0, *sizes[:-1]]).tolist()


@pytest.mark.parametrize("pattern", ["a1 z9", "a1 a1", "", " ".join(OTHELLO.cell_names[:11])])
def test_a_bad_pattern_is_refused(pattern):
    with pytest.raises(UsageError, match="pattern"):
        Encoding(OTHELLO, [pattern])
