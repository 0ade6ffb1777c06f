"""Hex on 7x7."""

from sparring.games.stones import StoneGame


class Hex(StoneGame):
    pass
