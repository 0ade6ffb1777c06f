"""Rings of players in which each clearly beat the next, in games that were really played."""

import numpy as np
from scipy import sparse, special
from scipy.sparse.csgraph import connected_components, shortest_path

from sparring.evaluator.ladder.results import Pairing, players_of

MAX_CYCLES = 20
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
    played, sigmas = np.zeros((2, len(names), len(names)))
    for pairing in pairings:
        a, b = index[pairing.a], index[pairing.b]
        played[a, b] = played[b, a] = 1
        sigmas[a, b] = pairing.sigmas()
        sigmas[b, a] = -sigmas[a, b]
    risk = min(MAX_EDGE_RISK, MAX_BRANCHING / np.linalg.eigvalsh(played)[-1])
    beats = sparse.csr_array(sigmas > -special.ndtri(risk))

    _, groups = connected_components(beats, connection="strong")
    winners, losers = beats.nonzero()
    on_ring = groups[winners] == groups[losers]
    if not on_ring.any():
        return []
    winners, losers = winners[on_ring], losers[on_ring]
    steps, before = shortest_path(beats, unweighted=True, return_predecessors=True)
    cycles: dict[frozenset[int], list[str]] = {}
    for edge in np.argsort(steps[losers, winners], kind="stable"):
        ring = [int(winners[edge])]
        while ring[0] != losers[edge]:
            ring.insert(0, int(before[losers[edge], ring[0]]))
        first = ring.index(min(ring))
        cycles.setdefault(frozenset(ring), [names[i] for i in ring[first:] + ring[:first]])
        if len(cycles) == MAX_CYCLES:
            break
    return list(cycles.values())
