"""The inverse of a ladder's information matrix, at a cost in proportion to its checkpoints.

A checkpoint meets only its neighbours and a few fixed opponents, so the matrix is a narrow band
with a dense border. The band is solved by Cholesky, and the border through its Schur complement.
"""

import functools
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import linalg

from sparring.evaluator.ladder.results import number_of

FEW_PLAYERS = 100  # up to here, all are in the border
WIDEST_BAND = 32

Vector = NDArray[np.float64]
Indices = NDArray[np.intp]


class Layout:
    """Which free players are in the band, in order, and which in the border."""

    def __init__(
        self, names: Sequence[str], free: NDArray[np.bool_], a: Indices, b: Indices
    ) -> None:
        self.a, self.b = a, b
        numbers = np.array([number_of(name) or 0 for name in names])
        banded = free & (numbers > 0) & (len(names) > FEW_PLAYERS)
        rank = np.argsort(np.argsort(numbers))
        far = banded[a] & banded[b] & (np.abs(rank[a] - rank[b]) > WIDEST_BAND)
        banded[np.where(rank[a] > rank[b], a, b)[far]] = False  # as after a rollback
        band, border = np.flatnonzero(banded), np.flatnonzero(free & ~banded)
        self.order = np.concatenate([band[np.argsort(rank[band])], border])
        self.band = len(band)
        self.place = np.full(len(names), len(self.order))  # anchors share one place, past the end
        self.place[self.order] = np.arange(len(self.order))


class Covariance:
    """Of all the players' ratings, given each pairing's information. An anchor's entries are 0."""

    def __init__(self, layout: Layout, information: Vector) -> None:
        self._layout = layout
        n, size = layout.band, len(layout.order)
        low, high = np.sort([layout.place[layout.a], layout.place[layout.b]], axis=0)
        diagonal = np.bincount(np.append(low, high), np.tile(information, 2), size)[:size]
        inside, across = high < n, (high >= n) & (high < size)
        band = np.zeros(((high - low)[inside].max(initial=0) + 1, n))
        band[0] = diagonal[:n]
        np.subtract.at(band, ((high - low)[inside], low[inside]), information[inside])
        border = np.zeros((size, size - n))  # the matrix's last columns
        np.subtract.at(border, (low[across], high[across] - n), information[across])
        corner = border[n:] + border[n:].T + np.diag(diagonal[n:])
        self._factor = linalg.cholesky_banded(band, lower=True) if n else band
        self._pull = self._solve_band(border[:n])  # of each border player on the band
        self._corner = np.linalg.inv(corner - border[:n].T @ self._pull)
        self._columns: dict[int, Vector] = {}

    def times(self, vector: Vector) -> Vector:
        order, n = self._layout.order, self._layout.band
        band, border = vector[order[:n]], vector[order[n:]]
        border = self._corner @ (border - band @ self._pull)
        product = np.zeros(len(vector))
        product[order] = np.concatenate([self._solve_band(band) - self._pull @ border, border])
        return product

    @functools.cached_property
    def variances(self) -> Vector:
        everyone = np.arange(len(self._layout.place))
        return self.nearby(everyone, everyone)

    def nearby(self, a: Indices, b: Indices) -> Vector:
        """The entries for players who have met, or are one and the same."""
        n, size = self._layout.band, len(self._layout.order)
        low, high = np.sort([self._layout.place[a], self._layout.place[b]], axis=0)
        inside, across = high < n, (high >= n) & (high < size)
        entries = np.zeros(len(low))
        entries[across] = self._border[low[across], high[across] - n]
        low, high = low[inside], high[inside]
        through_border = (self._pull[low] * self._border[high]).sum(axis=1)
        entries[inside] = self._band[high - low, low] - through_border
        return entries

    def entry(self, a: int, b: int) -> float:
        """For any two. It is quick when `a` is the same in many calls, or one is in the border."""
        n, (first, second) = self._layout.band, self._layout.place[[a, b]]
        if max(first, second) == len(self._layout.order):
            return 0.0
        if max(first, second) >= n:
            return float(self._border[min(first, second), max(first, second) - n])
        if a not in self._columns:
            self._columns = {a: self.times(np.eye(1, len(self._layout.place), a)[0])}
        return float(self._columns[a][b])

    def of_sum(self, players: Indices, weights: Vector) -> float:
        """The variance of a weighted sum of checkpoints, in a fit where none has met another."""
        n, places = self._layout.band, self._layout.place[players]
        banded, shared = places < n, np.zeros(len(self._corner) + 1)
        shared[places[~banded] - n] = weights[~banded]
        places, weights = places[banded], weights[banded]
        shared = shared[:-1] - weights @ self._pull[places]
        return float(weights**2 @ self._band[0, places] + shared @ self._corner @ shared)

    @functools.cached_property
    def _border(self) -> Vector:
        return np.concatenate([-self._pull @ self._corner, self._corner])

    @functools.cached_property
    def _band(self) -> Vector:
        """The band of the band's own inverse, by Takahashi's recurrence (1973)."""
        factor, width = self._factor, len(self._factor)
        if width == 1:
            return factor**-2.0
        inverse, window = np.zeros_like(factor), np.zeros((width, width))
        for j in reversed(range(factor.shape[1])):
            window[1:, 1:] = window[:-1, :-1].copy()
            below = factor[1:, j] / factor[0, j]
            window[0, 1:] = window[1:, 0] = -window[1:, 1:] @ below
            window[0, 0] = factor[0, j] ** -2.0 - below @ window[0, 1:]
            inverse[:, j] = window[0]
        return inverse

    def _solve_band(self, right: Vector) -> Vector:
        if not right.size:
            return right
        return np.asarray(linalg.cho_solve_banded((self._factor, True), right))
