"""Hex on 7x7."""

from sparring.games.core import States
from sparring.games.diagrams import Square
from sparring.games.stones import StoneGame

HEXAGON, ROW_HEIGHT = "M0 -.577L.5 -.289V.289L0 .577L-.5 .289V-.289z", 0.866


class Hex(StoneGame):
    def squares(self, state: States) -> list[Square]:
        """Each row is half a cell further right."""
        return [
            each._replace(x=each.x + each.y / 2, y=ROW_HEIGHT * each.y, outline=HEXAGON)
            for each in super().squares(state)
        ]
