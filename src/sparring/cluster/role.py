"""The coordinator's end of one Ray actor: calls that never block, and what follows each."""

import math
import time
from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeAlias

import ray
from ray.exceptions import RayError, RayTaskError
from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

from sparring.errors import SparringError, TrainingError, UsageError

Ref: TypeAlias = (
    Any  # a ray.ObjectRef: a value that stays in the object store until a role needs it
)

TICK_SECONDS = 0.1
CALL_SECONDS = 0.5  # of work in one call, which is how long a role takes to hear of anything new


class Role:
    def __init__(self, name: str, actor_class: type, *arguments: Any, **options: Any) -> None:
        self.name = name
        self.failed = False
        remote: Any = ray.remote(actor_class)
        self._actor = remote.options(**options).remote(*arguments)
        self._calls: dict[Ref, Callable[[Any], None]] = {}

    @property
    def busy(self) -> bool:
        return bool(self._calls)

    def call(self, method: str, *arguments: Any, then: Callable[[Any], None]) -> None:
        """Calls run in order. `then` gets the result, inside a later settle()."""
        self._calls[getattr(self._actor, method).remote(*arguments)] = then

    def call_for_ref(self, method: str, *arguments: Any, then: Callable[[Any, Ref], None]) -> None:
        """For a method that returns a small value and a large one, which is not fetched."""
        small, large = getattr(self._actor, method).options(num_returns=2).remote(*arguments)
        self._calls[small] = lambda value: then(value, large)

    def stop(self) -> None:
        self._calls.clear()
        ray.kill(self._actor)

    def _finish(self, ref: Ref) -> None:
        then = self._calls.pop(ref)
        try:
            value = ray.get(ref)
        except RayError as error:
            self.failed = True
            self._calls.clear()
            raise _explain(self.name, error) from error
        then(value)


def beside_coordinator() -> NodeAffinitySchedulingStrategy:
    """Places an actor on this machine, which has the run's folder."""
    return NodeAffinitySchedulingStrategy(ray.get_runtime_context().get_node_id(), soft=False)


def settle(roles: Iterable[Role], timeout: float) -> None:
    """Waits up to `timeout` seconds for a call to end, and follows up all that have."""
    oldest: dict[Ref, Role] = {next(iter(role._calls)): role for role in roles if role.busy}
    if ray.wait(list(oldest), timeout=timeout)[0]:
        for ref in ray.wait(list(oldest), num_returns=len(oldest), timeout=0)[0]:
            oldest[ref]._finish(ref)


def drain(roles: Sequence[Role], seconds: float = math.inf) -> list[SparringError]:
    """Waits for every call to end, or for that long. One role's failure does not cut it short."""
    deadline, faults = time.monotonic() + seconds, []
    while any(role.busy for role in roles) and time.monotonic() < deadline:
        try:
            settle(roles, TICK_SECONDS)
        except SparringError as error:
            faults.append(error)
    return faults


def finish(*roles: Role) -> None:
    """Waits for every call to end, and raises the first failure."""
    for fault in drain(roles):
        raise fault


def _explain(name: str, error: RayError) -> SparringError:
    if not isinstance(error, RayTaskError):
        return TrainingError(f"{name} died: {' '.join(str(error).split())[:400]}")
    if isinstance(error.cause, UsageError):
        return error.cause
    if isinstance(error.cause, SparringError | OSError):
        return TrainingError(f"{name} stopped: {error.cause}")
    return TrainingError(f"{name} failed: {error.cause!r}\n{error.traceback_str}")
