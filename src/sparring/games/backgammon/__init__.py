"""Backgammon as people write it: rolls and plays, GNU Backgammon's IDs, and a diagram."""

import base64
import re
from collections.abc import Sequence

from sparring.errors import UsageError
from sparring.games.core import States
from sparring.games.game import Game

OFF, BAR, CHECKERS = 0, 25, 15  # each side counts the points down to its own home
ID_BYTES = 10
TALLEST = 5  # checkers that are drawn on a point

_ID = re.compile(
    r"\s*(?:Position ID\s*:\s*)?([A-Za-z0-9+/]{14})"
    r"(?:\s*(?::|Match ID\s*:)\s*([A-Za-z0-9+/]{12}))?\s*"
)
_ROLL = re.compile(r"(?<![\w/(-])([1-6])(?:-(?=\d\s*:))?([1-6])(?![\w/*-])\s*:?")
_NO_MOVE = re.compile(r"(?<![\w/(])\d+[.)]|[!?,;]|can(?:'|no)t move|no play", re.IGNORECASE)


class Backgammon(Game):
    in_points = True
    good_bot = "alphabeta:depth=3"
    record_suffix = ".mat"
    usual_plies, usual_decisions = 180, 120
    usual_depth, style_depth, judging_depth = 2, 1, 1

    def split(self, text: str) -> list[str]:
        parts = _ROLL.sub(r"\n\1\2\n", " ".join(_NO_MOVE.sub(" ", text).split())).split("\n")
        return [part.strip() for part in parts if part.strip()]

    def join(self, names: Sequence[str]) -> str:
        return " ".join(name + ":" * name.isdecimal() for name in names)

    def position(self, text: str) -> States | None:
        """The player on roll is player 0, unless a match ID says otherwise."""
        if not (found := _ID.fullmatch(text)):
            return None
        waiting, on_roll = _read_id(found[1])
        side, dice = _read_match_id(found[2]) if found[2] else (0, [0, 0])
        both = waiting + on_roll if side else on_roll + waiting
        return self.arranged([*both, side, *dice])

    def notation(self, state: States) -> str:
        sides, side, _ = self.parts(state)
        ones = "".join("1" * n + "0" for each in (sides[1 - side], sides[side]) for n in each[1:])
        return (
            base64.b64encode(int(ones[::-1], 2).to_bytes(ID_BYTES, "little")).decode().rstrip("=")
        )

    def parts(self, state: States) -> tuple[list[list[int]], int, list[int]]:
        """Each player's checkers by point, whose turn it is, and the dice that are left to play."""
        layout, size = self.layout(state), BAR + 1
        return [layout[:size], layout[size : 2 * size]], layout[2 * size], layout[2 * size + 3 :]

    def text(self, state: States) -> str:
        """As the player on roll sees it, who is X."""
        sides, side, dice = self.parts(state)
        own, other = sides[side], sides[1 - side]

        def half(points: range) -> list[str]:
            columns = [_column(p, own[p], other[BAR - p]) for p in points]
            return [
                "".join(row[:6]) + " |" + "".join(row[6:]) for row in zip(*columns, strict=True)
            ]

        rest = [
            f"{mark} {name}: {each[BAR]} on the bar, {each[OFF]} off"
            for mark, name, each in (
                ("X", self.sides[side], own),
                ("O", self.sides[1 - side], other),
            )
        ]
        turn = f"X to play {' '.join(map(str, dice))}" if dice else "X to roll"
        rest += [turn] * (not self.over(state)[0])
        board = [*half(range(13, 25)), "", *half(range(12, 0, -1))[::-1]]
        return "\n".join([*map(str.rstrip, board), *rest, f"Position ID: {self.notation(state)}"])


def _column(point: int, own: int, other: int) -> list[str]:
    count = own + other
    marks = (["X" if own else "O"] * count + [" "] * TALLEST)[:TALLEST]
    marks[-1] = str(count) if count > TALLEST else marks[-1]
    return [f"{each:>3}" for each in (point, *marks)]


def _read_id(text: str) -> tuple[list[int], list[int]]:
    """From its lowest bit on, an ID has a 1 for each checker and a 0 after each point."""
    bits = f"{int.from_bytes(base64.b64decode(text + '=='), 'little'):080b}"[::-1]
    counts = [len(run) for run in bits.split("0")]
    first, second = counts[:BAR], counts[BAR : 2 * BAR]
    if max(sum(first), sum(second)) > CHECKERS or any(counts[2 * BAR :]):
        raise UsageError(f"the position ID {text} gives a side more than {CHECKERS} checkers")
    if not any(first + second):
        raise UsageError(f"the position ID {text} has no checkers")
    if any(a and b for a, b in zip(first[:-1], second[-2::-1], strict=True)):
        raise UsageError(f"the position ID {text} has both sides on one point")
    if not any(second):
        raise UsageError(f"in the position ID {text}, the player on roll has won already")
    return [CHECKERS - sum(first), *first], [CHECKERS - sum(second), *second]


def _read_match_id(text: str) -> tuple[int, list[int]]:
    """Who is on roll, and the dice. The cube and the score are not read."""
    bits = int.from_bytes(base64.b64decode(text), "little")
    dice = sorted((bits >> 15 & 7, bits >> 18 & 7), reverse=True)
    if dice[0] > 6 or (dice[0] and not dice[1]):
        raise UsageError(f"the match ID {text} has dice that do not exist")
    return bits >> 6 & 1, dice
