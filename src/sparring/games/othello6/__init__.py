"""Othello on 6x6."""

from sparring.games.othello import Othello


class Othello6(Othello):
    pass
