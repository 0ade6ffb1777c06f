"""The file that a match's games are saved in."""

import itertools
from collections.abc import Sequence
from pathlib import Path

from sparring.errors import UsageError
from sparring.games import Game
from sparring.games.records.writing import Played, usual_suffix, write_game
from sparring.play.clocks import Clock
from sparring.text import append_to

OTHER_FORMATS = (".ggf", ".sgf", ".pgn", ".wtb", ".json", ".csv", ".pdn", ".mat")


class SavedGames:
    """Each game is added as it ends, so an error or Ctrl-C loses none that has."""

    def __init__(self, path: Path, game: Game, names: Sequence[str], clock: Clock | None) -> None:
        if path.suffix.lower() in OTHER_FORMATS and path.suffix.lower() != usual_suffix(game):
            raise UsageError(
                f"games of {game.name} are not saved as {path.suffix}; "
                f"name the file {path.with_suffix(usual_suffix(game))}"
            )
        self.path, self._game, self._names = path, game, names
        self._numbers = itertools.count(1)
        self._clock = (clock.left, clock.increment) if clock else None

    def text(self, sides: tuple[int, int], played: Played) -> bytes:
        """Of the file's next game."""
        names, number = (self._names[sides[0]], self._names[sides[1]]), next(self._numbers)
        return write_game(self._game, played, names, self._clock, number).encode(errors="replace")

    def add(self, sides: tuple[int, int], played: Played) -> None:
        append_to(self.path, self.text(sides, played))
