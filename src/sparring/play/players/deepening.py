"""Alpha-beta for a review: it is limited by the positions that it visits, so it repeats itself."""

import math
from collections.abc import Callable, Sequence
from typing import Any

from sparring.games import States, mover_sign
from sparring.models.inference.model import Model
from sparring.play.analysis import Analysis, Variation

TABLE_BYTES = 32 << 20
OVERRUN = 3  # times its nodes, at which a search is cut off in the middle of a depth


class Deepening:
    """One table serves all its searches, so each gains from those of later positions."""

    def __init__(self, model: Model, depth: int, remembers: bool) -> None:
        """Alpha-beta calls it a draw when a position comes for the second time, which the other
        player can still avoid. So it is told the earlier positions only if it `remembers`.
        """
        assert model.lookahead
        self._game, self._depth, self._remembers = model.game, depth, remembers
        self._thinker = model.lookahead.thinker(1, TABLE_BYTES)

    def best(
        self, state: States, among: Sequence[int], nodes: float, is_late: Callable[[], bool]
    ) -> tuple[int, float]:
        """The best of these actions, and the mover's expected result after it."""
        reached, found = 0, list[Any]()

        def goes_on(depth: int, visited: int, variations: list[Any]) -> bool:
            nonlocal reached, found
            most = nodes if depth > reached else OVERRUN * nodes
            reached, found = depth, variations
            return visited < most and not is_late()

        state = state if self._remembers else self._game.resumed(state)
        analysis = Analysis(tuple(among))
        self._thinker.moves(state, 0, math.inf, math.inf, self._depth, analysis, goes_on)
        best = Variation(*found[0])
        return best.line[0], math.tanh(best.score)

    def value(self, state: States, nodes: float, is_late: Callable[[], bool]) -> float:
        """For player 0. Forced moves are played first, since alpha-beta spends nothing on one."""
        game = self._game
        while len(actions := game.options(state)[1]) == 1:
            state = game.play(state, actions)
        if game.over(state)[0]:
            return float(game.result(state)[0])
        return self.best(state, (), nodes, is_late)[1] * int(mover_sign(game, state)[0])
