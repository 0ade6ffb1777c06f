"""The evaluator's games as stored: one file for each checkpoint."""

from dataclasses import asdict, dataclass

import numpy as np
from numpy.typing import NDArray
from pydantic import TypeAdapter, ValidationError

from sparring.errors import DamagedError
from sparring.run.checkpoints import Warn
from sparring.run.files import Disk, numbered, read_json
from sparring.versions import ARENA_FORMAT


@dataclass(frozen=True)
class Games:
    """A's games against B. Games 2i and 2i + 1 share an opening: A is player 0, then player 1."""

    transcripts: tuple[str, ...]  # from the start position
    margins: tuple[int, ...]  # A's final lead

    def __add__(self, more: "Games") -> "Games":
        return Games(self.transcripts + more.transcripts, self.margins + more.margins)

    def pair_scores(self) -> NDArray[np.float64]:
        """A's score in each pair, from 0 to 1."""
        return np.asarray((1 + np.sign(self.margins).reshape(-1, 2).mean(axis=1)) / 2)


@dataclass(frozen=True)
class Evaluation:
    checkpoint: int
    simulations: int
    games: dict[str, Games]  # by opponent; the checkpoint is A

    def scores(self) -> dict[str, float]:
        return {name: float(games.pair_scores().mean()) for name, games in self.games.items()}


_EVALUATION = TypeAdapter(Evaluation)


def write_evaluation(disk: Disk, evaluation: Evaluation) -> None:
    path = disk.root / "arena" / f"{evaluation.checkpoint:06d}.json"
    disk.write_json(path, {"format": ARENA_FORMAT, **asdict(evaluation)})


def read_evaluations(disk: Disk, warn: Warn) -> list[Evaluation]:
    """Oldest first."""
    evaluations = []
    for path in numbered(disk.root / "arena").values():
        try:
            evaluations.append(_EVALUATION.validate_python(read_json(path, ARENA_FORMAT)))
        except (DamagedError, ValidationError):
            warn(f"skipping damaged evaluation {path}")
    return evaluations
