"""Blackjack under any house's rules: `blackjack`, or `blackjack(decks=1,hit_soft_17=true)`."""

from sparring.games.blackjack.chart import BasicStrategy
from sparring.games.blackjack.house import House
from sparring.games.game import Game


class Blackjack(Game):
    in_points = True
    good_bot = "basic"

    def __init__(self, name: str, house: House) -> None:
        super().__init__(name, house.layout())
        self._house = house
        self.charter = basic = BasicStrategy(self, house)
        self.strategies = {"dealer": basic.as_dealer, "basic": basic.best}

    @classmethod
    def with_parameters(cls, name: str, parameters: str) -> "Blackjack":
        return cls(name, House.read(parameters))

    @property
    def id(self) -> str:
        unusual = self._house.unusual()
        return f"{self.name}({','.join(unusual)})" if unusual else self.name
