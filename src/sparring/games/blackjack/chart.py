"""Strategies as the table that players know, by the first two cards and the upcard."""

import functools

import numpy as np
from numpy.typing import NDArray

from sparring.games.blackjack import dealer
from sparring.games.blackjack.analysis import Analysis, Valued
from sparring.games.blackjack.cards import (
    ACE,
    DOUBLE,
    HIT,
    RANK_NAMES,
    RANKS,
    STAND,
    Counts,
    is_soft,
    total,
)
from sparring.games.blackjack.house import House
from sparring.games.charts import Chances, Chart
from sparring.games.core import Floats, States
from sparring.games.game import Game

MARKS = ("S", "H", "D", "P", "R")  # by move
LEGEND = {
    "H": "hit",
    "S": "stand",
    "D": "double, or else hit",
    "Ds": "double, or else stand",
    "P": "split",
    "R": "surrender",
}
ACE_LAST = (*range(ACE + 1, RANKS), ACE)
HARD, SOFT = range(5, 20), range(13, 21)  # the totals of two cards that are no pair or natural
OBSERVED_STEP = 0.25  # every number in an observation is a multiple of this


class BasicStrategy:
    def __init__(self, game: Game, house: House) -> None:
        self._game, self._house = game, house

    @functools.cached_property
    def analysis(self) -> Analysis:
        return Analysis(self._game, self._house)

    def best(self, states: States) -> Floats:
        return self._best_chances[self._places(states)]

    def as_dealer(self, states: States) -> Floats:
        """By the dealer's own rule, with no doubling or splitting."""
        hits = dealer.draws(self._counts[self._places(states)], self._house.hit_soft_17)
        return np.eye(self._game.actions, dtype=np.float32)[np.where(hits, HIT, STAND)]

    def exploitability(self, chances: Chances) -> float:
        return self._best.value - self.analysis.of(chances).value

    def chart(self, chances: Chances) -> Chart:
        valued, hands = self.analysis.of(chances), self.analysis.hands[0].counts
        totals, soft, sizes = total(hands), is_soft(hands), hands.sum(axis=1)
        is_pair = (sizes == 2) & (hands.max(axis=1) == 2)
        played = valued.chances[0] * self.analysis.hands[0].decides[..., None]

        def row(chosen: NDArray[np.bool_]) -> tuple[str, ...]:
            """The move of most of these hands. What follows "or else" is that of three cards."""
            like = (totals == totals[chosen][0]) & (soft == soft[chosen][0]) & (sizes == 3)
            votes, longer = played[chosen].sum(axis=0), played[like].sum(axis=0)
            moves = len(MARKS) - 1 - votes[:, ::-1].argmax(axis=1)  # the later of two that tie
            stands = (moves == DOUBLE) & (longer[:, STAND] > longer[:, HIT])
            return tuple("Ds" if stands[up] else MARKS[moves[up]] for up in ACE_LAST)

        plain = (sizes == 2) & ~is_pair
        sections = {
            "hard": {str(n): row(plain & ~soft & (totals == n)) for n in HARD},
            "soft": {str(n): row(plain & soft & (totals == n)) for n in SOFT},
            "pairs": {
                f"{RANK_NAMES[rank]},{RANK_NAMES[rank]}": row(is_pair & (hands[:, rank] == 2))
                for rank in ACE_LAST
            },
        }
        return Chart(valued.value, tuple(RANK_NAMES[up] for up in ACE_LAST), sections, LEGEND)

    @functools.cached_property
    def _best(self) -> Valued:
        return self.analysis.best()

    @functools.cached_property
    def _best_chances(self) -> Floats:
        every = zip(self.analysis.hands, self._best.chances, strict=True)
        return np.concatenate([its[hands.decides] for hands, its in every], dtype=np.float32)

    @functools.cached_property
    def _counts(self) -> Counts:
        return np.concatenate([it.counts[it.decides.nonzero()[0]] for it in self.analysis.hands])

    def _places(self, states: States) -> NDArray[np.intp]:
        """Among all the analysed decisions, of those that look the same to the player."""
        keys, order = self._index
        return np.asarray(order[np.searchsorted(keys, self._keys(states))])

    @functools.cached_property
    def _index(self) -> tuple[NDArray[np.int64], NDArray[np.intp]]:
        keys = np.concatenate([self._keys(hands.states) for hands in self.analysis.hands])
        return np.unique(keys, return_index=True)

    def _keys(self, states: States) -> NDArray[np.int64]:
        """Hashes of what the player observes."""
        seen = self._game.observe(states).reshape(-1, self._game.cells) / OBSERVED_STEP
        return np.asarray(seen.astype(np.int64) @ self._hash_weights)

    @functools.cached_property
    def _hash_weights(self) -> NDArray[np.int64]:
        return np.random.default_rng(0).integers(2**63, size=self._game.cells)
