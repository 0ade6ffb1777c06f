"""Gumbel search (Danihelka et al., 2022)."""

import math
from collections.abc import Iterator
from itertools import count, islice

from sparring.config.schema import SearchConfig
from sparring.reference.numeric import Random, argmax, softmax, total
from sparring.reference.tree import Evaluate, Node


def gumbel_search(
    root: Node, evaluate: Evaluate, config: SearchConfig, random: Random, early: bool
) -> tuple[list[float], float, int]:
    """Returns the policy target, the root's value and the index of the move to play."""
    edges = range(len(root.actions))
    noise = [random.gumbel() for _ in edges]
    value_scale = config.opening_value_scale if early else config.value_scale

    def sigma_scale(node: Node) -> float:
        return (config.visit_offset + max(node.visits)) * value_scale

    def improved_policy(node: Node) -> list[float]:
        pairs = zip(node.logits, completed_q(node), strict=True)
        return softmax([logit + sigma_scale(node) * q for logit, q in pairs])

    def select(node: Node) -> int:
        """Below the root: the move whose visits lag furthest behind the improved policy."""
        if not any(node.visits):
            return argmax(node.logits)
        share = 1 / (1 + sum(node.visits))
        pairs = zip(improved_policy(node), node.visits, strict=True)
        return argmax([chance - share * n for chance, n in pairs])

    def best_with(visits: int) -> int:
        """At the root: the highest g + logit + sigma(q) among the moves with this many visits."""
        scale = sigma_scale(root) / visits if visits else 0.0
        scores = [noise[i] + root.logits[i] + scale * root.value_sums[i] for i in edges]
        return argmax([scores[i] if root.visits[i] == visits else -math.inf for i in edges])

    plan = halving(min(config.root_moves, len(edges)), config.simulations)
    for visits in islice(plan, config.simulations):
        root.simulate(best_with(visits), select, evaluate)
    policy = improved_policy(root)
    value = total(chance * q for chance, q in zip(policy, completed_q(root), strict=True))
    return policy, value, best_with(max(root.visits))


def halving(moves: int, budget: int) -> Iterator[int]:
    """Sequential halving, as the visits that each simulation's move must already have."""
    rounds, visits = max(1, math.ceil(math.log2(moves))), count()
    while True:
        for _ in range(max(1, budget // (rounds * moves))):
            yield from [next(visits)] * moves
        moves = max(min(2, moves), moves // 2)


def completed_q(node: Node) -> list[float]:
    """Unvisited moves get v_mix, the node's own value blended with the visited moves' q."""
    mass, n = total(node.visited_prior()), sum(node.visits)
    weighted = total(prior * q for prior, q in zip(node.priors, node.q(), strict=True))
    mixed = (node.value + n * (weighted / mass if mass else node.value)) / (1 + n)
    return [q if visits else mixed for q, visits in zip(node.q(), node.visits, strict=True)]
