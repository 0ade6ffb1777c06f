"""The coordinator's end of a role: calls that never block, and a new Ray actor when one fails."""

import errno
import functools
from collections import deque
from collections.abc import Callable, Generator, Mapping
from concurrent.futures import Future
from dataclasses import dataclass
from typing import Any, ClassVar

import ray
from ray.exceptions import RayError, RayTaskError

from sparring.clock import awake
from sparring.cluster.roles.supervisor import Supervisor
from sparring.cluster.roles.worker import Working
from sparring.errors import DivergedError, SparringError, TrainingError, UsageError
from sparring.run.events import Restarted

CALL_SECONDS = 0.5  # of work in one call, which is how long a role takes to hear of anything new
PLACEMENT_SECONDS = 120.0  # for Ray to find a machine and start a process
PULSES = 5  # that a role at work sends in the time that it may be silent
MAX_PAUSE_SECONDS = 30.0
NO_SPACE = (errno.ENOSPC, errno.EDQUOT)

Then = Callable[[Any], None]


@dataclass(frozen=True)
class Call:
    method: str
    arguments: tuple[Any, ...]
    then: Then


class Role:
    """Calls run one at a time, in order. Those not finished when the actor fails are dropped,
    unless the role `retries`: then they go to its successor, and must be safe to repeat.
    """

    kind: ClassVar[str]
    worker: ClassVar[type]  # a subclass of Worker
    retries: ClassVar[bool] = False
    needs_game: ClassVar[bool] = True

    def __init__(
        self,
        supervisor: Supervisor,
        name: str,
        slot: int = 0,
        arguments: tuple[Any, ...] = (),
        environment: Mapping[str, str] | None = None,
        **options: Any,
    ) -> None:
        """The first call to each new actor is its start(), with these `arguments`."""
        self.name, self.slot = name, slot
        self._start = Call("start", arguments, self.started)
        self.node: str | None = None  # its machine, once it has a process there
        self.machine: str | None = None  # Ray's name for that, or for the last one that it had
        self.failures = 0  # with no progress between them
        self.stopped = False
        self._supervisor, self._options = supervisor, options
        self._environment = dict(environment or {})
        self._calls: deque[Call] = deque()
        self._opening: Call | None = None
        self._sent: Future[Any] | None = None
        self._heard_at = self._respawn_at = 0.0
        supervisor.roles.add(self)
        self._spawn()

    def started(self, answer: Any) -> None:
        """Gets what a new actor's start() returns."""

    def lost(self, cause: str) -> None:
        """The actor has failed, and its successor will start afresh."""

    def expendable(self) -> bool:
        """Whether the run can go on while this role keeps failing."""
        return False

    def overdue(self) -> None:
        """Ray has not placed the actor."""
        hint = "; no GPU may be free" if self._options.get("num_gpus") else ""
        self._fail("failed", f"{self.name} did not start within {PLACEMENT_SECONDS:g} s{hint}")

    @property
    def busy(self) -> bool:
        """Also while it starts, or waits to."""
        return not self.stopped and bool(self._calls or self._sent or self._actor is None)

    def call(self, method: str, *arguments: Any, then: Then = lambda _: None) -> None:
        """`then` gets the result, inside a later Supervisor.settle()."""
        if not self.stopped:
            self._calls.append(Call(method, arguments, then))
            self._send_next()

    def ask(self, method: str, *arguments: Any) -> Generator[None, None, Any]:
        """call(), for a generator that is advanced after each settle()."""
        results: list[Any] = []
        self.call(method, *arguments, then=results.append)
        while not results:
            yield
        return results[0]

    def stop(self) -> None:
        self.stopped = True
        self._supervisor.roles.discard(self)
        self._calls.clear()
        self._kill()

    def check(self, now: float) -> None:
        """Notices silence, and ends the pause before a restart."""
        silence, limit = now - self._heard_at, self._supervisor.config.heartbeat_seconds
        if self._actor is None:
            if now >= self._respawn_at:
                self._spawn()
        elif self._sent is None or self._sent.done():
            return
        elif self.node is None:
            if silence > PLACEMENT_SECONDS:
                self._heard_at = now
                self.overdue()
        elif silence > limit:
            why = f"no heartbeat for {silence:.0f} s (faults.heartbeat_seconds is {limit:g})"
            self._fail("hung", f"{self.name} hung: {why}")

    def finish(self, sent: "Future[Any]") -> None:
        if sent is not self._sent:
            return  # from an actor that has been replaced
        self._sent = None
        try:
            value = sent.result()
        except RayError as error:
            self._explain(error)
            return
        if isinstance(value, Working):
            self._send(self._actor.wait.remote())
        elif self.node is None:
            (self.node, self.machine), self._opening = value, self._start
            self._send_next()
        else:
            call, self._opening = self._opening or self._calls.popleft(), None
            self._send_next()
            call.then(value)

    def _spawn(self) -> None:
        remote = _remote(self.worker).options(enable_task_events=False, **self._options)
        self._actor: Any = remote.remote()
        own_game = self._supervisor.own_game if self.needs_game else None
        pulse = self._supervisor.config.heartbeat_seconds / PULSES
        own = own_game, self._supervisor.own_network
        self._send(self._actor.introduce.remote(self._environment, pulse, *own))

    def _kill(self) -> None:
        if self._actor is not None:
            ray.kill(self._actor)
        self._actor = self._sent = self.node = None

    def _send_next(self) -> None:
        if self.node and not self._sent and (self._opening or self._calls):
            call = self._opening or self._calls[0]
            self._send(self._actor.call.remote(call.method, *call.arguments))

    def _send(self, ref: Any) -> None:
        self._heard_at = awake()
        self._ref, self._sent = ref, ref.future()  # Ray drops a result that nothing refers to
        self._supervisor.expect(self, self._sent)

    def _explain(self, error: RayError) -> None:
        cause = error.cause if isinstance(error, RayTaskError) else None
        if isinstance(cause, UsageError):
            self.stop()
            raise cause from None
        if isinstance(cause, OSError) and cause.errno in NO_SPACE and self.kind == "store":
            self.stop()
            raise OSError(cause.errno, cause.strerror)
        if isinstance(cause, DivergedError):
            self._fail("diverged", f"{self.name} diverged: {cause}")
        elif isinstance(cause, SparringError | OSError):
            self._fail("failed", f"{self.name} failed: {cause}")
        elif isinstance(error, RayTaskError):
            self._fail("failed", f"{self.name} failed: {cause!r}", str(error))
        else:
            place = f" on {self.node}" if self.node else ""
            self._fail("died", f"{self.name} died{place}: {_gist(error)}")

    def _fail(self, cause: str, message: str, details: str = "") -> None:
        self._supervisor.head.probe()  # every role fails with it, and none can be replaced
        self._kill()
        if not self.retries:
            self._calls.clear()
        self.lost(cause)
        self.failures += 1
        if self.failures > self._supervisor.config.max_restarts and not self.expendable():
            self.stop()
            loop = f"crash loop, {self.failures} failures with no progress between them: "
            raise TrainingError(f"{loop * (self.failures > 1)}{message}\n{details}".strip())
        pause = min(2 ** min(self.failures - 1, 10) - 1, MAX_PAUSE_SECONDS)
        self._respawn_at = awake() + pause
        self._supervisor.emit(Restarted(self.kind, self.slot, cause, message))


@functools.cache
def _remote(worker: type) -> Any:
    """Once for each class, since Ray stores every definition that it is given."""
    return ray.remote(worker)


def _gist(error: RayError) -> str:
    """Ray's account runs to paragraphs, most of them guesses."""
    text = " ".join(str(error).split())
    for sign, meaning in [
        ("running low on memory", "its machine ran out of memory"),
        ("node has died", "its machine is gone"),
        ("node was terminated", "its machine is gone"),
        ("is unavailable", "the connection to it broke"),
        ("worker process has died", "its process was killed, or crashed"),
    ]:
        if sign in text:
            return meaning
    return text[-400:]
