"""The recent positions that the learner samples: packed rows on its device, CPU or GPU."""

import math
from dataclasses import dataclass, replace

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from sparring.config.schema import ReplayConfig
from sparring.games import Floats, Game, States
from sparring.heartbeat import beat
from sparring.replay.batch import GameBatch
from sparring.replay.rows import NO_ACTION, Positions, RowFormat
from sparring.replay.window import Ring

NUMBERS_AT_ONCE = 2**24  # of observations, while rows are packed
LATEST_GAMES = 32
CPU = torch.device("cpu")


@dataclass(frozen=True)
class Samples:
    """Positions with their targets, all from the mover's side."""

    planes: Tensor  # [N, planes, rows, columns]
    actions: Tensor  # [N, width]: the legal ones, and then any
    legal: Tensor  # [N, width], whether each of those is
    policy: Tensor  # [N, width]
    taken: Tensor  # [N, width], whether each is the one that was played
    value: Tensor  # [N, *game.value_shape], in [-1, 1]
    ownership: Tensor  # [N, cells or 0], who holds each cell at the end: +1, 0 or -1
    margin: Tensor  # [N]
    skill: Tensor | None  # [N], of the person who made the move

    def __getitem__(self, rows: slice) -> "Samples":
        return replace(self, **{k: v[rows] for k, v in vars(self).items() if v is not None})


