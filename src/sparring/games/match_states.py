"""What a game offers if it can be played under the dealer of the ACPC."""

from collections.abc import Callable
from dataclasses import dataclass

from sparring.games.core import States

LETTERS = "fcr"  # of the actions, in their order


@dataclass(frozen=True)
class MatchState:
    """A hand so far, with stand-ins for the cards that the dealer has not shown."""

    seat: int
    hand: int  # its number in the match
    betting: str  # as the dealer wrote it
    moves: tuple[int, ...]
    state: States


# Raises an EngineError if the line is malformed, and a UsageError if it is of another game.
MatchStateReader = Callable[[str], MatchState]
