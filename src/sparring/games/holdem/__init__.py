"""Fixed-limit Texas hold'em: `holdem`, `holdem(players=3)` and `flop-holdem`."""

from functools import partial

from sparring.errors import UsageError
from sparring.games.game import Game
from sparring.games.holdem.limit import BIG_BLIND, Limit
from sparring.games.holdem.local import local_gains
from sparring.games.holdem.response import HeadsUp
from sparring.games.holdem.styles import styles
from sparring.games.holdem.tables import Tables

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
        self.abstractor = Tables(limit, self.max_return)
        self.responder = HeadsUp(limit) if limit.players == 2 else None
        self.strategies = styles(self, limit)
        self.local_response = partial(local_gains, self, limit)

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
