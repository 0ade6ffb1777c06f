"""Othello on 8x8."""

from sparring.games.stones import StoneGame


class Othello(StoneGame):
    record_format = "sparring.games.othello.records:Ggf"
    protocols = ("gtp", "nboard")
