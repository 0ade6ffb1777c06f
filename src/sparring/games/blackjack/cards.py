"""Hands as counts of cards. A rank is a card's points less one, which is also its action."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Counts = NDArray[np.int64]  # [..., RANKS]
Doubles = NDArray[np.float64]

RANKS, ACE, TEN = 10, 0, 9
RANK_NAMES = ("A", *map(str, range(2, RANKS + 1)))
BEST, SOFT_BONUS = 21, 10
ONE_CARD = np.eye(RANKS, dtype=np.int64)  # by rank
DECK = np.array([4] * TEN + [16])
STAND, HIT, DOUBLE, SPLIT, SURRENDER = range(5)


def hard_total(hands: Counts) -> NDArray[Any]:
    return np.asarray(hands @ np.arange(1, RANKS + 1))


def is_soft(hands: Counts) -> NDArray[np.bool_]:
    return np.asarray((hands[..., ACE] > 0) & (hard_total(hands) + SOFT_BONUS <= BEST))


def total(hands: Counts) -> NDArray[Any]:
    return np.asarray(hard_total(hands) + SOFT_BONUS * is_soft(hands))


def is_ace_and_ten(hands: Counts) -> NDArray[np.bool_]:
    return np.asarray((hands.sum(axis=-1) == 2) & (total(hands) == BEST))


def drawing(shoes: Counts) -> Doubles:
    """The chance that the next card is of each rank. A count below 0 stands for none."""
    left = shoes.clip(min=0)
    return np.asarray(left / left.sum(axis=-1, keepdims=True))


def distinct(counts: Counts) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The first row of each kind, and each row's kind. It is far quicker than np.unique by rows."""
    base = 64  # more than any hand has of a rank
    keys = counts @ base ** np.arange(RANKS)
    return np.unique(keys, return_index=True, return_inverse=True)[1:]
