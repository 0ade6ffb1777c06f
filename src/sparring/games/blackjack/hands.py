"""Every hand that the player can hold, and a position of the real game for each decision."""

import itertools

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sparring.games.blackjack.cards import (
    BEST,
    HIT,
    ONE_CARD,
    RANKS,
    SPLIT,
    Counts,
    distinct,
    hard_total,
    total,
)
from sparring.games.core import States
from sparring.games.game import Game
from sparring.games.interface import is_decision

BUST = -1  # in place of a row
LAST_PAIR = RANKS  # after a split, the row of a pair when there is no room to split it again
# None makes a natural, and a hand that is not bust cannot use up a deck's cards of these ranks.
SAFE_HOLES = (8, 7, 6)


class Hands:
    """Those of a round with no split, or else those that grow from one split card.

    Rows go by the number of cards. The first are those with two, whose ranks are in `dealt`. After
    a split, the row of such a hand is the rank of its second card.
    """

    def __init__(self, game: Game, shoe: Counts, most_hands: int, card: int | None) -> None:
        self._game, self.card = game, card
        if card is None:
            self.dealt = np.array([*itertools.combinations_with_replacement(range(RANKS), 2)])
        else:
            self.dealt = np.array([(card, second) for second in (*range(RANKS), card)])
        self.shoe = shoe if card is None else shoe - ONE_CARD[card]  # less the other hand's card
        self._grow()
        self._set_up(shoe, most_hands)

    def _grow(self) -> None:
        """Sets `counts`, the rows of each size as `levels`, and `after` [rows, next card]."""
        counts, after, start = [ONE_CARD[self.dealt].sum(axis=1)], [], 0
        self.levels: list[slice] = []
        while len(level := counts[-1]):
            self.levels.append(slice(start, start := start + len(level)))
            grown = level[:, None] + ONE_CARD
            is_kept = (hard_total(grown) <= BEST) & (total(level) < BEST)[:, None]
            is_kept &= (grown <= self.shoe).all(axis=2)
            firsts, kinds = distinct(grown[is_kept])
            counts.append(grown[is_kept][firsts])
            after.append(np.full(is_kept.shape, BUST))
            after[-1][is_kept] = start + kinds
        self.counts, self.after = np.concatenate(counts), np.concatenate(after)

    def _set_up(self, shoe: Counts, most_hands: int) -> None:
        """Sets `decides` [rows, upcards], and `states` for the places where that holds."""
        game = self._game
        states = np.zeros((len(self.counts), RANKS, game.words), np.uint64)
        self.decides = np.zeros(states.shape[:2], bool)
        is_possible = (self.counts[:, None] + ONE_CARD <= self.shoe).all(axis=2)
        if self.card is not None:
            is_possible[LAST_PAIR] &= shoe[self.card] - ONE_CARD[self.card] > most_hands

        def keep(rows: NDArray[np.intp], upcards: NDArray[np.intp], found: States) -> None:
            states[rows, upcards], self.decides[rows, upcards] = found, is_decision(game, found)

        rows, upcards = np.nonzero(is_possible[self.levels[0]])
        keep(rows, upcards, self._deal(rows, upcards, most_hands))
        for level in self.levels[:-1]:
            children = self.after[level, None]
            goes_on = self.decides[level, :, None] & (children != BUST)
            goes_on &= is_possible[children, np.arange(RANKS)[:, None]]
            rows, upcards, cards = np.nonzero(goes_on)
            grown = self.after[level][rows, cards]
            one = np.unique(grown * RANKS + upcards, return_index=True)[1]
            before = states[level][rows[one], upcards[one]]
            keep(grown[one], upcards[one], self._play(before, HIT, cards[one]))
        self.states = states[self.decides]

    def _deal(self, rows: NDArray[np.intp], upcards: NDArray[np.intp], most_hands: int) -> States:
        holes = [next(each for each in SAFE_HOLES if each not in (up, self.card)) for up in upcards]
        (first, second), start = self.dealt[rows].T, self._game.start(len(rows))
        if self.card is None:
            return self._play(start, first, upcards, second, holes)
        states = self._play(start, first, upcards, first, holes, SPLIT, second)
        for _ in range(most_hands - 2):
            again = (rows == LAST_PAIR) & is_decision(self._game, states)
            states[again] = self._play(states[again], SPLIT, self.card)
        return states

    def _play(self, states: States, *actions: ArrayLike) -> States:
        for action in actions:
            states = self._game.play(states, np.broadcast_to(action, len(states)))
        return states
