"""exploration.json: each time that an alarm made the run explore more."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass

from sparring.errors import DamagedError
from sparring.run.checkpoints import Warn
from sparring.run.files import Disk, read_record
from sparring.versions import RUN_FORMAT

EXPLORATION_FILE = "exploration.json"


@dataclass(frozen=True)
class Exploration:
    opening_moves: int
    opening_temperature: float

    def __str__(self) -> str:
        return (
            f"up to {self.opening_moves} random opening moves, "
            f"at an opening temperature of {self.opening_temperature:g}"
        )


@dataclass(frozen=True)
class Raise:
    checkpoint: int
    alarm: str  # its kind
    to: Exploration


@dataclass(frozen=True)
class _Stored:
    raises: tuple[Raise, ...]


def write_raises(disk: Disk, raises: Sequence[Raise]) -> None:
    stored = {"format": RUN_FORMAT, **asdict(_Stored(tuple(raises)))}
    disk.write_json(disk.root / EXPLORATION_FILE, stored, indent=2)


def read_raises(disk: Disk, warn: Warn) -> list[Raise]:
    if (disk.root / EXPLORATION_FILE).exists():
        try:
            return list(read_record(disk.root / EXPLORATION_FILE, _Stored, RUN_FORMAT).raises)
        except DamagedError as error:
            warn(f"{error}; exploration is back at its configured level")
    return []
