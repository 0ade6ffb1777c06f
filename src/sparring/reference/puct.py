"""AlphaZero's search (Silver et al., 2018), with first-play urgency."""

import math
from bisect import bisect_right
from itertools import accumulate

from sparring.config.schema import SearchConfig
from sparring.reference.numeric import Random, argmax, single, total
from sparring.reference.tree import Evaluate, Node


def puct_search(
    root: Node, evaluate: Evaluate, config: SearchConfig, random: Random, move_number: int
) -> tuple[list[float], float, int]:
    """Returns the policy target, the root's value and the index of the move to play."""
    noise = [random.gamma(config.dirichlet_alpha) for _ in root.actions]
    share = config.dirichlet_fraction
    root.priors = [
        single((1 - share) * prior + share * (draw / total(noise)))
        for prior, draw in zip(root.priors, noise, strict=True)
    ]

    def select(node: Node) -> int:
        reduction = 0.0 if node is root else config.fpu_reduction
        mean = total([node.value, *node.value_sums]) / (1 + sum(node.visits))
        unvisited = mean - reduction * math.sqrt(total(node.visited_prior()))
        scale = config.c_puct * math.sqrt(1 + sum(node.visits))
        edges = zip(node.q(), node.priors, node.visits, strict=True)
        return argmax([(q if n else unvisited) + scale * prior / (1 + n) for q, prior, n in edges])

    for _ in range(config.simulations):
        root.simulate(select(root), select, evaluate)
    if move_number < config.sampled_moves:
        choice = bisect_right(list(accumulate(root.visits)), random.below(config.simulations))
    else:  # the most visits, with ties going to the better value
        choice = argmax([n + q / 4 for n, q in zip(root.visits, root.q(), strict=True)])
    policy = [n / config.simulations for n in root.visits]
    return policy, total(root.value_sums) / config.simulations, choice
