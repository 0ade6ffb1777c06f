"""The solvers. Each takes rising numbers of iterations, and yields its strategy after each."""

import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from sparring.equilibrium.sequences import Sequences
from sparring.equilibrium.tree import CHANCE, END, Strategy, Tree
from sparring.games.abstraction import DISCOUNTED, LEAST_UCB, Powers
from sparring.games.core import draw_seed, native

if TYPE_CHECKING:
    from sparring._core import ListedTree

Strategies = Iterator[Strategy]

UCB_DECAY = 0.001  # native/tabular/sampling.hpp explains it
EXPLORATION = 0.5  # times the range of the payoffs
GAMES_AT_ONCE = 1000  # between which Ctrl-C is heard


def backward_induction(game: Sequences, stops: Sequence[int], seed: int) -> Strategies:
    """Each player takes what is best for itself, the first among equals; chance takes the mean.

    With one player or two opposed that is expectiminimax, and with more it is max^n.
    """
    tree, strategy = game.tree, np.zeros(game.tree.slots)
    strategy[0] = 1
    values = np.zeros((len(tree.parent), tree.players))
    values[tree.set_of == END] = tree.payoffs
    rounding = 1e-13 * np.abs(tree.payoffs).max()
    for node, children in reversed(list(enumerate(tree.children()))):
        if (kind := tree.set_of[node]) == CHANCE:
            values[node] = tree.chance[children] @ values[children]
        elif children:
            own = values[children, tree.sets[kind].player]
            best = (own >= own.max() - rounding).argmax()
            values[node] = values[children[best]]
            strategy[tree.sets[kind].first_slot + best] = 1
    yield strategy


def _listed(tree: Tree, scale: float = 1) -> "ListedTree":
    """For the solvers of native/tabular, with its payoffs divided by `scale`."""
    rows = [(each.player, each.first_slot) for each in tree.sets] + [(END, 0), (CHANCE, 0)]
    movers, firsts = np.array(rows)[tree.set_of].T
    firsts[tree.set_of == END] = np.arange(len(tree.payoffs))
    children = 1 + tree.parent[1:].argsort(kind="stable")
    starts = np.searchsorted(tree.parent[children], np.arange(len(movers) + 1))
    payoffs = tree.payoffs / scale
    columns = movers, starts, children, firsts, tree.chance, payoffs.ravel()
    spread = float(np.ptp(payoffs, axis=0).max())
    return native.ListedTree(tree.players, spread, *(each.tolist() for each in columns))


def _scale(tree: Tree) -> float:
    """A power of two, by which a division rounds nothing."""
    return math.ldexp(0.5, math.frexp(np.abs(tree.payoffs).max())[1])


def cfr(game: Sequences, stops: Sequence[int], seed: int, *, powers: Powers) -> Strategies:
    """Counterfactual regret minimisation over the whole tree, the players updating in turn."""
    tree = game.tree
    sets = [(s.player, s.first_slot, len(s.actions), s.previous_slot) for s in tree.sets]
    solver = native.ListedCfr(_listed(tree, _scale(tree)), sets, tree.slots)
    for done, stop in itertools.pairwise([0, *stops]):
        for _ in range(done, stop):
            solver.iterate(*powers)
        yield game.normalised(solver.average())


def sampled(game: Sequences, stops: Sequence[int], seed: int, *, least: float | None) -> Strategies:
    """Monte Carlo CFR, or Smooth UCT if it is given the `least` chance of following UCB."""
    tree, rng = _listed(game.tree, _scale(game.tree)), np.random.default_rng(abs(seed))
    cells = np.zeros((game.tree.slots, 2), np.float32)
    for done, stop in itertools.pairwise([0, *stops]):
        for first in range(done, stop, GAMES_AT_ONCE):
            end = min(stop, first + GAMES_AT_ONCE)
            if least is None:
                tree.monte_carlo_cfr(cells, first, end, draw_seed(rng))
            else:
                tree.smooth_uct(cells, end - first, draw_seed(rng), EXPLORATION, least, UCB_DECAY)
        yield game.normalised(cells[:, 1].astype(float))


def best_responses(game: Sequences, stops: Sequence[int], seed: int) -> Strategies:
    """Each generation is the best response to the last, starting from random play."""
    strategy = game.normalised(np.zeros(game.tree.slots))
    for done, stop in itertools.pairwise([0, *stops]):
        for _ in range(done, stop):
            strategy = game.best_response(strategy)[0]
        yield strategy


@dataclass(frozen=True)
class Method:
    run: Callable[[Sequences, Sequence[int], int], Strategies]
    iterations: int | None  # by default; None if it needs but one pass
    hidden: bool  # whether it copes with hidden information
    general: bool = True  # whether it copes with more than two players, or two who are not opposed


METHODS = {
    "expectiminimax": Method(backward_induction, None, hidden=False, general=False),
    "maxn": Method(backward_induction, None, hidden=False),
    "cfr+": Method(partial(cfr, powers=(math.inf, -math.inf, 1)), 3_000, hidden=True),
    "dcfr": Method(partial(cfr, powers=DISCOUNTED), 3_000, hidden=True),
    "cfr": Method(partial(cfr, powers=(math.inf, math.inf, 0)), 3_000, hidden=True),
    "mccfr": Method(partial(sampled, least=None), 500_000, hidden=True),
    "smooth-uct": Method(partial(sampled, least=LEAST_UCB), 500_000, hidden=True),
    "uct": Method(partial(sampled, least=1), 500_000, hidden=True),
    "best-response": Method(best_responses, 20, hidden=True),
}
