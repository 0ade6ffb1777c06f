"""The solvers. Each takes rising numbers of iterations, and yields its strategy after each."""

import itertools
import math
import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from sparring.equilibrium.sequences import Sequences
from sparring.equilibrium.tree import CHANCE, END, Strategy

Strategies = Iterator[Strategy]

# Smooth UCT follows UCB with chance max(LEAST, FIRST / (1 + DECAY sqrt(visits))).
UCB_FIRST, UCB_LEAST, UCB_DECAY = 0.9, 0.1, 0.001
EXPLORATION = 0.5  # times the range of the payoffs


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


def cfr(game: Sequences, stops: Sequence[int], seed: int, *, plus: bool) -> Strategies:
    """Counterfactual regret minimisation (Zinkevich et al. 2007), the players updating in turn.

    CFR+ (Tammelin 2014) forgets negative regret, and counts iteration t's strategy t times.
    """
    regrets, played = np.zeros((2, game.tree.slots))
    strategy = game.normalised(regrets)
    for done, stop in itertools.pairwise([0, *stops]):
        for t, (player, own) in itertools.product(range(done, stop), enumerate(game.owned)):
            plan = game.plan(strategy)
            played[own.slots] += (t + 1 if plus else 1) * plan[own.slots]
            regrets += game.regrets(player, strategy, plan)
            positive = np.maximum(regrets, 0, out=regrets if plus else None)
            strategy[own.slots] = own.in_proportion(positive)
        yield game.normalised(played)


def best_responses(game: Sequences, stops: Sequence[int], seed: int) -> Strategies:
    """Each generation is the best response to the last, starting from random play."""
    strategy = game.normalised(np.zeros(game.tree.slots))
    for done, stop in itertools.pairwise([0, *stops]):
        for _ in range(done, stop):
            strategy = game.best_response(strategy)[0]
        yield strategy


def uct(game: Sequences, stops: Sequence[int], seed: int, *, smooth: bool) -> Strategies:
    """Self-play with a bandit in each information set. The strategy is what has been played.

    Smooth UCT (Heinrich and Silver 2015) more and more often repeats its own average instead.
    """
    tree, rng = game.tree, random.Random(seed)
    children, set_of, chance = tree.children(), tree.set_of.tolist(), tree.chance.tolist()
    payoffs = dict(zip(np.flatnonzero(tree.set_of == END), tree.payoffs.tolist(), strict=True))
    exploration = EXPLORATION * float(np.ptp(tree.payoffs, axis=0).max())
    counts, means = [0] * tree.slots, [0.0] * tree.slots

    def choose(visits: list[int], values: list[float]) -> int:
        total = sum(visits)
        if 0 in visits:
            return rng.choice([action for action, n in enumerate(visits) if not n])
        if smooth and rng.random() > max(UCB_LEAST, UCB_FIRST / (1 + UCB_DECAY * total**0.5)):
            return rng.choices(range(len(visits)), visits)[0]
        doubt = exploration * math.sqrt(math.log(total))
        return max(range(len(visits)), key=lambda a: values[a] + doubt / visits[a] ** 0.5)

    for done, stop in itertools.pairwise([0, *stops]):
        for _ in range(done, stop):
            node, taken = 0, []
            while (kind := set_of[node]) != END:
                if kind == CHANCE:
                    node = rng.choices(children[node], [chance[c] for c in children[node]])[0]
                    continue
                seen = tree.sets[kind]
                action = choose(counts[seen.slots], means[seen.slots])
                taken.append((seen.first_slot + action, seen.player))
                node = children[node][action]
            for slot, player in taken:
                counts[slot] += 1
                means[slot] += (payoffs[node][player] - means[slot]) / counts[slot]
        yield game.normalised(np.array(counts, float))


@dataclass(frozen=True)
class Method:
    run: Callable[[Sequences, Sequence[int], int], Strategies]
    iterations: int | None  # by default; None if it needs but one pass
    hidden: bool  # whether it copes with hidden information
    general: bool = True  # whether it copes with more than two players, or two who are not opposed


METHODS = {
    "expectiminimax": Method(backward_induction, None, hidden=False, general=False),
    "maxn": Method(backward_induction, None, hidden=False),
    "cfr+": Method(partial(cfr, plus=True), 3_000, hidden=True),
    "cfr": Method(partial(cfr, plus=False), 3_000, hidden=True),
    "smooth-uct": Method(partial(uct, smooth=True), 500_000, hidden=True),
    "uct": Method(partial(uct, smooth=False), 500_000, hidden=True),
    "best-response": Method(best_responses, 20, hidden=True),
}
