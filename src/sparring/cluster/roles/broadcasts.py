"""When the learner publishes its weights, and in which forms."""

import math
from collections import deque
from dataclasses import dataclass
from typing import Any

import ray

from sparring.clock import awake
from sparring.models.inference.weights import Tensors, Weights

WANTED_SECONDS = 30.0  # for which a form of the weights is made after it was last asked for
PUBLISHING_SHARE = 0.1  # the most of its time that a learner who owes steps gives to early ones


@dataclass(frozen=True)
class Published:
    """One version, in the forms that were asked for."""

    version: int
    servable: bool  # or else an incumbent plays, which only actors can evaluate
    tensors: Tensors | None = None
    weights: Weights | None = None
    notices: tuple[str, ...] = ()


@dataclass(frozen=True)
class Broadcast:
    version: int
    ref: Any  # to Weights or Tensors on the coordinator's machine, where they outlive the learner's


class Form:
    """Making one takes the learner's time, so it is made only while some role uses it."""

    def __init__(self, *, always: bool) -> None:
        self._newest: Broadcast | None = None
        self._wanted_until = math.inf if always else 0.0

    @property
    def wanted(self) -> bool:
        return awake() < self._wanted_until

    @property
    def awaited(self) -> bool:
        return self.wanted and not self._newest

    def take(self) -> Broadcast | None:
        self._wanted_until = max(self._wanted_until, awake() + WANTED_SECONDS)
        return self._newest

    def renew(self, version: int, made: Weights | Tensors | None) -> None:
        self._newest = Broadcast(version, ray.put(made)) if made else None


class Broadcasts:
    def __init__(self, *, served: bool) -> None:
        self.for_actors, self.for_servers = Form(always=not served), Form(always=False)
        self.version = -1
        self.servable = False
        self.at: float | None = None  # by awake(), of the newest
        self.making: int | None = None  # a version
        self._due_at = self._due_by = 0  # steps: if the learner can spare the time, and at last
        self._steps_before: dict[int, int] = {}  # taken in this launch, by version
        self._durations: deque[float] = deque(maxlen=3)

    @property
    def seconds(self) -> float:
        """That one takes. The least of the latest, since one after growth also captures graphs."""
        return min(self._durations, default=0)

    def carry_on(self, step: int, version: int) -> None:
        """For a new learner. No version is issued twice, even one that only its server saw."""
        self.version, self.making = max(self.version, version, self.making or -1), None
        self._due_at = self._due_by = step

    def is_due(self, step: int, *, behind: bool) -> bool:
        if self.making is not None:
            return False
        awaited = self.for_actors.awaited or (self.servable and self.for_servers.awaited)
        rested = PUBLISHING_SHARE * (awake() - (self.at or 0)) >= self.seconds
        return awaited or step >= (self._due_at if rested or not behind else self._due_by)

    def steps_until_due(self, step: int) -> int:
        return (self._due_at if self._due_at > step else self._due_by) - step

    def begin(self, steps_taken: int, next_at: int, next_by: int) -> None:
        self.making, self._due_at, self._due_by = self.version + 1, next_at, next_by
        self._steps_before[self.making] = steps_taken

    def finish(self, published: Published, seconds: float) -> None:
        if self._steps_before[published.version]:  # the first also loads libraries
            self._durations.append(seconds)
        self.version, self.servable, self.making = published.version, published.servable, None
        self.for_actors.renew(published.version, published.weights)
        self.for_servers.renew(published.version, published.tensors)
        self.at = awake()

    def steps_before(self, version: float) -> float:
        """`version` is a mean, so it may lie between two that were published."""
        below, part = divmod(version, 1)
        first = self._steps_before.get(int(below), 0)
        return first + part * (self._steps_before.get(int(below) + 1, first) - first)
