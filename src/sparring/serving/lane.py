"""One batch at a time through the network: copy in, evaluate, copy out. None of it waits."""

import bisect
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import torch
from torch import Tensor, nn

from sparring.gpu.streams import WARM_UP, Graphs, Stream, open_stream
from sparring.heartbeat import beat
from sparring.serving.slots import Layout, Slot, batch_sizes

LANES = 3  # batches on a GPU at once: one is copied in and one out while one is evaluated
FULL_BATCH = 1024  # rows; a GPU gains little from more


@dataclass(frozen=True)
class Request:
    """Views of the filled rows of a slot."""

    planes: Tensor
    logits: Tensor
    values: Tensor

    @classmethod
    def of(cls, slot: Slot, rows: int) -> "Request":
        return cls(*(torch.from_numpy(a[:rows]) for a in (slot.planes, slot.logits, slot.values)))

    def __len__(self) -> int:
        return self.values.shape[0]


class Lane:
    def __init__(self, stream: Stream, layout: Layout) -> None:
        self.stream, self.rows = stream, max(FULL_BATCH, layout.rows)
        self._sizes = batch_sizes(self.rows)
        game = layout.game
        planes = np.zeros((self.rows, game.planes, game.rows, game.columns), layout.plane_dtype)
        self._planes = torch.tensor(planes, device=stream.device)
        self._logits = torch.zeros(self.rows, game.actions, device=stream.device)
        self._values = torch.zeros(self.rows, *game.value_shape, device=stream.device)
        self._graphs = Graphs(stream, enabled=False)

    def use(self, network: nn.Module, *, graphs: bool) -> None:
        self._graphs.clear()
        with self.stream.in_turn():  # so that it starts once the network's tensors are made
            self._network, self._graphs = network, Graphs(self.stream, enabled=graphs)

    def warm_up(self) -> None:
        """Captures every size now, so that the thread that launches never has to."""
        with self.stream.in_turn():
            for size in self._sizes * WARM_UP * self._graphs.enabled:
                self._graphs.run(size, partial(self._evaluate, size))
                beat()

    def launch(self, requests: Sequence[Request]) -> None:
        """As one batch, on its stream, which must be this thread's.

        The values go last, since an actor takes them to mean that all is done.
        """
        places, rows = [], 0
        for request in requests:
            places.append(slice(rows, rows := rows + len(request)))
            self._planes[places[-1]].copy_(request.planes, non_blocking=True)
        size = self._sizes[bisect.bisect_left(self._sizes, rows)] if self.stream.captures else rows
        self._graphs.run(size, partial(self._evaluate, size))
        for request, place in zip(requests, places, strict=True):
            request.logits.copy_(self._logits[place], non_blocking=True)
            request.values.copy_(self._values[place], non_blocking=True)

    @torch.no_grad()
    def _evaluate(self, rows: int) -> None:
        heads = self._network(self._planes[:rows])
        self._logits[:rows] = heads.policy
        self._values[:rows] = heads.value.squeeze(1).float().tanh()


def open_lanes(device: torch.device, layout: Layout) -> list[Lane]:
    first = open_stream(device)
    others = [open_stream(device) for _ in range(LANES - 1)] if first.captures else []
    return [Lane(stream, layout) for stream in (first, *others)]
