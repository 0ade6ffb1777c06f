"""The interface that an arena plays through."""

from abc import abstractmethod
from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from sparring.games import Floats, Game, States
from sparring.games.abstraction import TableStrategy
from sparring.play.analysis import SearchListener
from sparring.play.clocks import Clock

Actions = NDArray[np.int64]
RESIGN = -2  # in place of an action; only outside engines do it


@dataclass
class Conditions:
    """Of a player's next moves. It shares them with its wrappers, and bots pay them no heed."""

    clock: Clock | None = None  # its own, as it stands before the move
    listener: SearchListener | None = None
    start: States | None = None  # from which an outside engine's game began, unless the usual one
    depth: int = 0  # how far ahead an Othello program asks a network to look
    is_disputed: bool = False  # whether a Go engine has to capture the stones that it calls dead


def even_chances(game: Game, states: States) -> Floats:
    """[N, actions], of a move at random."""
    legal = game.legal(states)
    return np.asarray(legal / legal.sum(axis=1, keepdims=True), np.float32)


class Player(AbstractContextManager["Player"]):
    one_game_at_a_time = False  # whether it thinks better when it is not moved between games
    timed = False  # whether its moves depend on how fast the machine is, with no clock too
    is_outside = False  # whether it is another program
    threads = megabytes = 1  # that its search may use
    counts_visits = False  # whether it tells a listener of a tree search
    table: TableStrategy | None = None  # if it plays just as one says
    solved_empties = 0  # what its `solve` option says

    def __init__(self, game: Game) -> None:
        self.game = game
        self.conditions = Conditions()

    @abstractmethod
    def choose(self, states: States, histories: Sequence[Sequence[int]], seed: int) -> Actions:
        """A legal action or RESIGN in each; histories[i] is the moves that led to states[i]."""

    def chances(self, states: States) -> Floats | None:
        """[N, actions]: with which choose() gives each move, if it can state them exactly."""
        return None

    def equip(self, threads: int, megabytes: int) -> None:
        """As its `threads` and `memory` options, for which a bot has no use."""

    def files(self) -> list[Path]:
        """The files and folders that its moves may depend on, besides a model. Not all exist."""
        return []

    def dead_stones(self, history: Sequence[int]) -> frozenset[int] | None:
        """The cells that it calls dead after this game of Go. None leaves it to the scorer."""
        return None

    def outside_cpu_seconds(self) -> float:
        """What the processes that it started have used so far."""
        return 0.0

    def close(self) -> None:
        """Ends any process that the player started."""

    def __exit__(self, *_: object) -> None:
        self.close()
