"""k-means over hands' features, whose distance is the sum of their differences."""

from concurrent.futures import Executor

import numpy as np
from numpy.typing import NDArray

from sparring.games.holdem.native import native
from sparring.heartbeat import beat

Features = NDArray[np.int16]  # [N, native.FEATURES]

SAMPLED_BOARDS = 2000
FEWEST_POINTS, POINTS_FOR_A_CENTRE = 100_000, 60
SEEDING_ROUNDS, ITERATIONS = 12, 20
PARTS = 64  # into which the work is cut for the threads


def centres(
    rounds: int, round_number: int, means_only: bool, count: int, threads: Executor
) -> Features:
    """Up to `count`, in the order of their sums. There are fewer if the hands are too alike."""
    rng = np.random.default_rng(0)
    copies = native.boards(round_number)[1]
    boards = rng.choice(len(copies), SAMPLED_BOARDS, p=copies / copies.sum()).tolist()
    each = max(FEWEST_POINTS, POINTS_FOR_A_CENTRE * count) // SAMPLED_BOARDS
    picks = rng.random((SAMPLED_BOARDS, each))

    def sample(board: int, places: NDArray[np.float64]) -> Features:
        beat()
        hands = native.features(rounds, round_number, means_only, board)
        return hands.take((places * len(hands)).astype(int), axis=0)

    return k_means(
        np.concatenate(list(threads.map(sample, boards, list(picks)))), count, rng, threads
    )


def k_means(points: Features, count: int, rng: np.random.Generator, threads: Executor) -> Features:
    def nearest(among: Features) -> NDArray[np.int32]:
        beat()
        parts = np.array_split(points, PARTS)
        return np.concatenate([*threads.map(native.nearest, [among] * PARTS, parts)], axis=1)

    # As in k-means++, a far point is the likelier to be a new centre, but many are drawn at once.
    found = points[:1]
    for wanted in np.geomspace(1, count, SEEDING_ROUNDS + 1)[1:].round().tolist() + [count] * 3:
        odds = nearest(found)[1].astype(float) ** 2
        if more := min(int(wanted) - len(found), int(np.count_nonzero(odds))):
            drawn = rng.choice(len(points), more, replace=False, p=odds / odds.sum())
            found = _in_order(np.concatenate([found, points[drawn]]))
    columns = np.ascontiguousarray(points.T, float)
    for _ in range(ITERATIONS):
        owners = nearest(found)[0]
        sizes = np.bincount(owners)
        sums = np.stack([np.bincount(owners, column) for column in columns], axis=1)
        found = _in_order((sums[sizes > 0] / sizes[sizes > 0, None]).round().astype(np.int16))
    return found


def _in_order(found: Features) -> Features:
    distinct = np.unique(found, axis=0)
    return np.asarray(distinct[distinct.sum(axis=1).argsort(kind="stable")])
