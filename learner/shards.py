"""Divides a batch among a CPU's threads.

A dense network's operators are too small for torch to divide well, since each thread then reads
what another has just written. Here a thread takes its rows through the whole network and back.
"""

import functools
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor

import torch
from torch import Tensor, nn

from sparring.learner.window import Samples

FEWEST_ROWS = 256  # for a thread, which also has to unfold the tied weights


def shard_count(rows: int) -> int:
    return max(1, min(torch.get_num_threads(), rows // FEWEST_ROWS))


def backward_in_shards(
    losses_of: Callable[[Samples], tuple[Tensor, Tensor]],
    samples: Samples,
    parameters: Sequence[nn.Parameter],
    count: int,
) -> Tensor:
    """Sets the gradients, and returns the heads' losses. `losses_of` also gives their total."""
    rows = len(samples.value)

    def shard(number: int) -> list[Tensor]:
        first, end = rows * number // count, rows * (number + 1) // count
        losses, total = losses_of(samples[first:end])
        share = (end - first) / rows
        return [share * losses.detach(), *torch.autograd.grad(share * total, parameters)]

    others, sums = _threads(count - 1).map(shard, range(1, count)), shard(0)
    for other in others:
        torch._foreach_add_(sums, other)
    for parameter, gradient in zip(parameters, sums[1:], strict=True):
        parameter.grad = gradient
    return sums[0]


@functools.cache
def _threads(count: int) -> ThreadPoolExecutor:
    def set_up() -> None:
        torch.set_num_threads(1)
        torch.set_flush_denormal(True)

    return ThreadPoolExecutor(count, "shard", set_up)
