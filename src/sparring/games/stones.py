"""What the games of placing stones on a small board share: Othello, Connect Four and Hex."""

import functools
import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from sparring.errors import UsageError
from sparring.games.core import States, draw_seed
from sparring.games.diagrams import Diagram, Square, with_coordinates
from sparring.games.game import PASS, Game

STONES = {"x": 1, "*": 1, "b": 1, "o": -1, "w": -1, "-": 0, ".": 0}
PASSES = (PASS, "pa", "ps")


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

    def split(self, text: str) -> list[str]:
        return self._tokens.findall(text.lower())

    @functools.cached_property
    def _tokens(self) -> re.Pattern[str]:
        """A move's name, longest first, or else whatever stands before the next separator."""
        names = sorted({*self.action_names, *PASSES}, key=len, reverse=True)
        return re.compile("|".join(map(re.escape, names)) + r"|[^\s,;\"-]+")

    def join(self, names: Sequence[str]) -> str:
        return "".join(name for name in names if name != PASS)

    def write(self, moves: Sequence[int], start: States | None = None) -> list[str]:
        return [self.action_names[action] for action in moves]

    def spelled(self, name: str) -> str | None:
        name = PASS if name.lower() in PASSES else name.lower()
        return name if name in self._numbers else None

    def may_hide_pass(self, name: str) -> bool:
        return self.pass_action >= 0

    def position(self, text: str) -> States | None:
        is_diagram = len(text) > self.cells and {*"".join(text.lower().split())[:8]} <= {*STONES}
        return parse_diagram(self, text.partition(";")[0]) if is_diagram else None

    def to_solve(self, text: str) -> States:
        return parse_diagram(self, text)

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


def parse_diagram(game: Game, text: str) -> States:
    """As OBF and GGF write one: the squares from a1 on, then the side to move, in any case."""
    text = "".join(text.lower().split())
    if strange := [letter for letter in text if letter not in STONES]:
        raise UsageError(
            f"{strange[0]!r} is not a square of {game.name}; write a board as X, O and - and then "
            "the side to move. `analyze` takes moves, and --game chooses another game"
        )
    if len(text) != game.cells + 1 or not STONES[text[-1]]:
        raise UsageError(
            f"expected {game.cells} squares and then X or O to move for {game.name}, "
            f"but found {len(text)} letters ending in {text[-1:].upper()}"
        )
    *cells, side = (STONES[letter] for letter in text)
    return game.arranged([*cells, int(side < 0)])
