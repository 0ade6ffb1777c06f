"""The file that a match's games are saved in."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

from sparring.errors import UsageError
from sparring.evaluator.stakes import Lineup
from sparring.games import Game
from sparring.games.records.played import Heading, Played, Standing, file_suffix, write_record
from sparring.play.clocks import Clock
from sparring.text import append_to, write_over

OTHER_FORMATS = (".ggf", ".sgf", ".pgn", ".wtb", ".json", ".csv", ".pdn", ".mat", ".phh", ".phhs")
PAIRS_SUFFIX = ".pairs"  # of the folder beside a .mat file of more than two players

Pair = tuple[int, int]


class SavedGames:
    """Each game is added as it ends, so an error or Ctrl-C loses none that has.

    To other programs a .mat file is a match of two players. So with more, the file has no header,
    which makes them refuse it, and each two players also get a file of their own.
    """

    def __init__(self, path: Path, game: Game, names: Sequence[str], clock: Clock | None) -> None:
        if path.suffix.lower() in OTHER_FORMATS and path.suffix.lower() != file_suffix(game):
            raise UsageError(
                f"games of {game.name} are not saved as {path.suffix}; "
                f"name the file {path.with_suffix(file_suffix(game))}"
            )
        self.path, self._game, self._names = path, game, names
        self._numbers = itertools.count(1)
        self._games: Counter[Pair] = Counter()
        self._points: Counter[Pair] = Counter()  # that the first has won from the second
        self._unwritten: defaultdict[Pair, bytes] = defaultdict(bytes)  # of the pairs' own files
        self._begun: set[Pair] = set()
        self._clock = (clock.left, clock.increment) if clock else None

    def text(self, sides: Lineup, played: Played) -> bytes:
        """Of the file's next game."""
        names = tuple(" ".join(self._names[each].split()) for each in sides)
        if recorder := self._game.recorder:
            number, opening = next(self._numbers), played.opening
            return recorder.write(played.moves, names, number=number, opening=opening).encode()
        if played.returns:
            return write_record(self._game, played, Heading(names)).encode()
        (first, second), pair = sides, (min(sides), max(sides))
        self._games[pair] += 1
        points = self._points[first, second], self._points[second, first]
        standing = Standing(self._games[pair], points, is_swapped=first > second)
        self._points[(first, second) if played.margin > 0 else (second, first)] += abs(
            played.margin
        )
        records, heading = self._game.format, Heading(names, self._clock, standing)
        text = write_record(self._game, played, heading).encode()
        header = records.match_header.encode() * (standing.number == 1)
        if records.match_header and len(self._names) > 2:
            self._unwritten[pair] += header + text
            return text
        return header + text

    def add(self, sides: Lineup, played: Played) -> None:
        append_to(self.path, self.text(sides, played))
        folder = self.path.with_name(self.path.name + PAIRS_SUFFIX)
        while self._unwritten:
            pair, text = self._unwritten.popitem()
            write = append_to if pair in self._begun else write_over
            write(folder / f"{pair[0] + 1}-{pair[1] + 1}{self._game.format.suffix}", text)
            self._begun.add(pair)
