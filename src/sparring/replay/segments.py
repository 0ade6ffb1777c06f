"""What the replay store holds, read from its segments' attributes without loading Zarr."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from sparring.errors import DamagedError
from sparring.run.checkpoints import Warn
from sparring.run.files import numbered, read_json
from sparring.versions import REPLAY_FORMAT, check_format


@dataclass(frozen=True)
class Totals:
    """Everything that the run has committed, evicted segments included."""

    games: int = 0
    positions: int = 0
    version: int = -1  # the newest weights that played a move


@dataclass(frozen=True)
class Segment:
    """A segment's attributes."""

    games: int  # counted once, however many orientations are stored
    positions: int
    rows: dict[str, int]  # by array
    crc32: dict[str, int]  # by array, of its values' bytes
    disk_bytes: int
    totals: Totals  # up to and including this segment


_SEGMENT = TypeAdapter(Segment)


class Segments:
    def __init__(self, run: Path) -> None:
        self.folder = run / "replay.zarr"

    def numbers(self) -> list[int]:
        """Damaged ones included."""
        return list(numbered(self.folder))

    def path(self, number: int) -> Path:
        return self.folder / f"{number:08d}"

    def describe(self, number: int) -> Segment:
        path = self.path(number) / "zarr.json"
        attributes = read_json(path).get("attributes")
        try:
            if isinstance(attributes, dict):
                check_format(path, attributes.get("format"), REPLAY_FORMAT)
            return _SEGMENT.validate_python(attributes)
        except ValidationError:
            raise DamagedError(f"{path} lacks some of its attributes") from None

    def newest_first(self, warn: Warn) -> Iterator[tuple[int, Segment]]:
        for number in reversed(self.numbers()):
            try:
                yield number, self.describe(number)
            except DamagedError as error:
                warn(f"skipping damaged segment {number}: {error}")

    def totals(self, warn: Warn) -> Totals:
        return next((segment.totals for _, segment in self.newest_first(warn)), Totals())

    def covering(
        self, positions: int, warn: Warn, abandoned: Sequence[tuple[int, int]] = ()
    ) -> list[int]:
        """The fewest recent segments that hold this many positions, oldest first.

        Those that begin within an `abandoned` stretch of the run's positions are left out.
        """
        numbers = []
        for number, segment in self.newest_first(warn):
            first = segment.totals.positions - segment.positions
            if not any(start <= first < end for start, end in abandoned):
                numbers.append(number)
                if (positions := positions - segment.positions) <= 0:
                    break
        return numbers[::-1]
