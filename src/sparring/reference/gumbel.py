"""Gumbel search (Danihelka et al., 2022)."""

import math
from collections.abc import Iterator
from itertools import compress, count, islice

from sparring.config.schema import SearchConfig
from sparring.reference.numeric import Random, argmax, exp, softmax, total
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

    def select(node: Node) -> int:
        """Below the root: the move whose visits lag furthest behind the improved policy.

        That is prior * e^sigma(q), left unnormalised. Untried moves share a q, so they are weighed
        as one, and only the likeliest of them can be next.
        """
        if not any(node.visits):
            return argmax(node.logits)
        tried = [i for i, n in enumerate(node.visits) if n]
        untried = [prior * (n == 0) for prior, n in zip(node.priors, node.visits, strict=True)]
        q = list(compress(node.q(), node.visits))
        q.append(v_mix(node) if any(untried) else max(q))
        scale, top = sigma_scale(node), max(q)
        *boosts, boost = (exp(scale * (value - top)) for value in q)
        policy = [node.priors[i] * each for i, each in zip(tried, boosts, strict=True)]
        share = total([total(untried) * boost, *policy]) / (1 + sum(node.visits))
        lags = [each - share * node.visits[i] for i, each in zip(tried, policy, strict=True)]
        return [argmax(untried), *tried][argmax([max(untried) * boost, *lags])]

    def best_with(visits: int) -> int:
        """At the root: the highest g + logit + sigma(q) among the moves with this many visits."""
        scale = sigma_scale(root) / visits if visits else 0.0
        scores = [noise[i] + root.logits[i] + scale * root.value_sums[i] for i in edges]
        return argmax([scores[i] if root.visits[i] == visits else -math.inf for i in edges])

    plan = halving(min(config.root_moves, len(edges)), config.simulations)
    for visits in islice(plan, config.simulations):
        root.simulate(best_with(visits), select, evaluate)
    means, mixed, scale = root.q(), v_mix(root), sigma_scale(root)
    q = [means[i] if root.visits[i] else mixed for i in edges]
    policy = softmax([root.logits[i] + scale * q[i] for i in edges])
    value = total(policy[i] * q[i] for i in edges)
    return policy, value, best_with(max(root.visits))


def halving(moves: int, budget: int) -> Iterator[int]:
    """Sequential halving, as the visits that each simulation's move must already have."""
    rounds, visits = max(1, math.ceil(math.log2(moves))), count()
    while True:
        for _ in range(max(1, budget // (rounds * moves))):
            yield from [next(visits)] * moves
        moves = max(min(2, moves), moves // 2)


def v_mix(node: Node) -> float:
    """The q of an untried move: the node's own value, blended with the tried moves' q."""
    mass, n = total(node.visited_prior()), sum(node.visits)
    weighted = total(prior * q for prior, q in zip(node.priors, node.q(), strict=True))
    return (node.value + n * (weighted / mass if mass else node.value)) / (1 + n)
