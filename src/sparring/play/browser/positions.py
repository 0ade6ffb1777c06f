"""What the page is told about a position."""

from typing import TYPE_CHECKING, Any

import numpy as np

from sparring.errors import UsageError
from sparring.games import Game, States, has_stones, is_bundled, is_decision, with_stones
from sparring.games.drawing import draw
from sparring.games.plugin.game import PluginGame
from sparring.games.stones import parse_diagram
from sparring.models.inference.model import Model

if TYPE_CHECKING:
    from sparring.games.go import Go

QUICK_PLAYOUTS = 150


class Replayer:
    """Plays out the moves that a request names.

    A plugin's may be slow, so the last line is kept. That makes it unsafe for threads, as they are.
    """

    def __init__(self, game: Game) -> None:
        self._game = game
        self._moves: list[int] = []
        self._states = [game.start(1)]

    def along(self, moves: list[int], start: str | None = None) -> list[States]:
        """Before each move, and after the last."""
        game = self._game
        if start and is_bundled(game):
            if (first := game.position(start)) is None:
                raise UsageError(f"that start is no position of {game.name}")
            return self._extend([first], moves)
        if start:
            return self._extend([parse_diagram(with_stones(game, "a start board"), start)], moves)
        if has_stones(game):
            return self._extend([game.start(1)], moves)
        pairs = enumerate(zip(moves, self._moves, strict=False))
        shared = next((i for i, (a, b) in pairs if a != b), min(len(moves), len(self._moves)))
        if shared < len(moves):
            self._states = self._extend(self._states[: shared + 1], moves[shared:])
            self._moves = moves
        return self._states[: len(moves) + 1]

    def _extend(self, states: list[States], moves: list[int]) -> list[States]:
        try:
            for action in moves:
                states.append(self._game.play(states[-1], [action]))
        except (ValueError, OverflowError):
            raise UsageError("those moves are not a legal game") from None
        return states


def describe(game: Game, state: States) -> dict[str, Any]:
    """web/line.js and web/plugin.js say what each key means."""
    found = {
        "mover": int(game.mover(state)[0]),
        "legal": game.options(state)[1].tolist(),
        "margin": int(game.margin(state)[0]),
    }
    if has_stones(game):
        return {"board": game.board(state)[0].tolist(), **found}
    assert isinstance(game, PluginGame)
    drawing = draw(game, state)
    discs, labels = drawing.discs, drawing.cells
    return found | {
        "board": [(1, -1)[discs[each]] if each in discs else 0 for each in labels],
        "labels": ["" if each in discs else each for each in labels],
        "rows": [len(row) for row in drawing.board or ()],
        "text": drawing.text,
        "names": list(game.move_names(state)),
        "returns": float(game.returns(state)[0, 0]),
        "result": float(game.result(state)[0]),
        "capped": bool(game.capped(state)[0]),
    }


def territory(game: "Go", state: States, adviser: Model | None) -> dict[str, Any]:
    """web/go.js says what each key means. Until the end it is the network's view, if it has one."""
    if not game.over(state)[0]:
        owners = adviser.ownership(state) if adviser else None
        expected = game.territory(state, QUICK_PLAYOUTS) if owners is None else owners[0]
        return {"territory": expected.astype(float).round(2).tolist()}
    counted = game.scorer.count(state)
    returns = int(np.sign(counted.margin))
    found = {"lead": counted.lead, "margin": counted.margin, "returns": returns}
    return found | {"territory": counted.owners.tolist()}


def clicks(game: Game, state: States) -> list[list[int]]:
    """For each legal action the cells that make it: one, two for from and to, or none."""
    actions, mover = game.options(state)[1].tolist(), int(game.mover(state)[0])
    none: list[list[int]] = [[] for _ in actions]
    if not is_decision(game, state)[0] or not (before := draw(game, state)).board:
        return none
    others = {label for label, player in before.discs.items() if player != mover}
    following = (draw(game, game.play(state, [each])) for each in actions)
    found = [_clicks(before.cells, after.cells, others) for after in following]
    # Where most moves do more, as in Pentago, one that looks simple only happens to.
    return found if 2 * sum(map(bool, found)) >= len(found) else none


def _clicks(before: list[str], after: list[str], others: set[str]) -> list[int]:
    if len(before) != len(after):
        return []
    changed = [cell for cell, label in enumerate(before) if label != after[cell]]
    if len(changed) == 1:
        return changed
    left = [cell for cell in changed if not after[cell] and before[cell] not in others]
    filled = [cell for cell in changed if not before[cell]]
    arrived = filled or [cell for cell in changed if after[cell]]
    if len(left) == len(arrived) == 1:
        return left + arrived
    return filled if len(filled) == 1 and not left else []
