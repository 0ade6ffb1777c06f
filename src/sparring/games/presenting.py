"""How a game shows itself on the page, if some of its secrets outlast it, as a folded hand does."""

from collections.abc import Sequence, Set
from typing import Any, Protocol

from sparring.games.core import States


class Presenter(Protocol):
    """Everyone sees who is to move, its legal moves and its choice. Only chance has secrets.

    `states` runs from the start to the position in question, with a row for each ply.
    """

    view: str  # the file in web/games that draws its scenes

    def secrets(self, states: States, seat: int) -> Set[int]:
        """The plies whose outcome that player may not know, even if the game is over."""

    def scene(self, states: States, known: Sequence[int | None]) -> dict[str, Any]:
        """As JSON. `known` has the action of each ply, or None where that is a secret."""

    def caption(self, state: States, action: int) -> str:
        """Of a player's move or an outcome of chance."""
