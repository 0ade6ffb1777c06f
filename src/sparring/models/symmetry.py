"""Where a board's symmetries take a network's inputs, units and outputs.

A layer with tied weights can also be computed with a fraction of the work. Take two mirrorings that
commute, which with their product and the identity make four symmetries. Arrange a layer's numbers
in four parts, so that each of those symmetries only exchanges whole parts. The layer is then a
convolution over the parts, and the Walsh-Hadamard transform turns a convolution into a product:
transform the inputs, multiply each part by a matrix of its own, and transform back. Those four
matrices have a quarter of the whole one's entries. With one mirroring it is two parts and a half.
"""

import itertools
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from sparring.games import Floats
from sparring.games.encoding import Encoding

Images = NDArray[np.int64]  # [symmetries, n]: where each symmetry takes each of n numbers


def side_by_side(*parts: Images) -> Images:
    starts = np.cumsum([0, *(part.shape[1] for part in parts)])
    return np.hstack([part + start for part, start in zip(parts, starts, strict=False)])


def unit_images(cell_images: Images, width: int) -> Images:
    """Unit g * sets + i goes to unit (s after g) * sets + i."""
    number = {tuple(image): s for s, image in enumerate(cell_images)}
    composed = np.array([[number[tuple(s[g])] for g in cell_images] for s in cell_images])
    sets = width // len(cell_images)
    return np.reshape(composed[:, :, None] * sets + np.arange(sets), (len(cell_images), width))


def table_images(encoding: Encoding, cell_images: Images, embedding: int) -> Images:
    """Of the numbers that a position reads from the patterns' tables, group after group."""
    by_pattern = encoding.groups_by_pattern
    return side_by_side(*(_entry_images(groups, cell_images, embedding) for groups in by_pattern))


def reading_orders(cells: list[int], cell_images: Images) -> Images:
    """How the symmetries that keep these cells together shuffle them. The first does not."""
    kept = [image for image in cell_images[:, cells].tolist() if set(image) == set(cells)]
    return np.unique([[cells.index(cell) for cell in image] for image in kept], axis=0)


def _entry_images(groups: list[list[int]], cell_images: Images, embedding: int) -> Images:
    orders = reading_orders(groups[0], cell_images)
    share, rest = divmod(embedding, len(orders))

    def names(image: NDArray[np.int64]) -> list[object]:
        """An entry is named by the cells that it reads."""
        found: list[object] = []
        for cells in image[groups]:
            found += [(tuple(cells[order]), i) for order in orders for i in range(share)]
            found += [(frozenset(cells), i) for i in range(rest)]
        return found

    number = {name: i for i, name in enumerate(names(cell_images[0]))}
    return np.array([[number[name] for name in names(image)] for image in cell_images])


def commuting_mirrors(cell_images: Images) -> list[int]:
    """1, 2 or 4 symmetries: the identity, a, b, and a after b. They move as many cells as any."""
    number = {tuple(image): s for s, image in enumerate(cell_images)}
    mirrors = [s for s, image in enumerate(cell_images) if s and number[tuple(image[image])] == 0]
    groups = [[0], *([0, a] for a in mirrors)]
    for a, b in itertools.combinations(mirrors, 2):
        if (both := number[tuple(cell_images[a][cell_images[b]])]) in mirrors:
            groups.append([0, a, b, both])
    return min(groups, key=lambda group: (-len(group), Parts(cell_images[group]).size))


def hadamard(parts: int) -> Floats:
    common_bits = np.bitwise_count(np.arange(parts)[:, None] & np.arange(parts))
    return np.where(common_bits % 2, -1, 1).astype(np.float32)


class Parts:
    """Numbers arranged in a part for each of the commuting mirrors whose images these are."""

    def __init__(self, images: Images) -> None:
        firsts = np.flatnonzero(images.min(axis=0) == np.arange(images.shape[1]))
        self.members: Images = images[:, firsts]  # [parts, size]
        self.count, self.size = self.members.shape
        # A number that a mirror leaves in place is a member twice. It takes the first of its slots.
        self.slots: NDArray[np.int64] = np.unique(self.members, return_index=True)[1]

    def padded_slots(self, size: int) -> NDArray[np.int64]:
        return np.asarray(self.slots // self.size * size + self.slots % self.size)


def layer_images(
    encoding: Encoding, count: int, inputs: int, embedding: int, width: int
) -> tuple[Images, Images, Sequence[Images]]:
    """Of a pattern network's inputs, its units and each head, under the first `count` symmetries.

    `inputs` counts those that do not come from the tables.
    """
    game = encoding.game
    cells, scalar = game.cell_images[:count], np.zeros((count, 1), np.int64)
    planes, rest = divmod(inputs, game.cells)
    read = [table_images(encoding, cells, embedding)] if encoding.groups else []
    values = scalar + np.arange(game.values)
    heads = [game.action_images[:count], values, *[cells, scalar] * game.has_ownership]
    return side_by_side(*read, *[cells] * planes, cells[:, :rest]), unit_images(cells, width), heads
