"""Queues of work for a device, and work that is captured once and then replayed.

A CPU does the same work at once, so everything above this module runs on either.
"""

import gc
import threading
from collections import Counter, deque
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

Work = Callable[[], None]

WARM_UP = 2  # plain runs before a capture, in which cuDNN tunes itself and lazy state is made
MOST_QUEUED = 2
# While one thread captures, no other may use the GPU. A server's thread holds this as it works.
exclusive = threading.RLock()


class Stream:
    """A CPU's. Whatever it is given is done by the time that the call returns."""

    captures = False

    def __init__(self, device: torch.device) -> None:
        self.device = device

    @contextmanager
    def in_turn(self) -> Iterator[None]:
        """What is queued inside runs after this thread's earlier work, and before its later."""
        yield

    def select(self) -> None:
        """From now on this thread's work goes here."""

    def is_idle(self) -> bool:
        return True

    def wait(self) -> None:
        """Until it is idle."""

    def capture(self, work: Work) -> Work:
        """Without doing the work. Captures share their working memory until forget()."""
        return work

    def forget(self) -> None:
        """The captures so far will not be replayed again."""

    def pin(self, memory: NDArray[np.uint8]) -> None:
        """Lets the device copy to and from this memory by itself."""

    def unpin(self, memory: NDArray[np.uint8]) -> None:
        """No copy may be under way."""


class CudaStream(Stream):
    captures = True

    def __init__(self, device: torch.device, *, urgent: bool) -> None:
        super().__init__(device)
        torch.backends.cudnn.benchmark = True
        self._stream = torch.cuda.Stream(device, priority=-1 if urgent else 0)
        self._queued: deque[torch.cuda.Event] = deque()
        self._pool: Any = None

    @contextmanager
    def in_turn(self) -> Iterator[None]:
        """It also keeps the CPU from running far ahead, so that a time limit means something."""
        while len(self._queued) >= MOST_QUEUED:
            self._queued.popleft().synchronize()
        outer, done = torch.cuda.current_stream(), torch.cuda.Event(blocking=True)
        self._stream.wait_stream(outer)
        with torch.cuda.stream(self._stream):
            yield
        done.record(self._stream)
        outer.wait_event(done)
        self._queued.append(done)

    def select(self) -> None:
        torch.cuda.set_stream(self._stream)

    def is_idle(self) -> bool:
        return bool(self._stream.query())

    def wait(self) -> None:
        self._stream.synchronize()

    def capture(self, work: Work) -> Work:
        graph, self._pool = torch.cuda.CUDAGraph(), self._pool or torch.cuda.graph_pool_handle()
        with exclusive, _no_collection(), torch.cuda.graph(graph, self._pool, self._stream):
            work()
        return graph.replay

    def forget(self) -> None:
        self.wait()
        self._pool = None  # a pool ends with its last graph

    def pin(self, memory: NDArray[np.uint8]) -> None:
        torch.cuda.check_error(
            torch.cuda.cudart().cudaHostRegister(memory.ctypes.data, memory.nbytes, 0)
        )

    def unpin(self, memory: NDArray[np.uint8]) -> None:
        torch.cuda.check_error(torch.cuda.cudart().cudaHostUnregister(memory.ctypes.data))


def open_stream(device: torch.device, *, urgent: bool = False) -> Stream:
    """An urgent one's kernels go before the others'."""
    return CudaStream(device, urgent=urgent) if device.type == "cuda" else Stream(device)


@contextmanager
def _no_collection() -> Iterator[None]:
    """Freeing an old graph in the middle of a capture would spoil it."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


class Graphs:
    """One stream's repeated work, of which each kind becomes a CUDA graph after its first runs.

    Work must leave its results in tensors that were made beforehand.
    """

    def __init__(self, stream: Stream, *, enabled: bool) -> None:
        self._stream, self.enabled = stream, enabled and stream.captures
        self._runs: Counter[Hashable] = Counter()
        self._replays: dict[Hashable, Work] = {}
        self.warm_ups = 0  # runs so far that were slower than their kind will be

    def run(self, kind: Hashable, work: Work) -> None:
        """The stream must be this thread's."""
        if replay := self._replays.get(kind):
            replay()
        elif self._runs[kind] >= WARM_UP:
            work()
        else:
            self._warm_up(kind, work)

    def _warm_up(self, kind: Hashable, work: Work) -> None:
        """With the GPU to itself, or cuDNN would choose its kernels by noisy timings."""
        self._runs[kind] += 1
        self.warm_ups += 1
        with exclusive:
            work()
            self._stream.wait()
            if self.enabled and self._runs[kind] == WARM_UP:
                self._replays[kind] = self._stream.capture(work)

    def clear(self) -> None:
        """For when a tensor that the work uses has been replaced."""
        self._stream.forget()
        self._runs.clear()
        self._replays.clear()
