"""Othello on 6x6."""

from sparring.games.stones import StoneGame


class Othello6(StoneGame):
    pass
