"""The exact value of any strategy, and the best strategy, by summing over every card.

Three facts keep the sums small. Cards that are not seen may be dealt in any order, so the hole card
is dealt last, and a value counts only the deals in which the dealer has no natural. A strategy
plays each split hand by that hand alone, so the others' draws do not change its value. And all that
an earlier hand tells of the shoe is whether it was split again.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from sparring.games.blackjack import dealer
from sparring.games.blackjack.cards import (
    ACE,
    DECK,
    DOUBLE,
    HIT,
    ONE_CARD,
    RANKS,
    SPLIT,
    STAND,
    SURRENDER,
    Counts,
    Doubles,
    distinct,
    drawing,
    is_ace_and_ten,
    total,
)
from sparring.games.blackjack.hands import LAST_PAIR, Hands
from sparring.games.blackjack.house import BET, PAYOUTS, House
from sparring.games.core import Floats, States
from sparring.games.game import Game

STATES_AT_ONCE = 8192  # that a strategy is asked about


@dataclass(frozen=True)
class _Tree:
    """Hands, with what does not depend on a strategy. Arrays are [rows, upcards, shoes]: shoe n has
    lost n more cards of the rank that was split.
    """

    hands: Hands
    shoes: Counts  # [upcards, shoes, RANKS], before the hand is dealt
    legal: NDArray[np.bool_]  # [rows, upcards, moves]; a hand with no decision stands
    clear: Doubles  # the chance that the dealer has no natural
    standing: Doubles  # what a bet of 1 brings back, itself included, so that a bust brings 0


@dataclass(frozen=True)
class Valued:
    value: float  # of a round, in bets
    chances: list[Doubles]  # for each of Analysis.hands: [rows, upcards, moves]


class Analysis:
    def __init__(self, game: Game, house: House) -> None:
        self._game, self._house, self.shoe = game, house, house.decks * DECK
        splits = range(RANKS) if house.split_hands > 1 else ()
        self.hands = [Hands(game, self.shoe, house.split_hands, card) for card in (None, *splits)]
        shoes = [self._shoes(each) for each in self.hands]
        left = [some - each.counts[:, None] for each, some in zip(self.hands, shoes, strict=True)]
        every = np.concatenate([each.reshape(-1, RANKS) for each in left])
        firsts, kinds = distinct(self.shoe - every)
        outcomes = dealer.outcomes(every[firsts].clip(min=0), house.hit_soft_17)
        parts = np.split(kinds, np.cumsum([each.size // RANKS for each in left])[:-1])
        self._trees = [
            self._tree(hands, some, outcomes[part])
            for hands, some, part in zip(self.hands, shoes, parts, strict=True)
        ]
        self._split_trees = self._trees[1:]  # by the rank that was split

    def best(self) -> Valued:
        """A split hand is played as is best when just two cards of its rank have gone."""
        return self._valued([None] * len(self.hands))

    def of(self, strategy: Callable[[States], Floats]) -> Valued:
        """`strategy` gives the chance of each move, and must go by the observation alone."""
        return self._valued([self._asked(strategy, tree) for tree in self._trees])

    def _shoes(self, hands: Hands) -> Counts:
        """Each split that could follow the first takes up to two more cards: see _split()."""
        if hands.card is None:
            return hands.shoe[None]
        gone = np.arange(1 if hands.card == ACE else 2 * self._house.split_hands - 3)
        return np.asarray(hands.shoe - gone[:, None] * ONE_CARD[hands.card])

    def _tree(self, hands: Hands, shoes: Counts, outcomes: Doubles) -> _Tree:
        outcomes = outcomes.reshape(len(hands.counts), len(shoes), RANKS, -1)
        back = 1 + np.sign(total(hands.counts)[:, None] - dealer.TOTALS)
        legal = np.zeros((*hands.decides.shape, self._game.actions), bool)
        legal[..., STAND] = True
        legal[hands.decides] = self._game.legal(hands.states)
        standing = np.einsum("hsuo,ho->hus", outcomes, back)
        clear = outcomes.sum(axis=3).swapaxes(1, 2)
        return _Tree(hands, shoes - ONE_CARD[:, None], legal, clear, standing)

    def _asked(self, strategy: Callable[[States], Floats], tree: _Tree) -> Doubles:
        chances, states = tree.legal.astype(np.float64), tree.hands.states
        if len(states):
            parts = np.array_split(states, 1 + len(states) // STATES_AT_ONCE)
            chances[tree.hands.decides] *= np.concatenate([strategy(each) for each in parts])
        return np.asarray(chances / chances.sum(axis=2, keepdims=True))

    def _valued(self, given: list[Doubles | None]) -> Valued:
        """With None, the best moves are chosen."""
        tree, splits, played = self._trees[0], np.zeros((RANKS, RANKS)), []
        for card, its_chances in enumerate(given[1:]):
            splits[card], chances = self._after_split(card, its_chances)
            played.append(chances)
        first, second = tree.hands.dealt.T
        values, chances = _backed_up(tree, given[0], splits[first])
        back, clear = values[tree.hands.levels[0], :, 0], tree.clear[tree.hands.levels[0], :, 0]
        is_natural = is_ace_and_ten(tree.hands.counts[tree.hands.levels[0]])
        back[is_natural] = 1 + clear[is_natural] * PAYOUTS[self._house.pays] / BET
        dealing = drawing(self.shoe)[first] * np.where(first == second, 1, 2)
        dealing *= drawing(self.shoe - ONE_CARD[first])[np.arange(len(first)), second]
        upcards = drawing(self.shoe - ONE_CARD[first] - ONE_CARD[second])
        return Valued(float(dealing @ (upcards * back).sum(axis=1)) - 1, [chances, *played])

    def _after_split(self, card: int, given: Doubles | None) -> tuple[Doubles, Doubles]:
        """[upcards]: what splitting wins. And the chances with which the hands are played."""
        tree = self._split_trees[card]
        values, chances = _backed_up(tree, given, None)
        won = (values - tree.clear)[tree.hands.levels[0]]
        resplits = chances[card, :, SPLIT]
        if given is not None:
            return self._split(card, won, resplits), chances
        without = self._split(card, won, resplits)
        won[card] = 0
        again = self._split(card, won, np.ones(RANKS))
        is_better = tree.legal[card, :, SPLIT] & (again > without)
        chances[card, is_better] = np.arange(self._game.actions) == SPLIT
        return np.where(is_better, again, without), chances

    def _split(self, card: int, won: Doubles, resplits: Doubles) -> Doubles:
        """`won` is by each hand of two cards, and leaves out the times that it is split again."""
        seconds = drawing(self._split_trees[card].shoes - ONE_CARD[card])
        kept = np.einsum("usc,cus->us", seconds, won[:LAST_PAIR])
        last = kept + seconds[..., card] * (won[LAST_PAIR] - won[card])
        most = 2 if card == ACE else self._house.split_hands

        def rest(hands: int, waiting: int, gone: int) -> Doubles:
            """What the hands that are waiting for a second card win together."""
            if hands == most or not waiting:
                return np.asarray(waiting * last[:, gone])
            again = seconds[:, gone, card] * resplits
            # The deals in which this hand is not split are all deals, less those in which it is.
            if_not = rest(hands, waiting - 1, gone) - again * rest(hands, waiting - 1, gone + 1)
            return np.asarray(
                kept[:, gone] + if_not + again * rest(hands + 1, waiting + 1, gone + 1)
            )

        return rest(2, 2, 0)


def _backed_up(
    tree: _Tree, given: Doubles | None, splits: Doubles | None
) -> tuple[Doubles, Doubles]:
    """What each hand brings back, and the chances of its moves, from the longest hands down.

    `splits` [rows of two cards, upcards] is what splitting wins. Without it a split counts as
    winning nothing, and is never chosen.
    """
    hands, legal, moves = tree.hands, tree.legal.copy(), np.arange(tree.legal.shape[2])
    legal[..., SPLIT] &= splits is not None
    bust = np.zeros_like(tree.standing[:1])  # the last row
    standing = np.concatenate([tree.standing, bust])
    values, chances = np.zeros_like(standing), np.zeros(legal.shape)
    for level in reversed(hands.levels):
        draws, clear = drawing(tree.shoes - hands.counts[level, None, None]), tree.clear[level]
        worth = np.empty((*clear.shape, len(moves)))
        worth[..., STAND] = standing[level]
        worth[..., HIT] = np.einsum("husc,hcus->hus", draws, values[hands.after[level]])
        one_card = np.einsum("husc,hcus->hus", draws, standing[hands.after[level]])
        worth[..., DOUBLE] = 2 * one_card - clear
        worth[..., SPLIT], worth[..., SURRENDER] = clear, clear / 2
        if splits is not None and level == hands.levels[0]:
            worth[..., SPLIT] += splits[..., None]
        if given is None:
            best = np.where(legal[level], worth[:, :, 0], -np.inf).argmax(axis=2)
            chances[level] = best[..., None] == moves
        else:
            chances[level] = given[level]
        values[level] = np.einsum("husm,hum->hus", worth, chances[level])
    return values[:-1], chances
