"""Brings a game's observation into a form that a network learns well from."""

from collections.abc import Mapping

import numpy as np
import torch
from torch import Tensor, nn

from sparring.games import Floats, Game
from sparring.games.encoding import Encoding

BYTE = 256
RAMPS = 16
MOST_COUNTS = 128  # numbers in an observation whose counts get ramps
SHORTEST_ONE_HOT = 12


class InputLayer(nn.Module):
    """A stone game's bits need nothing. A plugin's numbers are scaled to about -1 to 1.

    A count, such as the seeds in a pit, also feeds ramps from 0 to 1 over successive parts of its
    range (Gorishniy et al. 2022). A layer can then tell 5 seeds from 6 at once. A count that comes
    one-hot, such as a score, gets ramps too, so that what is learnt of 50 carries over to 51.
    If it is long its own numbers are made faint, or the network would learn games by heart.
    But in a game that hides something it is likely to be a card, each of which matters.
    """

    scale: Tensor | None  # [planes, rows, columns]
    slopes: Tensor | None  # [numbers, ramps]
    offsets: Tensor | None  # [ramps]

    def __init__(self, game: Game, *, with_ramps: bool) -> None:
        super().__init__()
        scale = slopes = offsets = None
        if not game.has_bit_planes:
            scale = 1 / _alike(game, game.survey.largest[None]).max(axis=0)
            if with_ramps and (seen := game.survey.observations) is not None:
                seen = seen[:: 1 + len(seen) // 1000]
                plain = game.symmetries == 1 and not game.has_grid
                blocks = _one_hot_blocks(seen.reshape(len(seen), -1)) if plain else []
                slopes, offsets = _ramps(game, seen, blocks)
                for first, end in () if game.hides else blocks:
                    scale.flat[first:end] = min(1, (RAMPS / (end - first)) ** 2)
            scale = None if (scale == 1).all() else scale
        for name, array in (("scale", scale), ("slopes", slopes), ("offsets", offsets)):
            self.register_buffer(name, None if array is None else torch.tensor(array))
        self.size = game.planes * game.cells + (0 if offsets is None else len(offsets))

    def scaled(self, planes: Tensor) -> Tensor:
        return planes.float() if self.scale is None else planes * self.scale

    def forward(self, planes: Tensor) -> Tensor:
        """[N, size]"""
        flat = self.scaled(planes).flatten(1)
        if self.slopes is None or self.offsets is None:
            return flat
        with torch.autocast(planes.device.type, enabled=False):
            ramps = torch.addmm(self.offsets, planes.flatten(1), self.slopes).clamp(0, 1)
        return torch.cat([flat, ramps], dim=1)

    def tensors(self) -> dict[str, Tensor]:
        """Views of its buffers."""
        slopes = None if self.slopes is None else self.slopes.T
        named = {"inputs.scale": self.scale, "ramps.weight": slopes, "ramps.bias": self.offsets}
        return {name: tensor for name, tensor in named.items() if tensor is not None}

    def load(self, tensors: Mapping[str, Tensor]) -> None:
        for name, buffer in self.tensors().items():
            buffer.copy_(tensors[name])


class PatternReader(nn.Module):
    """Finds on the network's device the rows of the tables that an Encoding would."""

    # In two digits of base 256, which stay exact if a GPU's products round their inputs to TF32.
    worth: Tensor  # [pieces * cells, 2 * groups]
    largest: Tensor  # [groups]
    offsets: Tensor  # [groups]

    def __init__(self, encoding: Encoding) -> None:
        super().__init__()
        self._pieces = encoding.pieces
        for name, array in {
            "worth": np.hstack(np.divmod(np.concatenate(encoding.worth), BYTE)),
            "largest": encoding.largest.astype(np.int32),
            "offsets": np.array(encoding.offsets, np.int32),
        }.items():
            self.register_buffer(name, torch.from_numpy(array), persistent=False)

    def forward(self, planes: Tensor) -> Tensor:
        """[N, groups]. No planes can lead outside a table, which would end a GPU's process."""
        with torch.autocast(planes.device.type, enabled=False):
            high, low = (planes[:, : self._pieces].flatten(1).float() @ self.worth).tensor_split(
                2, 1
            )
        numbers = low.add(high, alpha=BYTE).int()
        return numbers.clamp_(min=0).minimum(self.largest).add_(self.offsets)


def _alike(game: Game, seen: Floats) -> Floats:
    """More rows, in which each cell also has the numbers of those that must be treated the same:
    all of a board's, or else those that a symmetry exchanges it with.
    """
    cells = np.arange(game.cells)
    others = (cells + cells[:, None]) % game.cells if game.has_grid else game.cell_images
    by_cell = seen.reshape(len(seen), game.planes, game.cells)[:, :, others]
    return np.reshape(by_cell.swapaxes(1, 2), (-1, *seen.shape[1:]))


def _ramps(
    game: Game, seen: Floats, blocks: list[tuple[int, int]]
) -> tuple[Floats, Floats] | tuple[None, None]:
    size, parts = seen[0].size, []
    if size <= MOST_COUNTS and len(np.unique(seen)) > 2:
        parts.append(_count_ramps(_alike(game, seen).reshape(-1, size)))
    parts += [_one_hot_ramps(size, *block) for block in blocks]
    if not any(part.any() for part in parts):
        return None, None
    both = np.hstack(parts).astype(np.float32)
    if game.symmetries == 1:  # otherwise they have to stay in planes
        both = both[:, both.any(axis=0)]
    return both[:-1], both[-1]


def _count_ramps(seen: Floats) -> Floats:
    """Slopes, and the offsets as a last row. Of many values, the small ones get more ramps."""
    size = seen.shape[1]
    both = np.zeros((size + 1, RAMPS, size), np.float32)
    for i, column in enumerate(seen.T):
        if len(knots := np.unique(column)) > RAMPS + 1:
            knots = np.quantile(knots, np.linspace(0, 1, RAMPS + 1) ** 1.5, method="nearest")
        if len(steps := np.diff(knots := np.unique(knots))) > 1:
            both[[i, size], : len(steps), i] = 1 / steps, -knots[:-1] / steps
    return both.reshape(size + 1, -1)


def _one_hot_ramps(size: int, first: int, end: int) -> Floats:
    ramps = min(RAMPS, (end - first) // 2)
    both = np.zeros((size + 1, ramps), np.float32)
    both[first:end] = np.clip(np.linspace(0, ramps, end - first)[:, None] - np.arange(ramps), 0, 1)
    return both


def _one_hot_blocks(seen: Floats) -> list[tuple[int, int]]:
    """Long stretches that always hold a single 1. Numbers never seen on join the last."""
    blocks, first = [], 0
    while first < seen.shape[1]:
        sums = np.cumsum(np.where(seen[:, first:] == 1, 1, 2 * (seen[:, first:] != 0)), axis=1)
        length = 1 + int(np.flatnonzero((sums == 1).all(axis=0)).max(initial=0))
        if length >= SHORTEST_ONE_HOT:
            blocks.append((first, first + length))
        first += length
    return blocks
