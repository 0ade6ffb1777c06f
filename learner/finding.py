"""Finds patterns: groups of cells whose arrangements explain what a network still gets wrong.

As in Logistello (Buro 1998), conjunctions grow a cell at a time, and must be frequent and useful.
Each is grown for one output: the value, or one action's logit. A table is fitted to that output's
errors in each of two sets of games, and the group is worth as much as the two tables agree.
"""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from sparring.config.loading import override
from sparring.config.schema import Config
from sparring.games import Floats, Game
from sparring.games.encoding import Encoding
from sparring.heartbeat import beat
from sparring.learner.losses import MASKED_LOGIT
from sparring.learner.window import Samples, Window
from sparring.models.networks.network import Network

MOST_POSITIONS, MOST_NUMBERS = 64_000, 2**24  # the second counts those in their observations
BATCH = 2048
MOST_OUTPUTS, MOST_EXAMPLES = 64, 30_000  # the second for each output
MOST_MARKS = 256  # cells times digits, among which all pairs are tried
MOST_GROUPS = 48  # symmetric images included; each costs the first layer `embedding` inputs
MOST_ARRANGEMENTS = 3**6
RARE = 2.0  # an arrangement with this much curvature counts half
LEAST_WORTH = 10.0  # noise seldom reaches it

Group = tuple[int, ...]  # cells, in rising order
Numbers = NDArray[np.intp]


@dataclass(frozen=True)
class _Errors:
    """Of one output. Each position is turned so that an image of that output becomes it."""

    base: int
    digits: NDArray[np.uint8]  # [cells, N]
    half: Numbers  # [N]: 0 in the newer games, and 1 in the older
    slope: Floats  # [N], by which the loss falls as the output rises
    curvature: Floats  # [N], of the loss

    def numbers(self, cells: Sequence[int]) -> Numbers:
        numbers = np.zeros_like(self.half)
        for cell in cells:
            numbers = numbers * self.base + self.digits[cell]
        return numbers

    def worth(self, numbers: Numbers) -> float:
        """In proportion to the loss that their table would save. Noise adds nothing on average."""
        slopes, curvatures = self._sums(numbers)
        return float(slopes[0] @ (slopes[1] / (curvatures[0] + curvatures[1] + RARE)))

    def take_off(self, cells: Sequence[int]) -> None:
        """What their table explains, so that the next pattern is good for something else."""
        if self.worth(numbers := self.numbers(cells)) > LEAST_WORTH:
            slopes, curvatures = self._sums(numbers)
            self.slope[:] -= self.curvature * (slopes / (curvatures + RARE))[self.half, numbers]

    def _sums(self, numbers: Numbers) -> list[NDArray[Any]]:
        """The slopes and the curvatures, [halves, arrangements]."""
        keys, size = 2 * numbers + self.half, 2 * int(numbers.max(initial=0)) + 2
        return [np.bincount(keys, x, size).reshape(-1, 2).T for x in (self.slope, self.curvature)]


def is_time_to_find(config: Config, steps: int, window: Window) -> bool:
    """Stored games or an inherited network may bring one of the two counts without the other."""
    positions = min(steps * config.positions_per_step, window.positions_before + window.added)
    return config.network.architecture.finds_patterns and positions >= config.growth.patterns_after


def with_patterns_of(encoding: Encoding, config: Config) -> Config:
    """A network that would have to find some takes those, if there are any."""
    if not (config.network.architecture.finds_patterns and encoding.patterns):
        return config
    return override(config, {"network": network_keys(encoding.patterns, encoding.pieces)})


def network_keys(patterns: Sequence[str], pieces: int) -> dict[str, Any]:
    """Of a network that has looked for patterns, and found these."""
    found = {"kind": "pattern", "patterns": patterns, "pieces": pieces}
    return found if patterns else {"kind": "mlp"}


