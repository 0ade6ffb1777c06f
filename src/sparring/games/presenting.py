"""How a game shows itself on the page, if some of its secrets outlast it, as a folded hand does."""

from collections.abc import Collection, Sequence
from typing import Any, Protocol

from sparring.games.core import States


class Presenter(Protocol):
    """Everyone sees who is to move, its legal moves and its choice. Only chance has secrets."""

    view: str  # the file in web/games that draws its scenes

    def private_plies(self, seat: int) -> Collection[int]:
        """Those whose outcome only that player sees, until it shows them."""

    def has_shown(self, state: States, seat: int) -> bool: ...

    def scene(
        self, states: States, known: Sequence[int | None], returns: Sequence[float] | None
    ) -> dict[str, Any]:
        """As JSON. `states` has a row for each ply so far, and `known` the actions between them,
        with None for each secret. `returns` is given at the end of a game.
        """

    def caption(self, state: States, action: int) -> str:
        """Of a player's move or an outcome of chance."""
