"""Backgammon as people draw it."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from sparring.games.backgammon.features import features
from sparring.games.core import States
from sparring.games.diagrams import Diagram, Label, Square
from sparring.games.game import Game

if TYPE_CHECKING:
    from sparring.models.graph import Features, Graph

OFF, BAR = 0, 25  # each side counts the points down to its own home
TALLEST = 5  # checkers that are drawn on a point
HEIGHT, STEP = 9.4, 0.78  # in a diagram: between the two rows of points, and between checkers


class Backgammon(Game):
    in_points = rolls_every_turn = True
    good_bot = "alphabeta:depth=3"
    usual_plies, usual_decisions = 180, 120
    usual_depth, style_depth, judging_depth = 2, 1, 1

    def trace_features(self, graph: "Graph", observation: str, stages: int) -> "Features":
        return features(graph, observation, stages, self.feature_count)

    def join(self, names: Sequence[str]) -> str:
        return " ".join(name + ":" * name.isdecimal() for name in names)

    def first_move_number(self, start: States) -> int:
        return 1

    def parts(self, state: States) -> tuple[list[list[int]], int, list[int]]:
        """Each player's checkers by point, whose turn it is, and the dice that are left to play."""
        layout, size = self.layout(state), BAR + 1
        return [layout[:size], layout[size : 2 * size]], layout[2 * size], layout[2 * size + 3 :]

    def diagram(self, state: States) -> Diagram:
        """As the player on roll sees it, with the bar in the middle and a tray on the right."""
        sides, side, dice = self.parts(state)
        own, other, sign = sides[side], sides[1 - side], 1 - 2 * side
        squares = [Square("", x, 0, outline=f"M-.5 -.4h1v{HEIGHT + 0.8:g}h-1z") for x in (6, 13)]
        stacks = [  # a name, a column, the first row, the way that it grows, whose, and how many
            ("bar", 6, HEIGHT / 2 + 3.5, -1, sign, own[BAR]),
            ("", 6, HEIGHT / 2 - 3.5, 1, -sign, other[BAR]),
            ("off", 13, HEIGHT, -1, sign, own[OFF]),
            ("", 13, 0, 1, -sign, other[OFF]),
        ]
        labels = [Label("off", 13, HEIGHT + 0.8, 0.5), Label("bar", 6, HEIGHT + 0.8, 0.5)]
        for point in range(1, BAR):
            place, y, way = (point - 13, 0.0, 1) if point > 12 else (12 - point, HEIGHT, -1)
            x, count = place + (place > 5), own[point] - other[BAR - point]
            triangle = f"M-.5 {-0.4 * way}h1L0 {3.7 * way}z"
            squares.append(Square("", x, y, outline=triangle, is_dark=point % 2 == 1))
            stacks.append((str(point), x, y, way, sign if count > 0 else -sign, abs(count)))
            labels.append(Label(str(point), x, y - 0.8 * way, 0.5))
        for name, x, y, way, whose, count in stacks:
            # Arrows end just beyond the last checker, where they hide none.
            for i, held in enumerate([whose] * min(count, TALLEST) + [0]):
                squares.append(Square(name, x, y + STEP * way * i, held, outline=""))
            labels += [Label(str(count), x, y, 0.5)] * (count > TALLEST)
        turn = f"to play {'-'.join(map(str, dice[:2]))}" if dice else "to roll"
        if not self.over(state)[0]:
            labels.append(Label(f"{self.sides[side].capitalize()} {turn}", 9.5, HEIGHT / 2, 0.55))
        return Diagram(squares, labels)

    def squares_of(self, state: States, action: int) -> list[str]:
        return re.findall(r"bar|off|\d+", self.action_name(state, action).lower())[:2]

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
