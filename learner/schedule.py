"""The rates, which depend on the step alone so that a stop changes nothing, and the batch."""

import math
from collections.abc import Iterator

from sparring.config.schema import LearnerConfig

UPDATES_PER_SECOND = 64  # at least, before a batch is doubled to keep up with the games


def learning_rate(config: LearnerConfig, step: int) -> float:
    """For the step with this number, counted from 1."""
    warmup = min(1.0, step / config.warmup_steps)
    return config.learning_rate * warmup / math.sqrt(1 + step / config.decay_steps)


def averaging_rate(config: LearnerConfig, step: int) -> float:
    """How far the averaged weights move towards the trained ones after this step."""
    return 1 / min(max(1.0, config.averaging * step), config.max_averaging_steps)


def joined_steps(config: LearnerConfig, step: int, steps_per_second: float = 0) -> int:
    """How many steps' samples make one batch, as a run matures or as its games earn steps faster.

    Each size is a CUDA graph of its own, so they are powers of two, or else the largest allowed.
    """
    mature = math.isqrt(1 + 16 * step // config.decay_steps)
    hurried = min(int(steps_per_second / UPDATES_PER_SECOND), step // config.warmup_steps)
    return update_size(config, max(mature, hurried))


def update_size(config: LearnerConfig, most: int) -> int:
    largest = config.max_joined_steps
    return largest if most >= largest else 1 << most.bit_length() - 1


def updates(config: LearnerConfig, step: int, count: int, steps_per_second: float) -> Iterator[int]:
    """How many of the next `count` steps each update joins."""
    end = step + count
    while step < end:
        joined = min(joined_steps(config, step, steps_per_second), update_size(config, end - step))
        yield joined
        step += joined
