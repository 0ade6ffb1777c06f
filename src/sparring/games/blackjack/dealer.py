"""How the dealer's hand ends, exactly, for any cards that are left in the shoe."""

import numpy as np
from numpy.typing import NDArray

from sparring.games.blackjack.cards import (
    BEST,
    ONE_CARD,
    RANKS,
    Counts,
    Doubles,
    distinct,
    drawing,
    is_ace_and_ten,
    is_soft,
    total,
)

STANDS = 17
TOTALS = np.array([0, *range(STANDS, BEST + 1)])  # of the outcomes, where 0 is a bust
SHOES_AT_ONCE = 256  # which keeps their chances of every hand in the cache
NEVER = -100.0  # the logarithm of a count of 0


def draws(hands: Counts, hits_soft_17: bool) -> NDArray[np.bool_]:
    return np.asarray(total(hands) < STANDS + (hits_soft_17 & is_soft(hands)))


def outcomes(shoes: Counts, hits_soft_17: bool) -> Doubles:
    """[shoes, upcards, TOTALS]. Each shoe still has the upcard. A natural makes up the rest of 1.

    Every order of the same cards is equally likely, so a hand's chance is that of one order, times
    the number of orders in which the dealer can draw it.
    """
    hands, orders = _final_hands(hits_soft_17)
    # One order's chance is a product of falling factorials: one for each rank, over one for all.
    taken = np.column_stack([hands, hands.sum(axis=1)])
    columns, depths = np.nonzero(np.arange(taken.max()) < taken.max(axis=0)[:, None])
    powers = (taken[:, columns] > depths) * np.where(columns == RANKS, -1.0, 1.0)
    factors = np.column_stack([shoes, shoes.sum(axis=1)])[:, columns] - depths
    logs = np.where(factors > 0, np.log(factors.clip(min=1)), NEVER)
    parts = np.array_split(logs, 1 + len(logs) // SHOES_AT_ONCE)
    joint = np.concatenate([np.exp(each @ powers.T) @ orders for each in parts])
    upcards = drawing(shoes)[:, :, None]
    return np.asarray(joint.reshape(len(shoes), RANKS, -1) / np.where(upcards > 0, upcards, 1))


def _final_hands(hits_soft_17: bool) -> tuple[Counts, Doubles]:
    """All but a natural, and [hands, upcards * TOTALS]: the orders that begin and end so."""
    hands, orders = ONE_CARD, np.eye(RANKS)
    ends, their_orders = [], []
    while len(hands):
        grown = (hands[:, None] + ONE_CARD).reshape(-1, RANKS)
        firsts, kinds = distinct(grown)
        hands, summed = grown[firsts], np.zeros((len(firsts), RANKS))
        np.add.at(summed, kinds, orders.repeat(RANKS, axis=0))
        goes_on = draws(hands, hits_soft_17)
        is_end = ~goes_on & ~is_ace_and_ten(hands)
        ends.append(hands[is_end])
        their_orders.append(summed[is_end])
        hands, orders = hands[goes_on], summed[goes_on]
    final = np.concatenate(ends)
    outcome = np.where(total(final) > BEST, 0, total(final))[:, None, None] == TOTALS
    return final, (np.concatenate(their_orders)[:, :, None] * outcome).reshape(len(final), -1)
