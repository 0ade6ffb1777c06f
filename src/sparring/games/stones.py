"""What the games of placing stones on a small board share: Othello, Connect Four and Hex."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from sparring.games.core import States, draw_seed
from sparring.games.diagrams import Diagram, Square, with_coordinates
from sparring.games.game import PASS, Game


class StoneGame(Game):
    good_bot = "alphabeta:depth=8"
    style_leaves, judging_depth, can_prune = 3000, 3, True
    is_terse, separator = True, " "
    protocols: tuple[str, ...] = ("gtp",)

    @property
    def typical_length(self) -> int:
        return self.cells

    def board(self, states: States) -> NDArray[np.int8]:
        """[N, cells]: +1 for player 0, -1 for player 1, 0 where empty."""
        return self.ownership(states)

    def join(self, names: Sequence[str]) -> str:
        return "".join(name for name in names if name != PASS)

    def write(self, moves: Sequence[int], start: States | None = None) -> list[str]:
        return [self.action_names[action] for action in moves]

    def own_board(self, state: States) -> list[list[str]]:
        return self.labelled(self.board(state))

    def diagram(self, state: States) -> Diagram:
        return with_coordinates(self.squares(state), self.columns)

    def squares(self, state: States) -> list[Square]:
        return [
            Square(self.cell_names[cell], cell % self.columns, cell // self.columns, stone)
            for cell, stone in enumerate(self.board(state)[0].tolist())
        ]

    @property
    def liking_images(self) -> NDArray[np.int64]:
        """A style likes to have its stones on certain cells."""
        return self.cell_images

    def liking_distances(self, states: States, others: States) -> NDArray[np.float64]:
        return np.asarray(np.linalg.norm(self.board(states) - self.board(others), axis=1))

    def random_positions(self, count: int, rng: np.random.Generator) -> States:
        """Each is from a game of its own."""
        states = self.start(count)
        lengths = rng.integers(self.cells, size=count)
        for ply in range(self.cells):
            following = self.play(states, self.random_moves(states, draw_seed(rng)))
            moving = (ply < lengths) & ~self.over(following)
            states[moving] = following[moving]
        return states
