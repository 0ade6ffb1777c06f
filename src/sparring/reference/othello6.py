"""Othello on 6x6."""

from sparring.reference.othello import Othello

START = Othello.start(6)
