"""Reads people's games from their files, and counts what it has to skip."""

import itertools
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from sparring.errors import GameError, UsageError
from sparring.games import Game
from sparring.games.people import is_program, nobody_named, person
from sparring.games.records import read_records
from sparring.games.records.record import Record, in_turn_order
from sparring.replay.people import GAMES_AT_ONCE, LEFT_OUT, NAMELESS, PlayedGames
from sparring.replay.records import UnusableError, from_record
from sparring.replay.sources import files_in
from sparring.text import user_path

MAX_POSITIONS = 12_000_000
PROGRAMS = "a program played it, going by the author in brackets after its name"
SOMEONE_ELSES = "other people played it"


@dataclass(frozen=True)
class Skipped:
    reason: str
    records: int
    example: str  # where the first one is


class PeopleReader:
    """A person has the same number in all that it reads. With `name`, only that one counts."""

    def __init__(self, game: Game, name: str | None, on_progress: Callable[[str], None]) -> None:
        if name is not None and not person(name):
            raise UsageError(f"{name!r} is not a name")
        self._game, self._name, self._on_progress = game, name, on_progress
        self._numbers = {"": NAMELESS}
        self._names: dict[str | None, None] = {}
        self._counts: Counter[str] = Counter()
        self._examples: dict[str, str] = {}

    @property
    def people(self) -> int:
        return len(self._numbers)

    def skipped(self) -> tuple[Skipped, ...]:
        return tuple(Skipped(why, n, self._examples[why]) for why, n in self._counts.most_common())

    def skip(self, reason: str, example: str, records: int = 1) -> None:
        self._counts[reason] += records
        self._examples.setdefault(reason, example)

    def read(self, sources: Sequence[str | Path]) -> PlayedGames:
        """Files, and folders of them."""
        games, parts = self._games(sources), []
        while some := list(itertools.islice(games, GAMES_AT_ONCE)):
            parts.append(PlayedGames.joined(some))
            self._on_progress(f"{sum(map(len, parts)):,} games read")
            if sum(part.position_counts.sum() for part in parts) > MAX_POSITIONS:
                raise UsageError(f"the games have more than the limit of {MAX_POSITIONS:,} moves")
        if not parts:
            raise self._nothing_in(sources)
        return PlayedGames.joined(parts)

    def _games(self, sources: Sequence[str | Path]) -> Iterator[PlayedGames]:
        for where, record in self._records(sources):
            names = in_turn_order(self._game, record.black, record.white)
            self._names |= dict.fromkeys(names)
            players = [self._number(each) for each in names]
            if not (self._name or record.problem) and any(map(is_program, names)):
                self.skip(PROGRAMS, where)
            elif max(players) == LEFT_OUT and not record.problem:
                self.skip(SOMEONE_ELSES, where)
            else:
                try:
                    batch = from_record(self._game, record, needs_result=False)
                    yield PlayedGames.one(self._game, record, batch, players)
                except UnusableError as error:
                    self.skip("it cannot be played", f"{where}: {error}")

    def _records(self, sources: Sequence[str | Path]) -> Iterator[tuple[str, Record]]:
        paths = [user_path(source) for source in sources]
        for path in paths:
            if not path.exists():
                raise UsageError(f"no file or folder of games named {str(path)!r}")
        for file in dict.fromkeys(file for path in paths for file in files_in(path)):
            try:
                for number, record in enumerate(read_records(self._game, file), start=1):
                    yield f"{file}, game {number}", record
            except UsageError as error:
                if file in paths or isinstance(error, GameError):
                    raise
                if file.suffix.lower() not in (".jou", ".trn"):  # WTHOR's lists of names
                    self.skip("it is not a file of games", str(error))

    def _number(self, name: str | None) -> int:
        if self._name and person(name) != person(self._name):
            return LEFT_OUT
        return self._numbers.setdefault(person(name), len(self._numbers))

    def _nothing_in(self, sources: Sequence[str | Path]) -> UsageError:
        if self._name and person(self._name) not in self._numbers:
            return nobody_named(self._name, self._names)
        why = "".join(f" ({each.example}; {each.reason})" for each in self.skipped()[:1])
        where = ", ".join(map(str, sources[:3])) + " and more" * (len(sources) > 3)
        hint = "if they are of another game, name it with --game"
        return UsageError(f"no games of {self._game.name} to imitate in {where}{why}; {hint}")
