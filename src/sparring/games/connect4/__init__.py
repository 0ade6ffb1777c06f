"""Connect Four."""

from sparring.games.stones import StoneGame


class Connect4(StoneGame):
    pass
