"""Exact values and best responses, in the sequence form (von Stengel 1996).

With perfect recall, the chance of an end is its luck times each player's chance of playing its own
last action there. So no pass over the nodes is needed: one over the ends and one over the slots do.
"""

from dataclasses import dataclass
from itertools import groupby

import numpy as np

from sparring.equilibrium.tree import InformationSet, Ints, Reals, Strategy, Tree


@dataclass(frozen=True)
class Group:
    """Some information sets, for working on all at once."""

    slots: Ints  # set after set
    starts: Ints  # [sets], in `slots`
    owner: Ints  # [slots], the number of its set in this group
    previous: Ints  # [sets], the slot that leads to it

    @classmethod
    def of(cls, sets: list[InformationSet]) -> "Group":
        rows = [(len(each.actions), each.first_slot, each.previous_slot) for each in sets]
        sizes, firsts, previous = np.array(rows, np.int64).reshape(-1, 3).T
        starts, owner = np.cumsum(sizes) - sizes, np.repeat(np.arange(len(sets)), sizes)
        return cls(np.arange(len(owner)) + (firsts - starts)[owner], starts, owner, previous)

    def in_proportion(self, weights: Reals) -> Reals:
        """For its slots. A set with no weight gets equal chances."""
        own = weights[self.slots]
        own += (np.bincount(self.owner, own) == 0)[self.owner]
        return own / np.bincount(self.owner, own)[self.owner]


class Sequences:
    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self._stakes = np.ascontiguousarray(tree.payoffs.T * tree.luck)
        self._last = np.ascontiguousarray(tree.last_slots.T)
        # For each slot, how many actions its player has taken, that one included.
        self.depth = depth = [0] * tree.slots
        for each in tree.sets:
            depth[each.slots] = [depth[each.previous_slot] + 1] * len(each.actions)

        def level(each: InformationSet) -> int:
            return depth[each.first_slot]

        owned = [[each for each in tree.sets if each.player == p] for p in range(tree.players)]
        self.owned = [Group.of(sets) for sets in owned]
        self._levels = [
            [Group.of([*same]) for _, same in groupby(sorted(sets, key=level), level)]
            for sets in owned
        ]

    def normalised(self, weights: Reals) -> Strategy:
        strategy = np.ones(self.tree.slots)
        for group in self.owned:
            strategy[group.slots] = group.in_proportion(weights)
        return strategy

    def plan(self, strategy: Strategy) -> Reals:
        """For each slot, the chance that its player takes it and all its own actions before."""
        plan = strategy.copy()
        for levels in self._levels:
            for level in levels[1:]:
                plan[level.slots] *= plan[level.previous][level.owner]
        return plan

    def values(self, strategy: Strategy) -> Reals:
        """[players]"""
        return np.asarray(self._stakes @ self.plan(strategy)[self._last].prod(axis=0))

    def action_values(self, strategy: Strategy) -> tuple[Reals, Reals]:
        """What each slot is worth to its player, and how often chance and the others lead there.

        Every action must have some chance.
        """
        plan, values, reach = self.plan(strategy), np.zeros(len(strategy)), np.ones(len(strategy))
        for player, own in enumerate(self.owned):
            odds = self._times_the_others(player, plan, self.tree.luck)
            worth, met = (
                self._backed_up(player, strategy, each)[own.slots]
                for each in (odds * self.tree.payoffs[:, player], odds)
            )
            values[own.slots], reach[own.slots] = worth / np.maximum(met, 1e-300), met
        return values, reach

    def means(self, strategy: Strategy, values: Reals) -> Reals:
        """For each slot, the mean of these over its information set."""
        means = values.copy()
        for own in self.owned:
            means[own.slots] = np.bincount(own.owner, (strategy * values)[own.slots])[own.owner]
        return means

    def best_response(self, strategy: Strategy) -> tuple[Strategy, Reals]:
        """Each player's against the others as they are, and what it gets. Ties go to the first."""
        plan, response, values = self.plan(strategy), np.zeros(len(strategy)), []
        response[0] = 1
        for player, levels in enumerate(self._levels):
            stakes = self._times_the_others(player, plan, self._stakes[player])
            worth = self._by_last_slot(player, stakes)
            for level in reversed(levels):
                own = worth[level.slots]
                best = np.maximum.reduceat(own, level.starts)
                candidates = np.where(own == best[level.owner], level.slots, len(plan))
                response[np.minimum.reduceat(candidates, level.starts)] = 1
                np.add.at(worth, level.previous, best)
            values.append(worth[0])
        return response, np.array(values)

    def exploitability(self, strategy: Strategy) -> float:
        """What a player gains by its best response, as the mean over the players."""
        return max(0.0, float(np.mean(self.best_response(strategy)[1] - self.values(strategy))))

    def duel(self, a: Strategy, b: Strategy) -> float:
        """Half of what A gets more than B when they play once from each of the two seats."""
        first = np.isin(np.arange(len(a)), self.owned[0].slots)
        ahead = self.values(np.where(first, a, b)), -self.values(np.where(first, b, a))
        return float(sum(own - other for own, other in ahead)) / 4

    def _backed_up(self, player: int, strategy: Strategy, stakes: Reals) -> Reals:
        """For each of its slots, what the stakes of the ends come to if it plays on from there."""
        worth = self._by_last_slot(player, stakes)
        for level in reversed(self._levels[player]):
            expected = np.add.reduceat(worth[level.slots] * strategy[level.slots], level.starts)
            np.add.at(worth, level.previous, expected)
        return worth

    def _times_the_others(self, player: int, plan: Reals, stakes: Reals) -> Reals:
        """For each end, times the chance that the other players go there."""
        for other, last in enumerate(self._last):
            if other != player:
                stakes = stakes * plan[last]
        return stakes

    def _by_last_slot(self, player: int, stakes: Reals) -> Reals:
        return np.asarray(np.bincount(self._last[player], stakes, self.tree.slots), np.float64)