def find_patterns(network: Network, window: Window, pieces: int) -> tuple[str, ...]:
    """From the newest positions, the most useful first. They read the first `pieces` planes."""
    game = network.encoding.game
    count = min(len(window), MOST_POSITIONS, MOST_NUMBERS // (game.planes * game.cells))
    outputs = _errors(network, window.newest(count), pieces)
    worths, found, groups = np.full(len(outputs), np.inf), [], set[Group]()
    grown: dict[int, set[Group]] = {}  # for some outputs, since the errors last changed
    while len(groups) < MOST_GROUPS and worths[best := int(worths.argmax())] > 0:
        beat()
        if best not in grown:  # its worth is out of date, and has most likely fallen
            cells = _grow(game, outputs[best])
            images = {tuple(sorted(each)) for each in game.cell_images[:, cells].tolist()}
            grown[best], worths[best] = images, 0 if images & groups else _worth(images, outputs)
            continue
        found.append(" ".join(game.cell_names[cell] for cell in min(grown[best])))
        for group, errors in itertools.product(sorted(grown[best]), outputs):
            errors.take_off(group)
        groups, grown = groups | grown[best], {}
    return tuple(found)


def _worth(images: set[Group], outputs: list[_Errors]) -> float:
    """Of a pattern to all the outputs, for each group that it costs."""
    worths = (errors.worth(errors.numbers(group)) for group in images for errors in outputs)
    return sum(worth for worth in worths if worth > LEAST_WORTH) / len(images)


def _grow(game: Game, errors: _Errors) -> list[int]:
    """From the best pair of cells, by the best of their neighbours. The pair was chosen on the
    least evidence, so in the end its cells make way, and have to win their places again.
    """
    cells, (rows, columns) = _best_pair(errors), np.divmod(np.arange(game.cells), game.columns)
    size = max(n for n in range(game.cells + 1) if errors.base**n <= MOST_ARRANGEMENTS or n == 2)
    for _ in range(size):
        cells = cells[1 - size :]
        away = np.maximum(abs(rows - rows[cells, None]), abs(columns - columns[cells, None]))
        beside = np.flatnonzero(away.min(axis=0) == 1)
        numbers = errors.numbers(cells) * errors.base
        worths = [errors.worth(numbers + errors.digits[cell]) for cell in beside]
        cells.append(int(beside[np.argmax(worths)]))
    return cells


def _best_pair(errors: _Errors) -> list[int]:
    """Single cells say little, since the network has learnt what each does by itself."""
    base = errors.base
    singly = [errors.worth(errors.numbers([cell])) for cell in range(len(errors.digits))]
    cells = np.argsort(singly)[-(MOST_MARKS // base) :]
    marks = np.concatenate(errors.digits[cells, None] == np.arange(base)[:, None], dtype=np.float32)
    halves = (errors.half == half for half in (0, 1))
    newer, older = ((marks[:, at] * errors.slope[at]) @ marks[:, at].T for at in halves)
    alone = marks @ errors.curvature
    curvature = np.outer(alone, alone) / (errors.curvature.sum() + RARE)  # as if independent
    worths = (newer * older / (curvature + RARE)).reshape(len(cells), base, -1, base).sum((1, 3))
    np.fill_diagonal(worths, -np.inf)
    return [int(cells[each]) for each in divmod(worths.argmax(), len(cells))]


@torch.no_grad()
def _chances(network: Network, samples: Samples) -> Floats:
    """Of each listed action, and then of a win."""
    beat()
    heads = network(samples.planes)
    logits = heads.policy.gather(1, samples.actions).masked_fill(~samples.legal, MASKED_LOGIT)
    return torch.cat([logits.softmax(dim=1), (2 * heads.value).sigmoid()], dim=1).cpu().numpy()


def _errors(network: Network, samples: Samples, pieces: int) -> list[_Errors]:
    """Of the outputs with the largest errors. The value is one more, after the actions."""
    game, count = network.encoding.game, len(samples.value)
    batches = (samples[first : first + BATCH] for first in range(0, count, BATCH))
    chances = np.concatenate([_chances(network, batch) for batch in batches])
    targets = np.column_stack([samples.policy.cpu(), (1 + samples.value.cpu()) / 2])
    outputs = np.column_stack([samples.actions.cpu(), np.full(count, game.actions)])
    images = np.column_stack([game.action_images, np.full(game.symmetries, game.actions)])
    slopes, curvatures = targets - chances, chances * (1 - chances)
    sizes, firsts = abs(slopes) + curvatures, images.min(axis=0)[outputs]
    planes = samples.planes[:, :pieces].flatten(2).cpu().numpy()
    digits = (np.arange(1, pieces + 1, dtype=np.float32) @ planes).clip(0, pieces).astype(np.uint8)
    sources = np.argsort(game.cell_images, axis=1)

    found, rng = [], np.random.default_rng(0)
    totals = np.bincount(firsts.ravel(), sizes.ravel())
    for output in np.argsort(-totals)[: min(MOST_OUTPUTS, np.count_nonzero(totals))]:
        at = np.flatnonzero(firsts == output)
        # Most moves are rightly dismissed. A few of those, weighted up, stand for the rest.
        shares = np.minimum(1, sizes.flat[at] * float(MOST_EXAMPLES / totals[output]))
        kept = rng.random(len(at)) < shares
        at, shares = at[kept], shares[kept]
        fits = images[:, outputs.flat[at]] == output
        turns, rows = (fits * (1 + rng.random(fits.shape))).argmax(axis=0), at // outputs.shape[1]
        turned = np.ascontiguousarray(digits[rows[:, None], sources[turns]].T)
        weighted = (each.flat[at] / shares for each in (slopes, curvatures))
        found.append(_Errors(pieces + 1, turned, 2 * rows // count, *weighted))
    return found
