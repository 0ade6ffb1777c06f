"""Finished games as columns, which is how they travel and how they are stored."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sparring.games import Floats, Game, States


@dataclass(frozen=True)
class GameBatch:
    """T trajectories of P rows in all. A game has one trajectory for each stored orientation."""

    # One row for each searched move, trajectory after trajectory.
    state: States  # [P, ...], in the game's stored form
    mover: NDArray[np.int8]  # [P]
    value: Floats  # [P], the search's value for the mover
    action: NDArray[np.int16]  # [P], the move played
    version: NDArray[np.int32]  # [P], of the weights that searched it
    legal_count: NDArray[np.int16]  # [P], its entries below
    # One entry for each legal action of each row.
    legal: NDArray[np.int16]
    probability: NDArray[np.float16]  # the search's target
    # One row for each trajectory.
    length: NDArray[np.int32]  # [T], its rows above
    opening_moves: NDArray[np.int16]  # [T], actions before its first row
    final_state: States  # [T, words]; none where the game cannot pack its states
    margin: NDArray[np.int16]  # [T], player 0's final lead
    results: Floats  # [T, players], from -1 to 1
    ownership: NDArray[np.int8]  # [T, cells or 0], +1 where player 0 holds a cell at the end
    symmetry: NDArray[np.uint8]  # [T], applied to the game as it was played
    copy: NDArray[np.uint8]  # [T], 0 for a game's first trajectory, 1 for its second...
    move_count: NDArray[np.int32]  # [T], its entries below; 0 in replay format 1
    # Every action of each game as it was played, opening and dice included.
    moves: NDArray[np.int16]

    @property
    def result(self) -> Floats:
        """Player 0's."""
        return np.ascontiguousarray(self.results[:, 0])

    @property
    def games(self) -> int:
        return int((self.copy == 0).sum())

    @property
    def positions(self) -> int:
        return int(self.length[self.copy == 0].sum())

    @property
    def nbytes(self) -> int:
        return sum(column.nbytes for column in self.columns().values())

    def columns(self) -> dict[str, NDArray[Any]]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def select(self, trajectories: NDArray[np.intp]) -> "GameBatch":
        """These trajectories, in this order; one may be named several times."""
        rows = _runs(self.length, trajectories)
        index = dict.fromkeys(COLUMNS, trajectories) | dict.fromkeys(ROW_COLUMNS, rows)
        index |= dict.fromkeys(("legal", "probability"), _runs(self.legal_count, rows))
        index["moves"] = _runs(self.move_count, trajectories)
        return GameBatch(**{name: column[index[name]] for name, column in self.columns().items()})

    def only(self, kept: NDArray[np.bool_]) -> "GameBatch":
        """With just these rows. Their values can no longer be backed up along a trajectory."""
        entries = np.repeat(kept, self.legal_count)
        owners = np.repeat(np.arange(len(self.length)), self.length)
        return replace(
            self,
            **{name: getattr(self, name)[kept] for name in ROW_COLUMNS},
            legal=self.legal[entries],
            probability=self.probability[entries],
            length=np.bincount(owners[kept], minlength=len(self.length)).astype(np.int32),
        )

    def once_each(self) -> "GameBatch":
        """Each game in one orientation."""
        return self.select(np.flatnonzero(self.copy == 0)) if self.copy.any() else self

    def legal_mask(self, actions: int) -> NDArray[np.bool_]:
        return by_action(self.legal_count, self.legal, np.ones(len(self.legal), bool), actions)

    def dense_policy(self, actions: int) -> NDArray[np.float16]:
        return by_action(self.legal_count, self.legal, self.probability, actions)


ROW_COLUMNS = ("state", "mover", "value", "action", "version", "legal_count")
COLUMNS = tuple(field.name for field in fields(GameBatch))


def concatenate(batches: Sequence[GameBatch]) -> GameBatch:
    return GameBatch(
        **{name: np.concatenate([getattr(batch, name) for batch in batches]) for name in COLUMNS}
    )


def as_batch(game: Game, played: dict[str, Any]) -> GameBatch:
    """From the native core's finished games, whose states are still the game's own."""
    states, last = played["state"], played["final_state"]
    zeros, no_words = np.zeros(len(last), np.uint8), np.zeros((len(last), 0), np.uint64)
    derived = {
        "state": game.stored(states),
        "mover": game.mover(states),
        "probability": played["probability"].astype(np.float16),
        "final_state": game.stored(last) if game.packs_states else no_words,
        "margin": game.margin(last),
        "results": game.results(last),
        "ownership": game.ownership(last),
        "symmetry": zeros,
        "copy": zeros,
    }
    return GameBatch(**{name: derived.get(name, played.get(name)) for name in COLUMNS})  # type: ignore[arg-type]


def by_action(
    counts: NDArray[Any], legal: NDArray[Any], values: NDArray[Any], actions: int
) -> NDArray[Any]:
    """[N, actions] from each row's list of legal actions, with 0 for the others."""
    dense = np.zeros((len(counts), actions), values.dtype)
    dense[np.repeat(np.arange(len(counts)), counts), legal] = values
    return dense


def listed(legal: NDArray[np.bool_], policy: NDArray[Any]) -> dict[str, NDArray[Any]]:
    """The reverse: a GameBatch's three columns for a policy [N, actions]."""
    return {
        "legal_count": legal.sum(axis=1).astype(np.int16),
        "legal": np.nonzero(legal)[1].astype(np.int16),
        "probability": policy[legal].astype(np.float16),
    }


def _runs(counts: NDArray[Any], chosen: NDArray[np.intp]) -> NDArray[np.intp]:
    """Where item i owns counts[i] entries in a row, the places of the chosen items' entries."""
    sizes = counts[chosen].astype(np.intp)
    old_starts, new_starts = (np.cumsum(counts) - counts)[chosen], np.cumsum(sizes) - sizes
    return np.asarray(np.arange(sizes.sum()) + np.repeat(old_starts - new_starts, sizes))
