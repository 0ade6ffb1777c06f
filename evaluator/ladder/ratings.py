"""Bradley-Terry ratings: A scores 1 / (1 + exp(rating B - rating A)) against B."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse, special
from scipy.sparse.csgraph import connected_components

from sparring.evaluator.ladder.covariance import Covariance, Layout
from sparring.evaluator.ladder.covariance import Vector as Vector
from sparring.evaluator.ladder.results import Pairing, players_of
from sparring.evaluator.scores import Z95
from sparring.heartbeat import beat

ELO = 400 / math.log(10)  # for each unit of log-odds
MAX_ITERATIONS = 200


@dataclass(frozen=True)
class Rating:
    """In Elo, with a 95% interval."""

    elo: float
    low: float
    high: float


@dataclass(frozen=True)
class Fit:
    """In log-odds, for the players that games connect to the anchors."""

    index: dict[str, int]
    ratings: Vector
    variances: Vector
    covariance: Covariance | None  # with one player held fixed, so only for differences

    def rating(self, name: str) -> Rating | None:
        if name not in self.index:
            return None
        i = self.index[name]
        elo, half = ELO * self.ratings[i], Z95 * ELO * math.sqrt(max(0, self.variances[i]))
        return Rating(float(elo), float(elo - half), float(elo + half))

    def lead(self, a: str, b: str) -> tuple[float, float]:
        """A's Elo less B's, and its standard error, in which their shared error cancels."""
        i, j, covariance = self.index[a], self.index[b], self.covariance
        assert covariance
        variance = covariance.variances[i] + covariance.variances[j] - 2 * covariance.entry(i, j)
        return float(ELO * (self.ratings[i] - self.ratings[j])), ELO * math.sqrt(max(0, variance))


def fit(pairings: list[Pairing], anchors: Mapping[str, float]) -> Fit:
    """Anchors keep their given Elo. If none has played, the largest group is rated, around 0."""
    names = _connected(pairings, anchors)
    if not names:
        return Fit({}, np.zeros(0), np.zeros(0), None)
    index = {name: i for i, name in enumerate(names)}
    ratings = np.array([anchors.get(name, 0) / ELO for name in names])
    free = np.array([name not in anchors for name in names])
    if centred := bool(free.all()):
        free[0] = False
    covariance = _maximise([p for p in pairings if p.a in index], index, ratings, free)
    variances = covariance.variances
    if centred:
        ratings -= ratings.mean()
        means = covariance.times(np.full(len(names), 1 / len(names)))
        variances = variances + means.mean() - 2 * means
    return Fit(index, ratings, variances, covariance)


def _connected(pairings: list[Pairing], anchors: Mapping[str, float]) -> list[str]:
    names = players_of(pairings)
    if not names:
        return []
    index = {name: i for i, name in enumerate(names)}
    ends = ([index[p.a] for p in pairings], [index[p.b] for p in pairings])
    graph = sparse.coo_array((np.ones(len(pairings)), ends), shape=(len(names),) * 2)
    _, groups = connected_components(graph, directed=False)
    kept = {groups[index[name]] for name in anchors if name in index}
    kept = kept or {np.bincount(groups).argmax()}
    return [name for name, group in zip(names, groups, strict=True) if group in kept]


def _maximise(
    pairings: list[Pairing], index: dict[str, int], ratings: Vector, free: NDArray[np.bool_]
) -> Covariance:
    """Newton's method on the free ratings, in place. Returns their covariance.

    The likelihood has Firth's (1993) penalty, which adds to each pairing its leverage in drawn
    games. That keeps a 100% score finite, and takes out most of the bias of small samples.
    """
    a, b = np.array([(index[p.a], index[p.b]) for p in pairings]).T
    weight, score = np.array([(p.weight, p.score) for p in pairings]).T
    layout, size = Layout(list(index), free, a, b), len(ratings)
    for _ in range(MAX_ITERATIONS):
        beat()
        expected = special.expit(ratings[a] - ratings[b])
        spread = np.maximum(expected * (1 - expected), 1e-12)
        covariance = Covariance(layout, weight * spread)
        of_gap = covariance.variances[a] + covariance.variances[b] - 2 * covariance.nearby(a, b)
        leverage = weight * spread * of_gap
        surprise = weight * (score - expected) + leverage * (0.5 - expected)
        gradient = np.bincount(a, surprise, size) - np.bincount(b, surprise, size)
        step = Covariance(layout, (weight + leverage) * spread).times(gradient.astype(float))
        # Far from the optimum Newton overshoots, so no gap moves by more than 2 at a time.
        longest = np.abs(step[a] - step[b]).max()
        ratings += step / max(1, longest / 2)
        if longest < 1e-6:
            break
    return covariance
