"""exploration.json: each time that an alarm made the run explore more."""

from collections.abc import Sequence
from dataclasses import dataclass

from sparring.errors import DamagedError
from sparring.run.checkpoints import Warn
from sparring.storage.records import encode_record, read_record
from sparring.storage.storage import Storage
from sparring.versions import RUN_FORMAT

EXPLORATION_FILE = "exploration.json"


@dataclass(frozen=True)
class Exploration:
    opening_moves: int
    opening_temperature: float | None  # a linear model's self-play has none

    def __str__(self) -> str:
        moves, temperature = (
            f"up to {self.opening_moves} random opening moves",
            self.opening_temperature,
        )
        return f"{moves}, at an opening temperature of {temperature:g}" if temperature else moves


@dataclass(frozen=True)
class Raise:
    checkpoint: int
    alarm: str  # its kind
    to: Exploration


@dataclass(frozen=True)
class _Stored:
    raises: tuple[Raise, ...]


def write_raises(storage: Storage, raises: Sequence[Raise]) -> None:
    storage.write(EXPLORATION_FILE, encode_record(_Stored(tuple(raises)), RUN_FORMAT, indent=2))


def read_raises(storage: Storage, warn: Warn) -> list[Raise]:
    if storage.exists(EXPLORATION_FILE):
        try:
            return list(read_record(storage, EXPLORATION_FILE, _Stored, RUN_FORMAT).raises)
        except DamagedError as error:
            warn(f"{error}; exploration is back at its configured level")
    return []
