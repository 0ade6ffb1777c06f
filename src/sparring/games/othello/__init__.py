"""Othello on 8x8."""

from sparring.games.stones import StoneGame


class Othello(StoneGame):
    protocols = ("gtp", "nboard")
