"""Plays a run's stored games again, to see that they hold under its game as it now is.

A game's id covers only what random games reach, and trained players go further.
"""

from typing import TYPE_CHECKING, cast

import numpy as np

from sparring.errors import GameError
from sparring.games import CHANCE, Game, States
from sparring.replay.batch import GameBatch
from sparring.replay.segments import Segments
from sparring.run.checkpoints import Warn
from sparring.run.folder import GAME_FOLDER, RunFolder
from sparring.run.game_version import current_version
from sparring.run.origin import read_origin

if TYPE_CHECKING:
    from sparring.games.plugin.game import PluginGame

GAMES_AT_ONCE = 64
LAST_BIT = 1e-3  # of a float16, which another machine may round the other way


def recheck(run: RunFolder, game: Game, warn: Warn) -> bool:
    """Raises a GameError if they no longer hold. Returns whether the source has changed."""
    if not game.source:
        return False
    from sparring.replay.store import read_games  # Zarr is slow to load

    numbers = Segments(run.storage).numbers()[::-1]
    if changed := current_version(run.storage) != game.source.digest and bool(game.source.text):
        warn(
            f"{game.source.path} has changed since {run.location} was trained; replaying its games"
        )
    elif game.source.made is None:  # the text of a class may be only a part of its rules
        numbers = numbers[:1]  # what a file imports may have changed
    resigned = bool(read_origin(run.storage).replay)
    for batch in read_games(run.storage, numbers, lambda _: None):  # the run names damaged ones
        known = np.flatnonzero(batch.move_count)  # a record from a set-up position has no moves
        for first in range(0, len(known), GAMES_AT_ONCE):
            some = batch.select(known[first : first + GAMES_AT_ONCE])
            _Replay(cast("PluginGame", game), some, run.location).check(may_be_resigned=resigned)
    return changed


class _Replay:
    def __init__(self, game: "PluginGame", batch: GameBatch, location: str) -> None:
        self._game, self._batch, self._location = game, batch, location
        self._legal = batch.legal_mask(game.actions)

    def check(self, *, may_be_resigned: bool) -> None:
        game, batch = self._game, self._batch
        states, first_moves = game.start(len(batch.length)), np.cumsum(batch.move_count)
        first_moves -= batch.move_count
        ends = np.cumsum(batch.length)
        rows = ends - batch.length  # each game's next one
        for ply in range(batch.move_count.max()):
            going = np.flatnonzero(ply < batch.move_count)
            now, actions = states[going], batch.moves[first_moves[going] + ply]
            owners, options = game.options(now)
            allowed = np.isin(np.arange(len(now)), owners[options == actions[owners]])
            self._require(allowed, now, "the move that was played next is now illegal")
            searched = (ply >= batch.opening_moves[going]) & (rows[going] < ends[going])
            stored = going[searched & (game.mover(now) != CHANCE)]
            self._check_rows(states[stored], rows[stored], batch.symmetry[stored])
            rows[stored] += 1
            states[going] = game.play(now, actions)
        over = game.over(states)
        self._require(rows == ends, states, "a player's move is now a roll")
        self._require(over | (may_be_resigned & (batch.margin == 0)), states, "it now goes on")
        same = (game.results(states) == batch.results).all(axis=1)
        self._require(~over | same, states, "the result differs")
        if game.has_ownership:
            images = game.cell_images[batch.symmetry[over]]
            owned = np.take_along_axis(batch.ownership[over], images, 1)
            same = (owned == game.ownership(states[over])).all(axis=1)
            self._require(same, states[over], "the ownership differs")

    def _check_rows(self, states: States, rows: np.ndarray, symmetries: np.ndarray) -> None:
        game, batch = self._game, self._batch
        legal = np.take_along_axis(self._legal[rows], game.action_images[symmetries], 1)
        seen = np.isclose(game.transform(states, symmetries), batch.state[rows], LAST_BIT)
        self._require(game.mover(states) == batch.mover[rows], states, "the mover differs")
        self._require((game.legal(states) == legal).all(axis=1), states, "the legal moves differ")
        self._require(seen.all(axis=(1, 2, 3)), states, "the observation differs")

    def _require(self, holds: np.ndarray, states: States, difference: str) -> None:
        if holds.all():
            return
        error = self._game.fault(
            f" has changed, and a game that {self._location} has stored no longer holds: "
            f"{difference}",
            self._game.history(states[[holds.argmin()]]),
        )
        raise GameError(
            f"{error}\n  Go back to the copy in {self._location}/{GAME_FOLDER}, or start a new run "
            f"from its network with `train --from {self._location}`",
            error.moves,
        )
