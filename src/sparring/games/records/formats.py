"""How a game's records are read and written. Each built-in game's folder has a subclass."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from sparring.games import Game
from sparring.games.records.record import Record, Standing
from sparring.games.transcripts import Moves, format_moves, positions_along
from sparring.text import decode


@dataclass(frozen=True)
class Played:
    """A game from the usual start."""

    moves: Moves
    margin: int  # player 0's lead
    ending: str | None = None  # "resignation", "time" or "forfeit", if it was not played out
    seconds: tuple[float | None, ...] = ()  # of each move that was made on a clock

    @property
    def result(self) -> str:
        return "1-0" if self.margin > 0 else "0-1" if self.margin else "1/2-1/2"

    def movers(self, game: Game) -> list[int]:
        return list(game.mover(positions_along(game, self.moves)[:-1]).tolist())

    def whole_turns(self, game: Game) -> Moves:
        """Without the part of one that was played before the time ran out, which is illegal."""
        if not self.ending:
            return self.moves
        return self.moves[: np.flatnonzero(~game.mid_turn(positions_along(game, self.moves)))[-1]]


@dataclass(frozen=True)
class Heading:
    names: tuple[str, str]  # player 0's and player 1's, each on one line
    clock: tuple[float, float] | None = None  # the base time and the increment
    standing: Standing = field(default_factory=Standing)


class RecordFormat:
    """A game a line, with spaces between the moves."""

    suffix = ".txt"
    telling_suffixes: tuple[str, ...] = ()  # of the files that may show themselves to be its own
    match_header = ""  # if a file is a match of just two players, which begins so

    def __init__(self, game: Game) -> None:
        self.game = game

    def is_own(self, suffix: str, text: str) -> bool:
        return True

    def read(self, path: Path, data: bytes) -> Iterator[Record]:
        return self.parse(decode(data))

    def parse(self, text: str) -> Iterator[Record]:
        lines = (line.split() for line in text.split("\n"))
        return (Record(tuple(moves)) for moves in lines if moves and not moves[0].startswith("#"))

    def write(self, played: Played, heading: Heading) -> str:
        """Whole lines, which parse() takes back."""
        result = f"{played.result} by {played.ending}" if played.ending else played.result
        moves = format_moves(self.game, played.moves)
        return f"# {' against '.join(heading.names)}: {result}\n{moves}\n"
