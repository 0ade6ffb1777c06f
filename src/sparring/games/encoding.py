"""Network inputs: a game's planes, and indices into the tables of its patterns."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sparring.errors import UsageError
from sparring.games.core import States, native
from sparring.games.game import Game
from sparring.games.interface import exchanges_players

MAX_PATTERNS = 64
MAX_ARRANGEMENTS = 3**native.MAX_PATTERN_CELLS  # of one pattern


class Encoding:
    """A pattern is a row of cell names. It and its symmetric images, the groups, share a table.

    A group reads as a number, first cell lowest. A cell's digit is 0 if it is empty, and otherwise
    counts from 1 which of the game's first planes, one for each kind of piece, has it.
    """

    def __init__(self, game: Game, patterns: Sequence[str], pieces: int | None = None) -> None:
        """`pieces` counts those planes, if not as the game does."""
        if len(patterns) > MAX_PATTERNS:
            raise UsageError(f"{len(patterns)} patterns is more than the limit of {MAX_PATTERNS}")
        self.game, self.pieces = game, pieces or game.pieces
        if game.has_bit_planes and self.pieces != game.pieces:
            raise UsageError(f"{game.name} has {game.pieces} kinds of piece, and not {pieces}")
        self.base = self.pieces + 1
        self.patterns = tuple(patterns)
        self.groups: list[list[int]] = []
        self.groups_by_pattern: list[list[list[int]]] = []
        self.table_size = 0
        self.tables: list[int] = []  # where each pattern's starts
        self.offsets: list[int] = []  # the same for each group
        for pattern in patterns:
            cells = _cells_of(game, pattern, self.pieces)
            images: dict[frozenset[int], list[int]] = {}
            for image in game.cell_images[:, cells].tolist():
                images.setdefault(frozenset(image), image)
            self.groups += images.values()
            self.groups_by_pattern.append(list(images.values()))
            self.tables.append(self.table_size)
            self.offsets += [self.table_size] * len(images)
            self.table_size += self.base ** len(cells)
        self.dtype = np.dtype(np.uint8 if game.has_bit_planes else np.float32)  # of the planes
        # What a piece on each cell adds to each group's number.
        self.worth = np.zeros((self.pieces, game.cells, len(self.groups)), np.float32)
        for group, cells in enumerate(self.groups):
            self.worth[:, cells, group] = np.outer(
                range(1, self.base), self.base ** np.arange(len(cells))
            )
        self.largest = np.array([self.base ** len(cells) - 1 for cells in self.groups], np.uint32)

    def __deepcopy__(self, _: dict[int, Any]) -> "Encoding":
        """It never changes, and holds the game, so a network's copies share it."""
        return self

    def in_each_orientation(self) -> tuple[list[tuple[int, ...]], list[int]]:
        """The groups and offsets of a classic model, which gives a turned board the same value.

        A symmetry that exchanges the players reads the other mover's table.
        """
        game = self.game
        reads = dict.fromkeys(
            (tuple(image[cells].tolist()), offset + int(swaps) * self.table_size)
            for (cells, *_), offset in zip(self.groups_by_pattern, self.tables, strict=True)
            for image, swaps in zip(game.cell_images, exchanges_players(game), strict=True)
        )
        return [cells for cells, _ in reads], [offset for _, offset in reads]

    def padded(self, groups: Sequence[Sequence[int]]) -> NDArray[np.int64]:
        """[groups, longest], filled up with one more cell, which stands for an empty one."""
        cells = np.full((len(groups), max(map(len, groups), default=0)), self.game.cells)
        for row, group in zip(cells, groups, strict=True):
            row[: len(group)] = group
        return cells

    def planes(self, states: States) -> NDArray[Any]:
        """The planes alone. A plugin's stored form is left in the 16 bits that it has."""
        return self.game.observations(states)

    def rows(self, planes: NDArray[Any]) -> NDArray[np.int32]:
        """[N, groups]: where each group's arrangement is in the tables."""
        pieces = planes[:, : self.pieces].reshape(len(planes), -1)
        numbers = (pieces @ np.concatenate(self.worth)).astype(np.int32)
        return np.asarray(np.clip(numbers, 0, self.largest) + self.offsets, np.int32)


def _cells_of(game: Game, pattern: str, pieces: int) -> list[int]:
    names = pattern.lower().split()
    for name in names:
        if name not in game.cell_names:
            raise UsageError(f"pattern {pattern!r}: {game.name} has no cell {name!r}")
    if pieces > game.planes:
        raise UsageError(f"patterns need a plane for each kind of piece, which {game.name} lacks")
    most = max(n for n in range(1, 17) if (pieces + 1) ** n <= MAX_ARRANGEMENTS)
    if not 1 <= len(set(names)) == len(names) <= most:
        raise UsageError(f"pattern {pattern!r} must name 1 to {most} different cells")
    return [game.cell_names.index(name) for name in names]
