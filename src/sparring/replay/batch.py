"""Finished games as columns, which is how they travel and how they are stored."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sparring.games import Floats, Game, States


@dataclass(frozen=True)
class GameBatch:
    """T trajectories of P rows in all. A game has one trajectory for each stored orientation."""

    # One row for each searched move, trajectory after trajectory.
    state: States  # [P, words]
    policy: NDArray[np.float16]  # [P, actions], the search's target
    value: Floats  # [P], the search's value for the mover
    action: NDArray[np.int16]  # [P], the move played
    version: NDArray[np.int32]  # [P], of the weights that searched it
    # One row for each trajectory.
    length: NDArray[np.int32]  # [T], its rows above
    opening_moves: NDArray[np.int16]  # [T], moves before its first row
    final_state: States  # [T, words]
    margin: NDArray[np.int16]  # [T], player 0's final lead
    symmetry: NDArray[np.uint8]  # [T], applied to the game as it was played
    copy: NDArray[np.uint8]  # [T], 0 for a game's first trajectory, 1 for its second...

    @property
    def games(self) -> int:
        return int((self.copy == 0).sum())

    @property
    def positions(self) -> int:
        return int(self.length[self.copy == 0].sum())

    def columns(self) -> dict[str, NDArray[Any]]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def select(self, trajectories: NDArray[np.intp]) -> "GameBatch":
        """These trajectories, in this order; one may be named several times."""
        lengths = self.length[trajectories]
        old_starts = (np.cumsum(self.length) - self.length)[trajectories]
        new_starts = np.cumsum(lengths) - lengths
        rows = np.arange(lengths.sum()) + np.repeat(old_starts - new_starts, lengths)
        return GameBatch(
            **{
                name: column[rows if name in ROW_COLUMNS else trajectories]
                for name, column in self.columns().items()
            }
        )

    def once_each(self) -> "GameBatch":
        """Each game in one orientation."""
        return self.select(np.flatnonzero(self.copy == 0)) if self.copy.any() else self


ROW_COLUMNS = ("state", "policy", "value", "action", "version")
COLUMNS = tuple(field.name for field in fields(GameBatch))


def concatenate(batches: Sequence[GameBatch]) -> GameBatch:
    return GameBatch(
        **{name: np.concatenate([getattr(batch, name) for batch in batches]) for name in COLUMNS}
    )


def transform_policy(game: Game, policy: NDArray[Any], symmetries: NDArray[Any]) -> NDArray[Any]:
    """Moves each row's probabilities [N, actions] with its board."""
    sources = np.argsort(game.action_images, axis=1)
    return np.take_along_axis(policy, sources[symmetries], axis=1)
