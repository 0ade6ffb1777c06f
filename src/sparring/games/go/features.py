"""The features of native/games/go/features.hpp, for a model file to compute."""

import itertools
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from sparring.models.graph import Features, Graph

KOMI_PLANE, KOMI_SCALE = 18, -2
LINES, PLACES, FOURS, NINES = 4, 10, 3**4, 3**9
ONE = 2  # the first feature of a shape, after the turn's and the komi's
FOUR = ONE + PLACES
NINE = FOUR + PLACES * FOURS


def features(graph: "Graph", observation: str, stages: int, size: int) -> "Features":
    op, seen, cells = graph.op, graph.op("Flatten", observation), np.arange(size * size)
    digits = op("Sub", graph.take(seen, cells), graph.take(seen, cells + len(cells)))
    komi = op("Mul", graph.take(seen, [KOMI_PLANE * len(cells)]), [0, KOMI_SCALE])
    numbers, amounts = [op("Add", op("Mul", komi, 0), [0, 1])], [op("Add", komi, [1, 0])]
    for tables, readings in (zip(*kind, strict=True) for kind in _kinds(size)):
        # A shape that is read in several ways counts as the one that is nearest to 0.
        places = np.reshape(readings, (len(tables), len(readings[0]), -1))
        powers = 3 ** np.arange(places.shape[2])[::-1]
        shapes = graph.sum(op("Mul", graph.take(digits, places), powers), 3)
        least = op("ReduceMin", op("Abs", shapes), axes=[2])
        nearest = op("Where", op("Equal", op("Abs", shapes), least), shapes, 0)
        amounts.append(op("Sign", graph.sum(nearest, 2)))
        numbers.append(op("Add", op("Flatten", least), tables))
    stage = graph.quotient(graph.sum(op("Abs", digits), 1, keep=True), stages, len(cells) + 1)
    return op("Concat", *numbers, axis=1), op("Concat", *amounts, axis=1), stage


def _kinds(size: int) -> list[list[tuple[int, list[NDArray[Any]]]]]:
    """For each square of each kind, its table and the ways in which its cells are read."""
    ones, fours, nines = ([*_squares(size, side)] for side in (1, 2, 3))

    def place(near: int, far: int) -> int:
        far = min(far, LINES - 1)
        return far * (far + 1) // 2 + min(near, far)

    return [
        [(ONE + place(*lines) - 1, [cells]) for cells, *lines in ones],
        [(FOUR + place(*lines) * FOURS, [cells]) for cells, *lines in fours],
        [(NINE, [np.rot90(x, k) for x in (c, c.T) for k in range(4)]) for c, _, _ in nines],
        [(NINE + (2 - (far > 0)) * NINES, [cells]) for cells, near, far in nines if not near],
    ]


def _squares(size: int, side: int) -> Iterator[tuple[NDArray[Any], int, int]]:
    """Each one's cells from the nearest corner, and its lines to the two nearest edges."""
    board, last = np.arange(size * size).reshape(size, size), size - side
    for row, column in itertools.product(range(last + 1), repeat=2):
        cells = board[row : row + side, column : column + side]
        cells = cells[:: -1 if 2 * row > last else 1, :: -1 if 2 * column > last else 1]
        near, far = min(row, last - row), min(column, last - column)
        yield (cells.T, far, near) if near > far else (cells, near, far)
