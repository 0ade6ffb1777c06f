"""A tournament's finished games, kept beside its saved games so that it can go on later."""

import itertools
import logging
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from filelock import lock_descriptor
from pydantic import TypeAdapter, ValidationError

from sparring.errors import DamagedError, UsageError
from sparring.evaluator.saving import SavedGames
from sparring.evaluator.stakes import Lineup
from sparring.games.records.played import Played
from sparring.storage.records import encode_record, parse_record
from sparring.text import append_to, new_path, read_bytes, write_new, writing
from sparring.versions import TOURNAMENT_FORMAT

SUFFIX = ".journal"
MAX_BYTES = 2**30
COMMAND = ("game", "players", "clock", "openings", "seed")  # the terms that tell it from another

Slot = tuple[Lineup, int]  # of a game in the schedule: its sides and its round

_log = logging.getLogger("sparring")


@dataclass(frozen=True)
class Terms:
    """All that must stay the same for a tournament to go on."""

    game: str
    players: tuple[str, ...]
    models: tuple[str, ...]  # the SHA-256 of each player's file, where it has one
    clock: tuple[float, float] | None
    openings: str  # their SHA-256
    seed: int
    # A file's default name is a digest of the repr, and stays the same when these change.
    parts: dict[str, str] = field(default_factory=dict, repr=False)  # by player: see parts_of()
    games: int | None = field(default=None, repr=False)  # None where more may be added later


@dataclass(frozen=True)
class Entry:
    sides: Lineup
    round: int  # which opening or deal
    played: Played


class _Superseded(Exception):
    """The journal is that of the same command, but cannot be gone on with. It says why."""


class Journal:
    """A line for its terms, and one for each game. The saved games follow from it."""

    def __init__(self, saved: SavedGames, terms: Terms, schedule: Collection[Slot]) -> None:
        self._saved, self._path = saved, path_beside(saved.path)
        data = read_bytes(self._path, MAX_BYTES)
        *lines, torn = data.split(b"\n")
        header = encode_record(terms, TOURNAMENT_FORMAT)
        if not (lines or header.startswith(torn)):
            raise UsageError(f"{self._path} is not a tournament's; choose another --save")
        self.earlier = self._read(lines, terms, schedule) if lines else []
        expected = b"".join(saved.text(each.sides, each.played) for each in self.earlier)
        present = read_bytes(saved.path, MAX_BYTES) if saved.path.exists() else b""
        if not expected.startswith(present):
            raise UsageError(
                f"{saved.path} has changed since the tournament wrote it; move it away, "
                f"and it is written again from {self._path.name}"
            )
        with self._path.open("r+b") as file:
            file.truncate(len(data) - len(torn) if self.earlier else 0)
        if not self.earlier:
            append_to(self._path, header)
        append_to(saved.path, expected[len(present) :])

    def add(self, entry: Entry) -> None:
        append_to(self._path, _ENTRY.dump_json(entry) + b"\n")
        self._saved.add(entry.sides, entry.played)

    def _read(self, lines: list[bytes], terms: Terms, schedule: Collection[Slot]) -> list[Entry]:
        try:
            stored = parse_record(lines[0], self._path, Terms, TOURNAMENT_FORMAT)
            entries = [_ENTRY.validate_json(line) for line in lines[1:] if line.strip()]
        except ValidationError:
            raise DamagedError(f"{self._path} is damaged; choose another --save") from None
        if not entries:
            return []
        for name in COMMAND:
            if getattr(stored, name) != getattr(terms, name):
                raise UsageError(
                    f"{self._saved.path} holds a tournament that differs in its {name}; "
                    "give the same again to go on with it, or choose another --save"
                )
        if {(each.sides, each.round) for each in entries}.issuperset(schedule):
            raise _Superseded("the earlier tournament is finished")
        for name, before, now in zip(terms.players, stored.models, terms.models, strict=False):
            if (before, stored.parts.get(name)) != (now, terms.parts.get(name)):
                raise _Superseded(f"{name} may have changed since the earlier tournament")
        if stored.games != terms.games:
            raise _Superseded("the earlier tournament had another number of games")
        return entries


_ENTRY = TypeAdapter(Entry)


def path_beside(saved: Path) -> Path:
    return saved.with_name(saved.name + SUFFIX)


def is_written_for(saved: Path, path: Path) -> bool:
    """Whether it holds these games, an earlier tournament's, or a journal. Both are resolved."""
    name = path.name.removesuffix(SUFFIX)
    number = name.removeprefix(f"{saved.stem}.").removesuffix(saved.suffix)
    earlier = f"{saved.stem}.{number}{saved.suffix}" if number.isdigit() else saved.name
    return path.parent == saved.parent and name in (saved.name, earlier)


@contextmanager
def opened(saved: SavedGames, terms: Terms, schedule: Collection[Slot]) -> Iterator[Journal]:
    """An earlier tournament that it cannot go on with is moved to another name."""
    with ExitStack() as stack:
        _lock(saved.path, stack)
        try:
            journal = Journal(saved, terms, schedule)
        except _Superseded as why:
            aside = _move_aside(saved.path)
            _log.warning(f"{why}, so this one starts anew; the earlier games are now in {aside}")
            _lock(saved.path, stack)
            journal = Journal(saved, terms, schedule)
        yield journal


def _lock(saved: Path, stack: ExitStack) -> None:
    """One process at a time."""
    if not (path := path_beside(saved)).exists():
        new_path(saved)
        write_new(path, b"")
    with writing(path):
        file = stack.enter_context(path.open("r+b"))
    if not lock_descriptor(file.fileno(), blocking=False):
        raise UsageError(f"another tournament is writing to {saved}")


def _move_aside(saved: Path) -> Path:
    """The journal goes last, since the games can be written again from it."""
    names = (saved.with_name(f"{saved.stem}.{n}{saved.suffix}") for n in itertools.count(1))
    aside = next(each for each in names if not (each.exists() or path_beside(each).exists()))
    with writing(aside):
        with suppress(FileNotFoundError):
            saved.rename(aside)
        path_beside(saved).rename(path_beside(aside))
    return aside
