"""Strategies as the table that players know, by the first two cards and the upcard."""

import functools

import numpy as np
from numpy.typing import NDArray

from sparring.games.blackjack.analysis import Analysis
from sparring.games.blackjack.cards import (
    ACE,
    DOUBLE,
    HIT,
    ONE_CARD,
    RANK_NAMES,
    RANKS,
    STAND,
    Doubles,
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
        keys, chances = self._best_by_key
        return np.asarray(chances[np.searchsorted(keys, self._keys(states))])

    def chart(self, chances: Chances) -> Chart:
        valued, hands = self.analysis.of(chances), self.analysis.hands[0].counts
        totals, soft, sizes = total(hands), is_soft(hands), hands.sum(axis=1)
        is_pair = (sizes == 2) & (hands.max(axis=1) == 2)
        weighted = valued.chances[0] * self._frequencies()[..., None]

        def row(chosen: NDArray[np.bool_]) -> tuple[str, ...]:
            """The likeliest move of these hands. If they may not double, what longer ones do."""
            like = (totals == totals[chosen][0]) & (soft == soft[chosen][0]) & (sizes == 3)
            moves, longer = weighted[chosen].sum(axis=0).argmax(axis=1), weighted[like].sum(axis=0)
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

    def _frequencies(self) -> Doubles:
        """[rows, upcards]: the ways to pick each unsplit hand's cards from the shoe."""
        from scipy.special import comb  # slow to load

        hands = self.analysis.hands[0]
        return np.asarray(comb(hands.shoe - ONE_CARD, hands.counts[:, None]).prod(axis=2))

    @functools.cached_property
    def _best_by_key(self) -> tuple[NDArray[np.int64], Floats]:
        every = zip(self.analysis.hands, self.analysis.best().chances, strict=True)
        parts = [(self._keys(hands.states), chances[hands.decides]) for hands, chances in every]
        keys, chances = map(np.concatenate, zip(*parts, strict=True))
        order = np.argsort(keys)
        return keys[order], chances[order].astype(np.float32)

    def _keys(self, states: States) -> NDArray[np.int64]:
        """Hashes of what the player observes."""
        seen = self._game.observe(states).reshape(-1, self._game.cells) / OBSERVED_STEP
        return np.asarray(seen.astype(np.int64) @ self._hash_weights)

    @functools.cached_property
    def _hash_weights(self) -> NDArray[np.int64]:
        return np.random.default_rng(0).integers(2**63, size=self._game.cells)
