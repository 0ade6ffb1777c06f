"""Rings of players in which each clearly beat the next, in games that were really played."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse, special
from scipy.sparse.csgraph import breadth_first_order, connected_components, dijkstra
from scipy.sparse.linalg import eigsh

from sparring.evaluator.ladder.results import Pairing, players_of
from sparring.heartbeat import beat

MAX_CYCLES = 20
MAX_STARTS = 300  # rings are sought through so many of the newest players that lie on one
MAX_EDGE_RISK = 0.005
# If each pairing wrongly looks clear with chance p, and the table's largest eigenvalue is d, false
# rings of k are expected about (p d)^k / k times. This holds p d down as the table fills.
MAX_BRANCHING = 0.15
# Of a score from points. Thousands of deals show even the wobble of a healthy mixed strategy.
SMALLEST_EDGE = 0.03


def find_cycles(pairings: list[Pairing]) -> list[list[str]]:
    """The shortest ring through each clear result that lies on one: shortest, then newest first."""
    names = players_of(pairings)
    if len(names) < 3:
        return []
    beats = _clear_wins(pairings, names)
    _, groups = connected_components(beats, connection="strong")
    winners, losers = beats.nonzero()
    on_ring = groups[winners] == groups[losers]
    if not on_ring.any():
        return []
    starts = np.unique(losers[on_ring])[-MAX_STARTS:]
    on_ring &= np.isin(losers, starts)
    winners, losers = winners[on_ring], losers[on_ring]
    steps, beaten_by = dijkstra(beats, indices=starts, unweighted=True), beats.tocsc()
    rows = np.searchsorted(starts, losers)
    cycles: dict[frozenset[int], list[str]] = {}
    for edge in np.lexsort((-np.maximum(winners, losers), steps[rows, winners])):
        ring = [int(winners[edge])]
        while ring[0] != losers[edge]:
            # Of equally short ways, the one through the earliest player: the ring closed then.
            betters = beaten_by.indices[beaten_by.indptr[ring[0]] : beaten_by.indptr[ring[0] + 1]]
            ring.insert(0, int(betters[steps[rows[edge], betters].argmin()]))
        first = ring.index(min(ring))
        cycles.setdefault(frozenset(ring), [names[i] for i in ring[first:] + ring[:first]])
        if len(cycles) == MAX_CYCLES:
            break
    return list(cycles.values())


def closed_rings(pairings: list[Pairing], names: list[str]) -> Iterator[list[str]]:
    """For each of these players in turn, the shortest ring that it forms with those before it.

    The ring begins with that player. No number of earlier rings keeps a later one from being found.
    """
    if len(players_of(pairings)) < 3:
        return
    beats = _clear_wins(pairings, names)
    _, groups = connected_components(beats, connection="strong")
    for last in np.flatnonzero(np.bincount(groups)[groups] > 1).tolist():
        beat()
        so_far = beats[: last + 1, : last + 1]
        nearest_first, beaten_by = breadth_first_order(so_far, last)
        betters = nearest_first[so_far[:, [last]].toarray()[nearest_first, 0] > 0]
        if len(betters):
            ring = [betters[0]]
            while ring[0] != last:
                ring.insert(0, beaten_by[ring[0]])
            yield [names[i] for i in ring]


def _clear_wins(pairings: list[Pairing], names: list[str]) -> sparse.csr_array:
    """[winner, loser], in the order of `names`."""
    index = {name: i for i, name in enumerate(names)}
    ends = np.array([(index[p.a], index[p.b]) for p in pairings]).T
    sigmas = np.array([pairing.sigmas() for pairing in pairings])
    slight = [p.by_points and abs(p.score - 0.5) < SMALLEST_EDGE for p in pairings]
    sigmas[slight] = 0
    ends, sigmas = np.hstack([ends, ends[::-1]]), np.append(sigmas, -sigmas)
    shape = (len(names), len(names))
    played = sparse.csr_array((np.ones(len(sigmas)), tuple(ends)), shape)
    (largest,), _ = eigsh(played, 1, which="LA", v0=np.ones(len(names)), tol=1e-3)
    clear = sigmas > -special.ndtri(min(MAX_EDGE_RISK, MAX_BRANCHING / largest))
    return sparse.csr_array((np.ones(clear.sum()), tuple(ends[:, clear])), shape)
