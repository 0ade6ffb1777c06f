"""What a game offers if its records can leave out what a player never saw."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    from sparring.games.records.record import Record


class Recorder(Protocol):
    """It comes before the game's `format`, which still reads typed moves."""

    suffix: str  # of a file of one game
    suffix_of_many: str

    def write(
        self,
        moves: Sequence[int],
        names: Sequence[str],
        seen_by: int | None = None,
        *,
        number: int | None = None,
        opening: int = 0,
    ) -> str:
        """With only what the seat `seen_by` saw, or else with everything.

        A game in a file of many has a `number`. Its first `opening` moves were given.
        """

    def game_in(self, text: str) -> str | None:
        """The id of the game that most of the text is of. None if it is in another format."""

    def read(self, text: str) -> Iterator[Record] | None:
        """None if the text is in another format."""
