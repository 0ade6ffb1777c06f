"""A whole game as arrays."""

import itertools
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from sparring.errors import UsageError

MAX_NODES = 1_000_000
MAX_PLAYERS = 10
MAX_DEPTH = 1_000
PROBES = 100
# The probes' mean is unbiased, so fewer than one in this many games that fit could seem so large.
HOPELESS = 20
CHANCE, END = -1, -2  # in the place of a node's information set

Ints = NDArray[np.int64]
Reals = NDArray[np.float64]
Strategy = Reals  # [slots]: the chance of each action in each information set, for all the players


class TooLargeError(UsageError):
    """A tree that is over a Limit."""


@dataclass(frozen=True)
class Limit:
    nodes: int = MAX_NODES
    name: str = "the limit"

    def check(self, nodes: int, depth: int) -> None:
        if nodes > self.nodes:
            raise TooLargeError(f"it is too large: it has over {self.nodes:,} nodes, {self.name}")
        if depth > MAX_DEPTH:
            raise TooLargeError(f"it is too large: it can last over {MAX_DEPTH:,} moves, the limit")

    def check_probes(self, widths: Iterable[float]) -> None:
        """Knuth's estimate: along a random line, the product of the choices stands for a whole ply.

        `widths` has each ply's, summed over PROBES such lines.
        """
        for depth, total in enumerate(itertools.accumulate(widths), start=1):
            if total > PROBES * HOPELESS * self.nodes:
                raise TooLargeError(
                    f"it is too large: it has far over {self.nodes:,} nodes, {self.name}"
                )
            self.check(0, depth)


@dataclass(frozen=True, slots=True)
class Decision:
    player: int
    key: Hashable  # the same wherever this player cannot tell nodes apart
    name: str
    actions: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Node:
    """As a source gives it: before its children. With no decision and no chances it is an end."""

    decision: Decision | None = None
    chances: Sequence[float] = ()
    payoffs: Sequence[float] = ()  # which add up along the way


@dataclass(frozen=True, slots=True)
class InformationSet:
    player: int
    name: str
    actions: tuple[str, ...]
    first_slot: int
    previous_slot: int  # the player's own last action on the way here

    @property
    def slots(self) -> slice:
        return slice(self.first_slot, self.first_slot + len(self.actions))


@dataclass(frozen=True)
class Tree:
    """Nodes come before their children. Each action of each information set has a slot, and
    slot 0 stands for no action yet."""

    players: int
    sets: list[InformationSet]
    slots: int
    parent: Ints  # [nodes]
    set_of: Ints  # [nodes], or CHANCE or END
    chance: Reals  # [nodes], of the edge into it; 1 after a decision
    # A row for each end, in the order of the nodes:
    payoffs: Reals  # [ends, players]
    luck: Reals  # [ends], the product of the chances on the way
    last_slots: Ints  # [ends, players]

    @property
    def has_perfect_information(self) -> bool:
        return int((self.set_of >= 0).sum()) == len(self.sets)

    @property
    def is_zero_sum(self) -> bool:
        """Any constant sum will do."""
        return bool(np.ptp(self.payoffs.sum(axis=1)) <= 1e-9 * np.abs(self.payoffs).max())

    @property
    def is_opposed(self) -> bool:
        """Whether it has one player, or two of whom one wins what the other loses."""
        return self.players == 1 or (self.players == 2 and self.is_zero_sum)

    def children(self) -> list[list[int]]:
        found: list[list[int]] = [[] for _ in self.parent]
        for node, parent in enumerate(self.parent[1:].tolist(), start=1):
            found[parent].append(node)
        return found


def flatten(players: int, nodes: Iterable[Node], limit: Limit) -> Tree:
    """It takes no more nodes than the tree has."""
    if not 1 <= players <= MAX_PLAYERS:
        raise UsageError(f"it has {players} players; there must be 1 to {MAX_PLAYERS}")
    sets, by_node, by_end = _Sets(), [], []
    # The places that wait for a node: parent, depth, chance, luck, last slots and payoffs so far.
    waiting = [(-1, 0, 1.0, 1.0, (0,) * players, (0.0,) * players)]
    for number, node in enumerate(nodes):
        parent, depth, chance, luck, last, payoffs = waiting.pop()
        if node.payoffs:
            payoffs = tuple(a + b for a, b in zip(payoffs, node.payoffs, strict=True))
        if node.decision:
            player = node.decision.player
            kind = sets.number_of(node.decision, last[player])
            slots = range(sets.slots)[sets.all[kind].slots]
            edges = [(1.0, (*last[:player], slot, *last[player + 1 :])) for slot in slots]
        else:
            kind, edges = CHANCE if node.chances else END, [(p, last) for p in node.chances]
        by_node.append((parent, kind, chance))
        if kind == END:
            by_end.append((payoffs, luck, last))
        waiting += [(number, depth + 1, p, luck * p, then, payoffs) for p, then in edges[::-1]]
        if not waiting:
            columns = (*zip(*by_node, strict=True), *zip(*by_end, strict=True))
            return Tree(players, sets.all, sets.slots, *map(np.array, columns))
        limit.check(number + 1 + len(waiting), depth + 1)
    raise UsageError("it ends before the tree is complete")


class _Sets:
    def __init__(self) -> None:
        self.all: list[InformationSet] = []
        self.slots = 1
        self._numbers: dict[Hashable, int] = {}
        self._names: set[tuple[int, str]] = set()

    def number_of(self, decision: Decision, previous_slot: int) -> int:
        player, name = decision.player, decision.name
        number = self._numbers.setdefault((player, decision.key), len(self.all))
        if number == len(self.all):
            while (player, name) in self._names:  # a strategy's table is looked up by name
                name += f" #{number + 1}"
            self._names.add((player, name))
            actions = decision.actions
            if len(set(actions)) < len(actions):
                actions = tuple(f"{action} #{i}" for i, action in enumerate(actions, start=1))
            self.all.append(InformationSet(player, name, actions, self.slots, previous_slot))
            self.slots += len(actions)
        known = self.all[number]
        if known.previous_slot != previous_slot:
            raise UsageError(
                f"it has imperfect recall: at {known.name[:60]!r}, player {player + 1} has "
                "forgotten something that it did or knew"
            )
        if len(known.actions) != len(decision.actions):
            raise UsageError(f"the actions at {known.name[:60]!r} are not always the same")
        return number
