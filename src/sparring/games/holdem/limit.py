"""One form of the game, and what its states hold. native/games/holdem has the rules."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from sparring.games.core import Floats, States
from sparring.games.holdem.native import native

if TYPE_CHECKING:
    from sparring._holdem import Limit as NativeLimit

Ints = NDArray[np.int32]

FOLD, CALL, RAISE = range(3)
SMALL_BLIND, BIG_BLIND = 5, 10
ROUNDS = ("preflop", "flop", "turn", "river")
BOARD_CARDS = (0, 3, 4, 5)  # by round
CARDS = tuple(rank + suit for rank in "23456789TJQKA" for suit in "cdhs")  # by chance's action
STRENGTH_DEALS = 200


@dataclass(frozen=True)
class Betting:
    round: Ints  # [N], which at a showdown is the number of rounds
    raises: Ints  # [N], in this round
    folded: NDArray[np.bool_]  # [N, players]
    spent: Ints  # [N, players]


@dataclass(frozen=True)
class Limit:
    players: int
    rounds: int

    @property
    def seats(self) -> tuple[str, ...]:
        blinds = "small blind", "big blind"
        return blinds[::-1] if self.players == 2 else (*blinds, "button")

    @property
    def native(self) -> NativeLimit:
        return native.Limit(self.players, self.rounds)

    def cards(self, states: States) -> NDArray[np.int8]:
        """[N, cards] in the order of the deal: two for each seat, and the board. -1 is undealt."""
        count = 2 * self.players + BOARD_CARDS[self.rounds - 1]
        return np.ascontiguousarray(states).view(np.int8)[:, :count] - np.int8(1)

    def betting(self, states: States) -> Betting:
        numbers = self.native.betting(states)
        folded = (numbers[:, 2:3] >> np.arange(self.players) & 1).astype(bool)
        return Betting(numbers[:, 0], numbers[:, 1], folded, numbers[:, 3 : 3 + self.players])

    def strengths(self, states: States) -> Floats:
        """[N]: each mover's chance of beating one random hand at the showdown, to about 0.03."""
        return self.native.strengths(states, STRENGTH_DEALS)[:, 0]
