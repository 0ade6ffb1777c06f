"""One game as a file gives it, before any move is checked."""

from dataclasses import dataclass
from typing import TypeVar

from sparring.games import Game, States
from sparring.games.transcripts import Line, follow

T = TypeVar("T")


@dataclass(frozen=True)
class Record:
    moves: tuple[str, ...] = ()  # as written, with or without passes
    start: States | None = None  # [1, words]; None is the usual start
    black: str | None = None
    white: str | None = None
    margin: int | None = None  # player 0's lead, as the file has it
    problem: str | None = None  # why it cannot be played at all
    ending: str | None = None  # "resignation" or "time", if the file says that it ended so
    opening: int = 0  # the first so many plies of its line were given to the players, as in a match
    implied: tuple[int, ...] = ()  # which moves are passes that the file leaves out
    others: tuple[str | None, ...] = ()  # the names from player 2 on
    unknown: tuple[int, ...] = ()  # the seats whose cards it does not give; `moves` has stand-ins
    returns: tuple[float, ...] | None = None  # of each player, if the file shows them

    def names(self, game: Game) -> tuple[str | None, ...]:
        """One for each player, in their order."""
        named = *in_turn_order(game, self.black, self.white), *self.others
        return (*named, *[None] * game.players)[: game.players]

    def line(self, game: Game) -> Line:
        """As far as its moves are legal."""
        return follow(game, self.moves, self.start, resume=True)


def in_turn_order(game: Game, black: T, white: T) -> tuple[T, T]:
    return (white, black) if game.sides[0] == "white" else (black, white)
