"""A position and its targets as one packed row of the learner's window."""

import functools
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sparring.games import Floats, Game
from sparring.replay.batch import GameBatch

NO_ACTION = -1  # after a row's last legal one
SURVEYED_POSITIONS = 64


@dataclass(frozen=True)
class Positions:
    """With their targets, all from the mover's side."""

    planes: NDArray[Any]  # [N, planes, cells]
    legal_count: NDArray[np.int16]  # [N]
    legal: NDArray[np.int16]  # each row's legal actions, row after row
    probability: NDArray[np.float16]  # of each of those
    action: NDArray[np.int16]  # [N], that was played
    value: Floats  # [N, *game.value_shape], in [-1, 1]
    ownership: NDArray[np.int8]  # [N, cells or 0], who holds each cell at the end: +1, 0 or -1
    margin: NDArray[np.int16]  # [N]
    skill: Floats | None = None  # [N], of the person who made the move

    @classmethod
    def of(cls, game: Game, batch: GameBatch, value_lambda: float) -> "Positions":
        sign = 1 - 2 * batch.mover
        return cls(
            planes=game.observations(batch.state).reshape(-1, game.planes, game.cells),
            legal_count=batch.legal_count,
            legal=batch.legal,
            probability=batch.probability,
            action=batch.action,
            value=_targets(game, batch, value_lambda),
            ownership=np.repeat(batch.ownership, batch.length, axis=0) * sign[:, None],
            margin=np.repeat(batch.margin, batch.length) * sign,
        )


def _targets(game: Game, batch: GameBatch, weight: float) -> Floats:
    if game.is_duel:
        return value_targets(batch, weight)
    seats = (batch.mover[:, None] + np.arange(game.values)) % game.players
    targets = np.take_along_axis(own_returns(batch, weight), seats, axis=1)
    return targets.reshape(-1, *game.value_shape)


def own_returns(batch: GameBatch, weight: float) -> Floats:
    """[P, players]: as value_targets(), but each player's sum is over its own turns alone.

    A mover's value says nothing of a third player, nor of an opponent who knows other cards.
    """
    following, ends = batch.results.copy(), np.cumsum(batch.length)
    returns = np.empty((len(batch.value), following.shape[1]), np.float32)
    for back in range(1, batch.length.max(initial=0) + 1):
        games = np.flatnonzero(batch.length >= back)
        rows = ends[games] - back
        own = games, batch.mover[rows]
        following[own] = (1 - weight) * batch.value[rows] + weight * following[own]
        returns[rows] = following[games]
    return returns


def value_targets(batch: GameBatch, weight: float) -> Floats:
    """Lambda-returns for the mover: G[t] = (1 - weight) search value[t] + weight G[t + 1].

    After the last move G is the result. The sum runs in player 0's view, so it does not matter
    who moves when.
    """
    sign = 1 - 2 * batch.mover
    returns = (sign * batch.value).astype(np.float32)
    following = batch.result.copy()
    ends = np.cumsum(batch.length)
    for back in range(1, batch.length.max(initial=0) + 1):
        reaching = batch.length >= back
        rows = ends[reaching] - back
        returns[rows] = (1 - weight) * returns[rows] + weight * following[reaching]
        following[reaching] = returns[rows]
    return (sign * returns).astype(np.float32)


