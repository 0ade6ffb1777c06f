"""The search tree, and one simulation through it."""

from collections.abc import Callable, Sequence
from typing import Protocol, Self

from sparring.reference.numeric import single, softmax


class Position(Protocol):
    @property
    def mover(self) -> int: ...
    def legal(self) -> list[int]: ...
    def after(self, action: int) -> Self: ...
    def margin(self) -> int: ...
    def knockout(self) -> int | None: ...


Evaluate = Callable[[Position], tuple[Sequence[float], float]]  # logits, and the mover's value


class Node:
    """Its lists have an entry for each legal action. Values are for its mover."""

    def __init__(self, position: Position, evaluate: Evaluate, temperature: float = 1) -> None:
        self.position = position
        self.knockout = knockout = position.knockout()
        self.actions = position.legal() if knockout is None else [knockout]
        self.children: dict[int, Node] = {}
        self.visits = [0] * len(self.actions)
        self.value_sums = [0.0] * len(self.actions)
        if self.actions:
            logits, self.value = evaluate(position)
            self.logits = [single(logits[action] * (1 / temperature)) for action in self.actions]
            self.priors = [single(prior) for prior in softmax(self.logits)]
        else:
            result = (position.margin() > 0) - (position.margin() < 0)
            self.value = -result if position.mover else result

    def q(self) -> list[float]:
        """Mean values, 0 where there was no visit."""
        return [value / max(1, n) for value, n in zip(self.value_sums, self.visits, strict=True)]

    def visited_prior(self) -> list[float]:
        return [prior * (n > 0) for prior, n in zip(self.priors, self.visits, strict=True)]

    def simulate(self, i: int, select: Callable[["Node"], int], evaluate: Evaluate) -> float:
        """Goes down edge i, then as `select` says, to a new node or the end of the game."""
        is_new = i not in self.children
        if is_new:
            self.children[i] = Node(self.position.after(self.actions[i]), evaluate)
        child = self.children[i]
        if child.knockout is not None:
            value = 1.0
        elif is_new or not child.actions:
            value = child.value
        else:
            value = child.simulate(select(child), select, evaluate)
        if child.position.mover != self.position.mover:
            value = -value
        self.visits[i] += 1
        self.value_sums[i] += value
        return value
