"""Reads stored games from runs and from files of records. It writes to neither."""

import itertools
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from sparring.errors import GameError, UsageError
from sparring.games import Game
from sparring.games.records import read_records
from sparring.games.registry import mismatch
from sparring.replay.batch import GameBatch, concatenate
from sparring.replay.records import from_records
from sparring.replay.segments import Segments
from sparring.replay.store import read_games
from sparring.replay.window import whole_games
from sparring.run.checkpoints import Warn
from sparring.run.folder import RunFolder, run_at
from sparring.text import user_path

GAMES_AT_ONCE = 64
KEPT_BYTES = 2**26  # so few games stay in memory, or reading them again would outweigh training


class StoredGames:
    """Each source's games in turn, oldest first. A source that has none is refused at once."""

    def __init__(self, game: Game, sources: Sequence[str | Path], *, finished_only: bool) -> None:
        """`finished_only` leaves out games whose last position does not show who won."""
        self._game, self._sources, self._finished_only = game, sources, finished_only
        self._kept: list[GameBatch] | None = None
        for source in sources:
            problems: list[str] = []
            if next(self._batches(source, problems.append), None) is None:
                why = f" ({problems[0]})" if problems else ""
                raise UsageError(f"{source} holds no games of {game.name} to learn from{why}")

    def read(self, warn: Warn) -> Iterator[GameBatch]:
        """One pass, a few games at a time."""
        if self._kept is not None:
            yield from self._kept
            return
        kept, size = [], 0
        for source in self._sources:
            for batch in self._batches(source, warn):
                if (size := size + batch.nbytes) <= KEPT_BYTES:
                    kept.append(batch)
                yield batch
        self._kept = kept if size <= KEPT_BYTES else None

    def _batches(self, source: str | Path, warn: Warn) -> Iterator[GameBatch]:
        run = run_at(source)
        for batch in self._of_run(run, warn) if run else self._of_files(user_path(source), warn):
            usable = np.arange(len(batch.length))
            if self._finished_only and not (over := self._finished(batch)).all():
                warn("skipping resigned games: a linear model learns from a game's last position")
                usable = usable[over]
            for first in range(0, len(usable), GAMES_AT_ONCE):
                yield batch.select(usable[first : first + GAMES_AT_ONCE])

    def _finished(self, batch: GameBatch) -> NDArray[np.bool_]:
        game, finished = self._game, []
        for states, margin in zip(whole_games(game, batch), batch.margin, strict=True):
            end = states[-1:]
            finished.append(any(game.over(end) & (np.sign(game.margin(end)) == np.sign(margin))))
        return np.array(finished, bool)

    def _of_run(self, run: RunFolder, warn: Warn) -> Iterator[GameBatch]:
        """Without the games that a rollback left behind."""
        if (played := run.config().game) != self._game.id:
            raise UsageError(f"{run.location} {mismatch(played, self._game)}")
        newest, _ = next(run.checkpoints.intact(lambda _: None), (None, None))
        abandoned = newest.lineage.abandoned if newest else ()
        numbers = Segments(run.storage).covering(sys.maxsize, warn, abandoned)
        return read_games(run.storage, numbers, warn)

    def _of_files(self, path: Path, warn: Warn) -> Iterator[GameBatch]:
        for file in files_in(path):
            problems: list[str] = []
            try:
                games = from_records(self._game, read_records(self._game, file), problems)
                while some := list(itertools.islice(games, GAMES_AT_ONCE)):
                    yield concatenate(some)
            except UsageError as error:
                if file == path or isinstance(error, GameError):
                    raise
                warn(f"skipping a file: {error}")
            if problems:
                warn(f"skipping {len(problems):,} of the games in {file}, such as {problems[0]}")


def files_in(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    try:
        return sorted(file for file in path.iterdir() if file.is_file() and file.name[0] != ".")
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}") from None
