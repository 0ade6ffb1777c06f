"""Games that are never trained on, and the losses on them."""

import hashlib
import math
from bisect import bisect_left
from collections import deque
from collections.abc import Callable
from typing import Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from sparring.config.schema import ReplayConfig
from sparring.replay.batch import GameBatch
from sparring.replay.window import Ring

W = TypeVar("W", bound=Ring)
Losses = dict[str, float]

SPARE_POSITIONS = 10_000  # a small window's share of held-out games varies widely
RECENT_SHARE = 0.05  # of the steps so far: a young network changes fast
MOST_MEASUREMENTS = 16


def is_held_out(batch: GameBatch, share: float) -> NDArray[np.bool_]:
    """For each game, by a hash of columns that every replay format has.

    The search's values and the weights' version are hashed with the actions. A small game repeats
    its main line, and the actions alone would hold out either every such game or none.
    """
    if not share:
        return np.zeros(len(batch.length), bool)
    rows = np.stack([batch.action, batch.version, batch.value], axis=1).astype("<f4")
    digests = b"".join(
        hashlib.blake2b(rows[end - length : end].tobytes(), digest_size=4).digest()
        for end, length in zip(np.cumsum(batch.length), batch.length, strict=True)
    )
    return np.asarray(np.frombuffer(digests, "<u4") / 2**32 < share)


def held_out_room(config: ReplayConfig) -> int:
    """In positions."""
    share = config.held_out
    return int(2 * config.window_positions * share / (1 - share)) + SPARE_POSITIONS


class SplitWindow(Generic[W]):
    """Two windows over the same stretch of play: one to train on, and one of held-out games."""

    def __init__(self, config: ReplayConfig, new_window: Callable[[ReplayConfig], W]) -> None:
        self._share, room = config.held_out, held_out_room(config)
        self.training: W = new_window(config)
        self.held_out: W = new_window(
            config.model_copy(update={"window_positions": room, "min_positions": room})
        )
        # For each held-out game still in use: the rows of each window that came before it.
        self._starts: deque[tuple[int, int]] = deque()
        self._held_positions = 0  # they count towards the window's growth

    def __len__(self) -> int:
        return len(self.training)

    def set_positions_before(self, positions: int) -> None:
        self.training.positions_before = positions + self._held_positions
        self._keep_in_step()

    def add(self, batch: GameBatch) -> None:
        batch = batch.once_each()
        held = is_held_out(batch, self._share)
        if held.all() and not len(self.training):  # a step may be owed, and needs a game
            held[:1] = False
        if held.any():
            rows = batch.length + self.training.extra_rows
            trained = self.training.added + np.cumsum(rows * ~held)[held]
            kept = self.held_out.added + np.cumsum(rows[held]) - rows[held]
            self._starts.extend(zip(trained.tolist(), kept.tolist(), strict=True))
            self.held_out.add(batch.select(np.flatnonzero(held)))
            self._held_positions += (positions := int(batch.length[held].sum()))
            self.training.positions_before += positions
            batch = batch.select(np.flatnonzero(~held))
        self.training.add(batch)
        self._keep_in_step()

    def _keep_in_step(self) -> None:
        """The window may yet grow back over older games, so only those it has lost are dropped."""
        training, starts = self.training, self._starts
        while starts and starts[0][0] < training.added - training.capacity:
            starts.popleft()
        first = bisect_left(starts, (training.added - len(training), 0))
        self.held_out.first_row = starts[first][1] if first < len(starts) else self.held_out.added


class HeldOutLosses:
    """Measures one batch every so many updates, and averages the recent ones to steady them."""

    def __init__(self, every: int, measure: Callable[[np.random.Generator], Losses]) -> None:
        """`measure` returns no losses while no game is held out."""
        self._every, self._measure = every, measure
        self._recent: deque[tuple[int, Losses]] = deque(maxlen=MOST_MEASUREMENTS)

    def after(self, step: int, steps_taken: int, joined: int = 1) -> Losses:
        """When training has just reached this step, with so many steps in an update."""
        recent, last, every = self._recent, step - steps_taken, joined * self._every
        due = step // every - last // every if recent else 1
        for turn in range(min(due, MOST_MEASUREMENTS)):
            # Its own generator, so that measuring does not change training.
            losses = self._measure(np.random.default_rng([step, turn]))
            if not losses or not all(map(math.isfinite, losses.values())):
                recent.clear()
                break
            recent.append((step, losses))
        while recent and recent[0][0] < (1 - RECENT_SHARE) * recent[-1][0]:
            recent.popleft()
        return mean_losses([losses for _, losses in recent])


def mean_losses(measured: list[Losses]) -> Losses:
    heads = measured[0] if measured else ()
    return {head: sum(each[head] for each in measured) / len(measured) for head in heads}
