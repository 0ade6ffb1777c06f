"""The recent positions that the learner samples, kept in memory."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sparring.config.schema import ReplayConfig
from sparring.games import Floats, Game, States, has_stones, is_bundled, is_over
from sparring.replay.batch import GameBatch, by_action

FIRST_WIDTH = 32  # legal actions in a row, until a position has more


@dataclass(frozen=True)
class Samples:
    """Positions with their targets, all from the mover's side."""

    state: States  # in the game's stored form
    legal: NDArray[np.bool_]  # [N, actions]
    policy: NDArray[np.float16]  # [N, actions]
    value: Floats  # [N], in [-1, 1]
    ownership: NDArray[np.int8]  # [N, cells or 0], who holds each cell at the end: +1, 0 or -1
    margin: NDArray[np.int16]  # [N]
    skill: Floats | None = None  # [N], of the person who made the move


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


def row_type(game: Game, width: int) -> np.dtype[np.void]:
    """One position in the window, with room for so many legal actions.

    A record keeps a sample's bytes in a few cache lines.
    """
    observation = (np.float16, (game.planes, game.rows, game.columns))
    fields: list[Any] = [
        ("state", *((np.uint64, (game.words,)) if has_stones(game) else observation)),
        ("value", np.float32),
        ("margin", np.int16),
        ("legal_count", np.int16),
        ("legal", np.min_scalar_type(game.actions), (width,)),
        ("probability", np.float16, (width,)),
        ("ownership", np.int8, (game.cells * game.has_ownership,)),
    ]
    return np.dtype(fields, align=True)


class Ring:
    """The newest rows. Its length is how many of them are sampled, which grows with the run."""

    extra_rows = 0  # for each game, beyond its positions

    def __init__(self, config: ReplayConfig, row: np.dtype[np.void]) -> None:
        self._config = config
        self._rows = np.zeros(config.window_positions, row)
        self.added = 0
        self.positions_before = 0  # played by the run but never added, as after a resume
        self.first_row = 0  # of all those added: no earlier one is sampled

    @property
    def capacity(self) -> int:
        return len(self._rows)

    def __len__(self) -> int:
        config = self._config
        share = int(config.window_fraction * (self.positions_before + self.added))
        return min(max(share, config.min_positions), self.added - self.first_row, self.capacity)

    def _append(self, rows: NDArray[np.void]) -> None:
        self.added += len(rows)
        rows = rows[-len(self._rows) :]
        self._rows[np.arange(self.added - len(rows), self.added) % len(self._rows)] = rows

    def _aged(self, ages: NDArray[np.int64]) -> NDArray[np.void]:
        return self._rows.take((self.added - 1 - ages) % len(self._rows))


class Window(Ring):
    """Each position is held once: sampling draws the symmetry. It needs no rules."""

    def __init__(self, game: Game, config: ReplayConfig, value_lambda: float) -> None:
        self._width = min(game.actions, FIRST_WIDTH)
        super().__init__(config, row_type(game, self._width))
        self._game = game
        self._lambda = value_lambda
        self._cell_sources = np.argsort(game.cell_images, axis=1)[
            :, : game.cells * game.has_ownership
        ]

    def add(self, batch: GameBatch) -> None:
        batch = batch.once_each()
        if (needed := int(batch.legal_count.max(initial=0))) > self._width:
            self._widen(min(self._game.actions, needed + needed // 4))
        rows, sign = np.zeros(len(batch.state), self._rows.dtype), 1 - 2 * batch.mover
        rows["state"], rows["legal_count"] = batch.state, batch.legal_count
        used = np.arange(self._width) < batch.legal_count[:, None]
        rows["legal"][used], rows["probability"][used] = batch.legal, batch.probability
        rows["value"] = value_targets(batch, self._lambda)
        rows["margin"] = np.repeat(batch.margin, batch.length) * sign
        rows["ownership"] = np.repeat(batch.ownership, batch.length, axis=0) * sign[:, None]
        self._append(rows)

    def sample(self, count: int, rng: np.random.Generator) -> Samples:
        game = self._game
        rows = self._aged(rng.integers(len(self), size=count))
        symmetries, counts = rng.integers(game.symmetries, size=count), rows["legal_count"]
        used = np.arange(self._width) < counts[:, None]
        legal = game.action_images[np.repeat(symmetries, counts), rows["legal"][used]]
        return Samples(
            state=game.transform(rows["state"], symmetries),
            legal=by_action(counts, legal, np.ones(len(legal), bool), game.actions),
            policy=by_action(counts, legal, rows["probability"][used], game.actions),
            value=rows["value"].copy(),
            ownership=np.take_along_axis(rows["ownership"], self._cell_sources[symmetries], axis=1),
            margin=rows["margin"].copy(),
        )

    def _widen(self, width: int) -> None:
        """Only the rows in use are copied, so the rest still take no memory."""
        old, self._rows = (
            self._rows[: self.added],
            np.zeros(len(self._rows), row_type(self._game, width)),
        )
        for name in old.dtype.names or ():
            self._rows[name][tuple(map(slice, old[name].shape))] = old[name]
        self._width = width


class GameWindow(Ring):
    """The newest games' positions in order, each game's last one included."""

    extra_rows = 1

    def __init__(self, game: Game, config: ReplayConfig) -> None:
        """A bundled game's rows are in a native form, whose first byte says if it is the last."""
        row = game.native.window_rows([], [], []) if is_bundled(game) else game.start(0)
        super().__init__(config, np.dtype([("state", row.dtype, row.shape[1])]))
        self._game, self._longest_game = game, 0

    def add(self, batch: GameBatch) -> None:
        batch, game = batch.once_each(), self._game
        if is_bundled(game):
            states = game.native.window_rows(batch.moves, batch.move_count, batch.length)
        else:
            states = np.insert(batch.state, np.cumsum(batch.length), batch.final_state, axis=0)
        self._longest_game = int(batch.length.max(initial=self._longest_game))
        self._append(states.view(self._rows.dtype)[:, 0])

    def sample(self, count: int, rng: np.random.Generator) -> tuple[States, NDArray[np.intp]]:
        """About so many positions in a row, up to the end of a game, and where each game ends."""
        count = min(count, len(self))
        oldest = int(rng.integers(count, len(self) + 1))
        ages = oldest - 1 - np.arange(min(oldest, count + self._longest_game + 1))
        states: States = self._aged(ages)["state"]
        is_last = states[:, 0] if is_bundled(self._game) else is_over(self._game, states)
        ends = np.flatnonzero(is_last) + 1
        ends = ends[: np.searchsorted(ends, count) + 1]
        return states[: ends[-1]], ends
