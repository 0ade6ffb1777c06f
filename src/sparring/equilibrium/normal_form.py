"""A tiny game as a table of payoffs, and the strategies in it that no player need ever use."""

import itertools
import math
from collections import defaultdict
from dataclasses import dataclass
from typing import Any

import numpy as np

from sparring.equilibrium.tree import InformationSet, Limit, Reals, Tree
from sparring.errors import UsageError

TINY = Limit(20_000, "the limit for a normal form")
MOST_STRATEGIES, MOST_CELLS = 256, 20_000  # of one player, and in the whole table
TOLERANCE = 1e-7  # of the range of a player's payoffs

Pure = tuple[tuple[InformationSet, int], ...]  # the number of an action in each set that it reaches


@dataclass(frozen=True)
class PureStrategy:
    actions: dict[str, str]  # by information set, without those that its own actions avoid
    dominated: str | None  # "strictly" or "weakly"
    by: dict[int, float]  # the chances of the strategies that dominate it, by their numbers from 1


@dataclass(frozen=True)
class NormalForm:
    strategies: dict[str, tuple[PureStrategy, ...]]  # by player, from "1"
    payoffs: list[Any]  # [the first player's strategy][the second's]...[player]


def normal_form_of(tree: Tree) -> NormalForm:
    following: dict[tuple[int, int], list[InformationSet]] = defaultdict(list)
    for each in tree.sets:
        following[each.player, each.previous_slot].append(each)
    _check_size(tree)

    def after(player: int, slot: int) -> list[Pure]:
        ways = [
            [
                ((each, action), *rest)
                for action in range(len(each.actions))
                for rest in after(player, each.first_slot + action)
            ]
            for each in following[player, slot]
        ]
        return [tuple(itertools.chain(*parts)) for parts in itertools.product(*ways)]

    try:
        pure = [after(player, 0) for player in range(tree.players)]
    except RecursionError:
        raise UsageError("its games are too long for a normal form") from None
    payoffs, strategies = _payoffs(tree, pure), {}
    for player, own in enumerate(pure):
        table = np.moveaxis(payoffs[..., player], player, 0).reshape(len(own), -1)
        table = (table - table.min()) / (np.ptp(tree.payoffs[:, player]) or 1)
        strategies[str(player + 1)] = tuple(
            PureStrategy({s.name: s.actions[action] for s, action in each}, *_dominance(table, i))
            for i, each in enumerate(own)
        )
    return NormalForm(strategies, payoffs.tolist())


def _check_size(tree: Tree) -> None:
    """It counts from the last sets back, and so lists no strategy."""
    ways: dict[tuple[int, int], int] = defaultdict(lambda: 1)
    for each in reversed(tree.sets):
        own = sum(ways[each.player, slot] for slot in range(tree.slots)[each.slots])
        ways[each.player, each.previous_slot] *= own
    counts = [ways[player, 0] for player in range(tree.players)]
    if max(counts) > MOST_STRATEGIES or math.prod(counts) > MOST_CELLS:
        sizes = (f"{n:,}" if n < 10**9 else f"10^{math.log10(n):.0f}" for n in counts)
        raise UsageError(
            f"its normal form is too large: it has {' by '.join(sizes)} strategies, and the limits "
            f"are {MOST_STRATEGIES} for a player and {MOST_CELLS:,} cells"
        )


def _payoffs(tree: Tree, pure: list[list[Pure]]) -> Reals:
    """[strategies of each player..., players]"""
    lasts, group = np.unique(tree.last_slots, axis=0, return_inverse=True)
    stakes = np.zeros(lasts.shape)
    np.add.at(stakes, group.ravel(), tree.payoffs * tree.luck[:, None])
    plans = [np.zeros((len(own), tree.slots), bool) for own in pure]
    for plan, own in zip(plans, pure, strict=True):
        for row, each in zip(plan, own, strict=True):
            row[[0, *(seen.first_slot + action for seen, action in each)]] = True
    payoffs = np.zeros((*map(len, pure), tree.players))
    for slots, stake in zip(lasts, stakes, strict=True):
        reaching = (plan[:, slot] for plan, slot in zip(plans, slots, strict=True))
        payoffs[np.ix_(*reaching)] += stake
    return payoffs


def _dominance(table: Reals, row: int) -> tuple[str | None, dict[int, float]]:
    """Strict dominance is looked for before weak, and a single strategy before a mixture."""
    others = np.delete(np.arange(len(table)), row)
    leads = table[others] - table[row]
    for how in ("strictly", "weakly") if len(others) else ():
        mixes = np.eye(len(others))
        if not _dominate(leads, how).any():
            mixes = _best_mixture(leads, how)
        for mix in mixes[_dominate(mixes @ leads, how)]:
            return how, {int(others[i]) + 1: float(mix[i]) for i in np.flatnonzero(mix > 1e-9)}
    return None, {}


def _dominate(leads: Reals, how: str) -> Any:
    least, most = leads.min(axis=1), leads.max(axis=1)
    if how == "strictly":
        return least > TOLERANCE
    return (least > -TOLERANCE / 100) & (most > TOLERANCE)


def _best_mixture(leads: Reals, how: str) -> Reals:
    """[1 or 0, others]: of those that are never behind, the best at its worst or else in sum."""
    from scipy.optimize import linprog  # which is slow to load

    count, columns = leads.shape  # the unknowns are the chances, and then the least lead
    gain = np.r_[np.zeros(count), 1] if how == "strictly" else np.r_[leads.sum(axis=1), 0]
    at_least = np.c_[-leads.T, np.ones(columns)], np.zeros(columns)
    found = linprog(-gain, *at_least, [np.r_[np.ones(count), 0]], [1])
    return np.asarray(found.x[None, :count] if found.success else np.zeros((0, count)))
