"""A built-in game that is not one of stones. To the search and the learner it is a plugin."""

import hashlib
import json
from collections.abc import Sequence
from typing import ClassVar, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sparring.errors import UsageError
from sparring.games.interface import BUNDLED, Floats, States
from sparring.games.plugin.description import Description
from sparring.games.plugin.game import PluginGame


class Square(NamedTuple):
    name: str  # a letter for its column and a number for its row, or in checkers only a number
    side: int  # +1 for player 0's piece, -1 for player 1's, and 0 for none
    piece: str = ""  # a character, where pieces are not plain stones


class BundledGame(PluginGame):
    """Each such game adds how people write its positions, and how it looks as text."""

    record_suffix: ClassVar[str]  # of the files that its games are kept in
    in_points: ClassVar[bool] = False  # whether people count what is won, and not how often
    first_spread: ClassVar[float] = 0  # of a linear value's weights before it learns
    usual_plies: int  # in a well-played game, dice included
    usual_decisions: int  # the same without the dice, and without a long drawn ending
    usual_depth: ClassVar[int]  # of a classic player that is given none
    style_depth: ClassVar[int] = 1  # the most of a generated style, which must move quickly
    judging_depth: ClassVar[int]  # after each move, for hints and reviews

    def __init__(self, name: str, start: list[int] | None = None, **shapes: object) -> None:
        """A game with parameters gives the layout that it starts from, and what that changes."""
        compiled = BUNDLED[name]
        about = json.loads(compiled.description()) | shapes
        about["methods"] += ["text", "position"]
        super().__init__(compiled.address(start), Description.of(name, about), None)
        self.native, self.styles = compiled(self), compiled.styles

    @classmethod
    def with_parameters(cls, name: str, parameters: str) -> "BundledGame":
        """`parameters` is what stood in brackets after its name."""
        if parameters:
            raise UsageError(f"{name} has no parameters")
        return cls(name)

    @property
    def id(self) -> str:
        return self.name

    def split(self, text: str) -> list[str]:
        """The turns and rolls in a transcript, as they are written."""
        raise NotImplementedError

    def join(self, names: Sequence[str]) -> str:
        return " ".join(names)

    def notation(self, state: States) -> str:
        """What position() reads."""
        raise NotImplementedError

    def arranged(self, layout: list[int], instead_of: States | None = None) -> States:
        """In Go it keeps the history of the state that it stands in for, and with that the ko."""
        parts = layout if instead_of is None else [*layout, int(self.key(instead_of)[0])]
        key = hashlib.blake2b(repr(parts).encode(), digest_size=8).digest()
        return self.native.arranged(layout, int.from_bytes(key), instead_of)

    def resumed(self, state: States) -> States:
        """People play on after an end that they did not claim. Any other end stays one."""
        return self.arranged(self.native.layout(state))

    def diagram(self, state: States) -> list[list[Square]]:
        """Rows from the top, for a page to draw. With none, it shows text()."""
        return []

    def squares_of(self, state: States, action: int) -> list[str]:
        """The names of those that a diagram marks for this move."""
        return []

    def action_name(self, state: States, action: int) -> str:
        return str(json.loads(self.show(state, action))["action_name"])

    def style_moves(self, states: States, seed: int, style: str) -> NDArray[np.int64]:
        return self.native.style_moves(states, seed, style)

    def minimax_moves(self, states: States, seed: int, depth: int) -> NDArray[np.int64]:
        return self.native.minimax_moves(states, seed, depth)

    def mix_moves(
        self, states: States, seed: int, weights: ArrayLike, depths: ArrayLike
    ) -> NDArray[np.int64]:
        return self.native.mix_moves(states, seed, weights, depths)

    def heuristics(self, states: States) -> Floats:
        return self.native.heuristics(states)

    def count_lines(self, states: States, depth: int) -> NDArray[np.uint64]:
        return np.array(
            [self.native.count_lines(each, depth) for each in states[:, None]], np.uint64
        )
