"""Rings of players in which each clearly beat the next, in games that were really played."""

import numpy as np
from scipy import sparse, special
from scipy.sparse.csgraph import connected_components, dijkstra
from scipy.sparse.linalg import eigsh

from sparring.evaluator.ladder.results import Pairing, players_of

MAX_CYCLES = 20
MAX_STARTS = 300  # rings are sought through so many of the newest players that lie on one
MAX_EDGE_RISK = 0.005
# If each pairing wrongly looks clear with chance p, and the table's largest eigenvalue is d, false
# rings of k are expected about (p d)^k / k times. This holds p d down as the table fills.
MAX_BRANCHING = 0.15


def find_cycles(pairings: list[Pairing]) -> list[list[str]]:
    """The shortest ring through each clear result that lies on one, shortest first."""
    names = players_of(pairings)
    if len(names) < 3:
        return []
    index = {name: i for i, name in enumerate(names)}
    ends = np.array([(index[p.a], index[p.b]) for p in pairings]).T
    sigmas = np.array([pairing.sigmas() for pairing in pairings])
    ends, sigmas = np.hstack([ends, ends[::-1]]), np.append(sigmas, -sigmas)
    shape = (len(names), len(names))
    played = sparse.csr_array((np.ones(len(sigmas)), tuple(ends)), shape)
    (largest,), _ = eigsh(played, 1, which="LA", v0=np.ones(len(names)), tol=1e-3)
    clear = sigmas > -special.ndtri(min(MAX_EDGE_RISK, MAX_BRANCHING / largest))
    beats = sparse.csr_array((np.ones(clear.sum()), tuple(ends[:, clear])), shape)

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
    for edge in np.argsort(steps[rows, winners], kind="stable"):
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