@dataclass(frozen=True)
class RowFormat:
    """The narrowest row that holds, exactly, every position met so far.

    A plane of zeros and ones is kept as bits, and one that is the same in all its cells, such as
    Go's komi, as one 16-bit number. Ownership is two more planes of bits.
    """

    cells: int
    actions: int
    has_ownership: bool
    is_binary: tuple[bool, ...]  # for each plane
    is_uniform: tuple[bool, ...]
    width: int = 0  # room for so many legal actions
    has_skill: bool = False
    value_shape: tuple[int, ...] = ()

    @classmethod
    def narrowest(cls, game: Game) -> "RowFormat":
        every_plane = (True,) * game.planes
        planes = game.has_ownership, every_plane, every_plane
        return cls(game.cells, game.actions, *planes, value_shape=game.value_shape)

    @classmethod
    def likely(cls, game: Game) -> "RowFormat":
        """From a few random positions, to estimate a window's size."""
        states = game.random_positions(SURVEYED_POSITIONS, np.random.default_rng(0))
        planes = game.observations(game.stored(states)).reshape(-1, game.planes, game.cells)
        return cls.narrowest(game).holding(planes, int(game.legal(states).sum(axis=1).max()))

    def holding(self, planes: NDArray[Any], legal: int, *, skill: bool = False) -> "RowFormat":
        """One that also holds these planes [N, planes, cells], and so many legal actions."""
        raw, one = _raw(planes), _raw(np.ones(1, planes.dtype))
        binary, uniform = np.array(self.is_binary), np.array(self.is_uniform)
        binary &= ((raw == 0) | (raw == one)).all(axis=0).all(axis=1)
        uniform[uniform] = (raw[:, uniform] == raw[:, uniform, :1]).all(axis=0).all(axis=1)
        return replace(
            self,
            is_binary=tuple(binary.tolist()),
            is_uniform=tuple(uniform.tolist()),
            width=self.width if legal <= self.width else min(legal + legal // 2, self.actions),
            has_skill=self.has_skill or skill,
        )

    @functools.cached_property
    def dtype(self) -> np.dtype[np.void]:
        binary, uniform, plain = map(len, self._kinds)
        fields: list[Any] = [
            ("value", np.float32, self.value_shape),
            ("skill", np.float32, (int(self.has_skill),)),
            ("margin", np.int16, (1,)),
            ("action", np.int16, (1,)),
            ("legal", np.int16, (self.width,)),
            ("probability", np.float16, (self.width,)),
            ("numbers", np.float16, (uniform + plain * self.cells,)),
            ("bits", np.uint8, (-(-(binary + 2 * self.has_ownership) * self.cells // 8),)),
        ]
        return np.dtype(fields, align=True)

    @functools.cached_property
    def places(self) -> NDArray[np.int64]:
        """[planes and ownership's two, cells]: where each is among a row's bits and numbers."""
        (binary, uniform, plain), planes = self._kinds, len(self.is_binary)
        places = np.zeros((planes + 2 * self.has_ownership, self.cells), np.int64)
        bits, first = [*binary, *range(planes, len(places))], 8 * self.dtype["bits"].itemsize
        places[bits] = np.arange(len(bits) * self.cells).reshape(-1, self.cells)
        places[uniform] = first + np.arange(len(uniform))[:, None]
        rest = np.arange(len(plain) * self.cells).reshape(-1, self.cells)
        places[plain] = first + len(uniform) + rest
        return places

    def bytes_of(self, field: str) -> slice:
        assert self.dtype.fields is not None
        kind, first = self.dtype.fields[field][:2]
        return slice(first, first + kind.itemsize)

    def is_laid_out_as(self, other: "RowFormat") -> bool:
        return self.dtype == other.dtype and self._kinds == other._kinds

    def pack(self, positions: Positions) -> NDArray[np.uint8]:
        """[N, bytes in a row]"""
        planes, owners = positions.planes, positions.ownership
        binary, uniform, plain = self._kinds
        count, rows = len(planes), np.zeros(len(planes), self.dtype)
        marks = [(_raw(planes) != 0)[:, binary].reshape(count, -1), owners > 0, owners < 0]
        rows["bits"] = np.packbits(np.hstack(marks), axis=1)
        rows["numbers"] = np.hstack([planes[:, uniform, 0], planes[:, plain].reshape(count, -1)])
        rows["value"], rows["margin"][:, 0] = positions.value, positions.margin
        rows["action"][:, 0] = positions.action
        if positions.skill is not None:
            rows["skill"][:, 0] = positions.skill
        used, rows["legal"] = np.arange(self.width) < positions.legal_count[:, None], NO_ACTION
        rows["legal"][used], rows["probability"][used] = positions.legal, positions.probability
        return rows.view(np.uint8).reshape(count, self.dtype.itemsize)

    def repack(self, packed: NDArray[np.uint8], narrower: "RowFormat") -> NDArray[np.uint8]:
        """Rows of that format in this one. Most often they only need room for more actions."""
        if self._kinds != narrower._kinds:
            return self.pack(narrower._unpack(packed))
        rows = np.zeros((len(packed), self.dtype.itemsize), np.uint8)
        rows.view(self.dtype)["legal"] = NO_ACTION
        for name in self.dtype.names or ():
            old = packed[:, narrower.bytes_of(name)]
            rows[:, self.bytes_of(name)][:, : old.shape[1]] = old
        return rows

    def _unpack(self, packed: NDArray[np.uint8]) -> Positions:
        rows, planes = packed.view(self.dtype)[:, 0], len(self.is_binary)
        one = _raw(np.ones(1, np.float16))
        bits = (np.unpackbits(rows["bits"], axis=1) * one).view(np.float16)
        whole, used = np.hstack([bits, rows["numbers"]])[:, self.places], rows["legal"] != NO_ACTION
        marks = (_raw(whole[:, planes:]) != 0).astype(np.int8)
        return Positions(
            planes=whole[:, :planes],
            legal_count=used.sum(axis=1),
            legal=rows["legal"][used],
            probability=rows["probability"][used],
            action=rows["action"][:, 0],
            value=rows["value"],
            ownership=(marks[:, :1] - marks[:, 1:]).reshape(len(rows), -1),
            margin=rows["margin"][:, 0],
            skill=rows["skill"][:, 0] if self.has_skill else None,
        )

    @functools.cached_property
    def _kinds(self) -> tuple[list[int], list[int], list[int]]:
        """The planes that are kept as bits, as one number, and as a number for each cell."""
        kinds: tuple[list[int], list[int], list[int]] = [], [], []
        for plane, binary in enumerate(self.is_binary):
            kinds[0 if binary else 1 if self.is_uniform[plane] else 2].append(plane)
        return kinds


def _raw(numbers: NDArray[Any]) -> NDArray[Any]:
    """Their bits as whole numbers, which NumPy compares many times faster than 16-bit floats."""
    return numbers.view(f"u{numbers.itemsize}")
