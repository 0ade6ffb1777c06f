"""What a program that shows a search asks of it, and what it is told as the search goes on."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Analysis:
    among: tuple[int, ...] = ()  # the legal actions to choose from; with none, all
    lines: int = 1  # for so many of the best actions
    exhaustive: bool = False  # alpha-beta tries every move at every ply, so it misses no mate


@dataclass(frozen=True)
class Variation:
    line: list[int]  # an action, and what is expected to follow
    score: float  # for the mover, whose expected result is the tanh of it
    plies_left: int | None  # until the game is won or lost, where it has found that
    visits: int  # of the action, in a tree search
    prior: float


@dataclass(frozen=True)
class SearchInfo:
    """How far a search has come."""

    depth: int  # 0 until it has a move
    nodes: int
    variations: list[Variation]  # the best first


@dataclass(frozen=True)
class SearchListener:
    tell: Callable[[SearchInfo], bool]  # is called again and again, and ends the search with False
    seconds: float | None = None  # for this move, unless the player's spec allows it less
    analysis: Analysis = Analysis()
