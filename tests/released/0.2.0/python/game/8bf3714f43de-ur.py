"""The Royal Game of Ur, with three pieces each. docs/tutorial.md builds it step by step."""

from typing import NamedTuple

import numpy as np

PIECES, HOME = 3, 15  # a piece starts at 0, crosses the squares 1 to 14, and is then home
SHARED = range(5, 13)  # the squares on which pieces can be captured
ROSETTES = (4, 8, 14)  # give another turn


class Position(NamedTuple):
    own: tuple[int, ...]  # where the pieces are of the player whose turn it is
    other: tuple[int, ...]
    turn: int
    roll: int | None  # None until the dice are thrown


class Ur:
    name = "ur"
    actions = HOME + 1  # action i moves the piece on square i, and HOME passes

    def start(self) -> Position:
        return Position((0,) * PIECES, (0,) * PIECES, 0, None)

    def mover(self, state: Position) -> int | str:
        return "chance" if state.roll is None else state.turn

    def chances(self, state: Position) -> dict[int, float]:
        return {0: 1 / 16, 1: 4 / 16, 2: 6 / 16, 3: 4 / 16, 4: 1 / 16}

    def legal(self, state: Position) -> list[int]:
        if min(state.other) == HOME:
            return []
        roll, taken = state.roll or 0, {*state.own, *({8} & {*state.other})} - {HOME}
        moves = {at for at in state.own if roll and at + roll <= HOME and at + roll not in taken}
        return sorted(moves) or [HOME]

    def after(self, state: Position, action: int) -> Position:
        own, other, turn, roll = state
        if roll is None:
            return Position(own, other, turn, action)
        if action == HOME:
            return Position(other, own, 1 - turn, None)
        to, moved = action + roll, own.index(action)
        own = (*own[:moved], to, *own[moved + 1 :])
        other = tuple(0 if at == to and to in SHARED else at for at in other)
        if to in ROSETTES:
            return Position(own, other, turn, None)
        return Position(other, own, 1 - turn, None)

    def returns(self, state: Position) -> int:
        return 1 if state.turn == 1 else -1  # whoever has just moved has won

    def observe(self, state: Position) -> np.ndarray:
        seen = np.zeros(2 * (HOME + 1) + 5, np.float32)
        for at in (*state.own, *(HOME + 1 + at for at in state.other)):
            seen[at] += 1
        seen[-1 - (state.roll or 0)] = 1
        return seen

    # The rest is optional, and only for people.
    sides = ("black", "white")

    def action_name(self, state: Position, action: int) -> str:
        if state.roll is None:
            return f"roll-{action}"
        return "pass" if action == HOME else f"{action}-{action + state.roll}"

    def text(self, state: Position) -> str:
        black, white = (state.other, state.own) if state.turn else (state.own, state.other)
        return f"black {sorted(black)}\nwhite {sorted(white)}\nroll  {state.roll}"
