"""Fixed-limit Texas hold'em: `holdem`, `holdem(players=3)` and `flop-holdem`."""

import functools

import numpy as np
from numpy.typing import NDArray

from sparring.errors import UsageError
from sparring.games.core import States
from sparring.games.game import Game, Moves
from sparring.games.holdem.acpc import read_match_state
from sparring.games.holdem.hands import spelt
from sparring.games.holdem.limit import BIG_BLIND, Limit
from sparring.games.holdem.local import local_gains
from sparring.games.holdem.phh import HandHistories
from sparring.games.holdem.response import HeadsUp
from sparring.games.holdem.styles import styles
from sparring.games.holdem.tables import Tables
from sparring.games.holdem.view import HandPresenter

FLOP = "flop-holdem"
LIMITS = {
    "": Limit(2, 4),
    "players=2": Limit(2, 4),
    "players=3": Limit(3, 4),
    "rounds=2": Limit(2, 2),
}


class Holdem(Game):
    in_points = True
    big_blind = BIG_BLIND
    good_bot = "strength"

    def __init__(self, name: str, limit: Limit) -> None:
        super().__init__(name, [limit.players, limit.rounds])
        self.limit, self.sides = limit, limit.seats
        self.name = FLOP if limit.rounds == 2 else name
        self.presenter = HandPresenter(self, limit)
        self.recorder = HandHistories(self, limit)
        self.read_match_state = functools.partial(read_match_state, self, limit)
        self.abstractor = Tables(limit, self.max_return)
        self.responder = HeadsUp(limit) if limit.players == 2 else None
        self.strategies = styles(self, limit)
        self.local_response = functools.partial(local_gains, self, limit)

    @classmethod
    def with_parameters(cls, name: str, parameters: str) -> "Holdem":
        if (limit := LIMITS.get("".join(parameters.split()))) is None:
            raise UsageError(
                f"there is no holdem({parameters:.40}); there are holdem, holdem(players=3) "
                f"and {FLOP}"
            )
        return cls(name, limit)

    @property
    def id(self) -> str:
        return self.name if self.players == 2 else f"{self.name}(players={self.players})"

    @property
    def preset(self) -> str:
        return self.name if self.players == 2 else f"{self.name}{self.players}"

    def holding(self, state: States) -> str:
        cards, first = self.limit.cards(state)[0], 2 * self.mover(state)[0]
        board = [card for card in cards[2 * self.players :] if card >= 0]
        return f"{spelt(cards[first : first + 2].tolist())} {spelt(board)}".strip()

    def lines_to(self, states: States, moves: Moves) -> NDArray[np.int64]:
        lines, holes = np.tile(np.array(moves, np.int64), (len(states), 1)), 2 * self.players
        lines[:, :holes] = self.limit.cards(states)[:, :holes]
        return lines