class Window(Ring):
    """Each position is held once: sampling draws the symmetry. It needs no rules."""

    def __init__(
        self,
        game: Game,
        config: ReplayConfig,
        value_lambda: float,
        device: torch.device = CPU,
        most_bytes: float = math.inf,
    ) -> None:
        """It holds fewer positions than the config says if they would take over `most_bytes`."""
        super().__init__(config)
        self._game, self.value_lambda = game, value_lambda
        self._device, self._most_bytes = device, most_bytes
        self._format, self._rows = RowFormat.narrowest(game), torch.empty(0, 0, dtype=torch.uint8)
        self._rows_at_once = max(1, NUMBERS_AT_ONCE // (game.planes * game.cells))
        self._latest: list[GameBatch] = []
        self.layout = object()  # is another whenever draw() reads other tensors
        bits = np.unpackbits(np.arange(256, dtype=np.uint8)[:, None], axis=1)
        self._bits_of_byte = torch.tensor(bits.view(np.int64)[:, 0], device=device)  # a byte each
        self._action_images = torch.tensor(game.action_images, device=device)
        self._newest, self._length = (torch.tensor(1, device=device) for _ in range(2))
        self._marked = (1, 1)

    def add(self, batch: GameBatch, skill: Floats | None = None) -> None:
        batch = batch.once_each()
        ends = np.cumsum(batch.length)
        firsts = np.flatnonzero(np.diff(ends // self._rows_at_once)) + 1
        for games in np.split(np.arange(len(ends)), firsts) if len(batch.state) else ():
            part = batch.select(games) if len(firsts) else batch
            rows = slice(ends[games[-1]] - len(part.state), ends[games[-1]])
            if len(part.state):
                positions = Positions.of(self._game, part, self.value_lambda)
                self._append(positions if skill is None else replace(positions, skill=skill[rows]))
        self._remember(batch)

    def latest(self, count: int, rng: np.random.Generator) -> tuple[States, NDArray[np.bool_]]:
        """Positions from the newest games, in their stored form, and their legal actions."""
        # A segment may hold packed states or observations, and the two cannot be joined.
        alike = [each for each in self._latest if each.state.ndim == self._latest[-1].state.ndim]
        states = np.concatenate([batch.state for batch in alike])
        legal = np.concatenate([batch.legal_mask(self._game.actions) for batch in alike])
        chosen = rng.choice(len(states), count, replace=len(states) < count)
        return states[chosen], legal[chosen]

    def sample(self, count: int, rng: np.random.Generator) -> Samples:
        """It leaves torch's own generator alone."""
        self.mark()
        generator = torch.Generator(self._device).manual_seed(int(rng.integers(2**62)))
        return self.draw(count, turned=True, generator=generator)

    def mark(self) -> None:
        """Tells the device which rows draw() is to choose among."""
        if self._marked != (now := (self.added - 1, len(self))):
            self._newest.fill_(now[0])
            self._length.fill_(now[1])
            self._marked = now

    def draw(
        self, count: int, *, turned: bool, generator: torch.Generator | None = None
    ) -> Samples:
        """All on the device, so a CUDA graph can repeat it. `turned` draws a symmetry for each."""
        drawn = torch.randint(2**62, (2, count), generator=generator, device=self._device)
        return self._read(drawn[0] % self._length, drawn[1] if turned else None)

    def newest(self, count: int) -> Samples:
        """Each of them once, as it was played, from the last one back."""
        self.mark()
        return self._read(torch.arange(count, device=self._device), None)

    def _read(self, ages: Tensor, turns: Tensor | None) -> Samples:
        game, count = self._game, len(ages)
        rows = self._rows.index_select(0, (self._newest - ages) % self.capacity)

        def field(name: str, dtype: torch.dtype) -> Tensor:
            return rows[:, self._format.bytes_of(name)].view(dtype)

        numbers = self._bits_of_byte.take(field("bits", torch.uint8).long()).view(torch.uint8)
        has_numbers = self._format.dtype["numbers"].itemsize > 0
        if has_numbers:
            numbers = torch.cat([numbers.half(), field("numbers", torch.float16)], dim=1)
        listed = field("legal", torch.int16)
        actions = listed.long().clamp_(min=0)
        if turns is not None and game.symmetries > 1:
            symmetry = turns % game.symmetries
            actions = self._action_images.take(actions.add_(symmetry[:, None], alpha=game.actions))
            numbers = numbers.gather(1, self._places.index_select(0, symmetry))
        elif has_numbers:  # bits alone are in order already
            numbers = numbers.gather(1, self._places[:1].expand(count, -1))
        whole = numbers[:, : self._places.shape[1]].unflatten(1, (-1, game.cells))
        planes, marks = whole[:, : game.planes], whole[:, game.planes :]
        return Samples(
            planes=planes.unflatten(2, (game.rows, game.columns)).float().contiguous(),
            actions=actions,
            legal=listed != NO_ACTION,
            policy=field("probability", torch.float16).float(),
            taken=listed == field("action", torch.int16),
            value=field("value", torch.float32).squeeze(1),
            ownership=(marks[:, :1].float() - marks[:, 1:].float()).flatten(1),
            margin=field("margin", torch.int16)[:, 0],
            skill=field("skill", torch.float32)[:, 0] if self._format.has_skill else None,
        )

    def _append(self, positions: Positions) -> None:
        most, skilled = int(positions.legal_count.max()), positions.skill is not None
        wider = self._format.holding(positions.planes, most, skill=skilled)
        if not wider.is_laid_out_as(self._format):
            self._move_to(wider)
        self._format = wider
        self._write(self.added, wider.pack(positions))
        self.added += len(positions.planes)
        beat()

    def _write(self, first: int, packed: NDArray[np.uint8]) -> None:
        """As the rows from number `first` on."""
        rows = torch.from_numpy(packed[-self.capacity :])
        start = (first + len(packed) - len(rows)) % self.capacity
        fitting = min(len(rows), self.capacity - start)
        self._rows[start : start + fitting].copy_(rows[:fitting])
        self._rows[: len(rows) - fitting].copy_(rows[fitting:])

    def _move_to(self, wider: RowFormat) -> None:
        """By way of the host, since a GPU may have no room for both formats at once."""
        old, old_capacity = self._rows[: self.added].cpu().numpy(), self.capacity
        self.capacity = max(1, int(min(self.capacity, self._most_bytes / wider.dtype.itemsize)))
        self._rows = torch.empty(0)
        shape = self.capacity, wider.dtype.itemsize
        self._rows = torch.empty(shape, dtype=torch.uint8, device=self._device)
        for first in range(max(0, self.added - self.capacity), self.added, self._rows_at_once):
            numbers = np.arange(first, min(first + self._rows_at_once, self.added))
            self._write(first, wider.repack(old[numbers % old_capacity], self._format))
            beat()
        sources = np.argsort(self._game.cell_images, axis=1)
        places = wider.places[:, sources].swapaxes(0, 1).reshape(len(sources), -1)
        self._places, self.layout = torch.tensor(places, device=self._device), object()

    def _remember(self, batch: GameBatch) -> None:
        self._latest.append(batch.select(np.arange(len(batch.length))[-LATEST_GAMES:]))
        while sum(len(each.length) for each in self._latest[1:]) >= LATEST_GAMES:
            del self._latest[0]
