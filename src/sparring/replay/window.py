"""The recent positions that the learner samples, kept in memory."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from sparring.config.schema import ReplayConfig
from sparring.games import Floats, Game, States, is_over, mover_sign
from sparring.replay.batch import GameBatch, transform_policy


@dataclass(frozen=True)
class Samples:
    """Positions with their targets, all from the mover's side."""

    state: States
    legal: NDArray[np.bool_]  # [N, actions]
    policy: NDArray[np.float16]  # [N, actions]
    value: Floats  # [N], in [-1, 1]
    ownership: NDArray[np.int8]  # [N, cells], who holds each cell at the end: +1, 0 or -1
    margin: NDArray[np.int16]  # [N]


def value_targets(game: Game, batch: GameBatch, weight: float) -> Floats:
    """Lambda-returns for the mover: G[t] = (1 - weight) search value[t] + weight G[t + 1].

    After the last move G is the result. The sum runs in player 0's view, so it does not matter
    who moves when.
    """
    sign = mover_sign(game, batch.state)
    returns = (sign * batch.value).astype(np.float32)
    following = np.sign(batch.margin).astype(np.float32)
    ends = np.cumsum(batch.length)
    for back in range(1, batch.length.max(initial=0) + 1):
        reaching = batch.length >= back
        rows = ends[reaching] - back
        returns[rows] = (1 - weight) * returns[rows] + weight * following[reaching]
        following[reaching] = returns[rows]
    return (sign * returns).astype(np.float32)


def row_type(game: Game) -> np.dtype[np.void]:
    """One position in the window. A record keeps a sample's bytes in a few cache lines."""
    state = (np.uint64, game.words)
    fields = [("state", *state), ("final_state", *state), ("value", np.float32)]
    return np.dtype([*fields, ("policy", np.float16, game.actions)], align=True)


class Ring:
    """The newest rows. Its length is how many of them are sampled, which grows with the run."""

    def __init__(self, config: ReplayConfig, row: np.dtype[np.void]) -> None:
        self._config = config
        self._rows = np.zeros(config.window_positions, row)
        self._added = 0
        self.positions_before = 0  # played by the run but never added, as after a resume

    def __len__(self) -> int:
        config = self._config
        share = int(config.window_fraction * (self.positions_before + self._added))
        return min(max(share, config.min_positions), self._added, len(self._rows))

    def _append(self, rows: NDArray[np.void]) -> None:
        self._added += len(rows)
        rows = rows[-len(self._rows) :]
        self._rows[np.arange(self._added - len(rows), self._added) % len(self._rows)] = rows

    def _aged(self, ages: NDArray[np.int64]) -> NDArray[np.void]:
        return self._rows.take((self._added - 1 - ages) % len(self._rows))


class Window(Ring):
    """Each position is held once: sampling draws the symmetry."""

    def __init__(self, game: Game, config: ReplayConfig, value_lambda: float) -> None:
        super().__init__(config, row_type(game))
        self._game = game
        self._lambda = value_lambda

    def add(self, batch: GameBatch) -> None:
        batch = batch.once_each()
        rows = np.empty(len(batch.state), self._rows.dtype)
        rows["state"], rows["policy"] = batch.state, batch.policy
        rows["final_state"] = np.repeat(batch.final_state, batch.length, axis=0)
        rows["value"] = value_targets(self._game, batch, self._lambda)
        self._append(rows)

    def sample(self, count: int, rng: np.random.Generator) -> Samples:
        game = self._game
        rows = self._aged(rng.integers(len(self), size=count))
        symmetries = rng.integers(game.symmetries, size=count)
        state = game.transform(rows["state"], symmetries)
        final_state = game.transform(rows["final_state"], symmetries)
        sign = mover_sign(game, state)
        return Samples(
            state=state,
            legal=game.legal(state),
            policy=transform_policy(game, rows["policy"], symmetries),
            value=rows["value"].copy(),
            ownership=game.board(final_state) * sign[:, None],
            margin=game.margin(final_state) * sign,
        )


class GameWindow(Ring):
    """The newest games' positions in order, each game's last one included."""

    def __init__(self, game: Game, config: ReplayConfig) -> None:
        super().__init__(config, np.dtype([("state", np.uint64, game.words)]))
        self._game = game

    def add(self, batch: GameBatch) -> None:
        batch = batch.once_each()
        states = np.insert(batch.state, np.cumsum(batch.length), batch.final_state, axis=0)
        self._append(states.view(self._rows.dtype)[:, 0])

    def sample(self, count: int, rng: np.random.Generator) -> tuple[States, NDArray[np.intp]]:
        """About so many positions in a row, up to the end of a game, and where each game ends."""
        count = min(count, len(self))
        oldest = int(rng.integers(count, len(self) + 1))
        longest_game = 2 * self._game.cells + 1  # with a pass between any two moves
        ages = oldest - 1 - np.arange(min(oldest, count + longest_game))
        states: States = self._aged(ages)["state"]
        ends = np.flatnonzero(is_over(self._game, states)) + 1
        ends = ends[: np.searchsorted(ends, count) + 1]
        return states[: ends[-1]], ends
