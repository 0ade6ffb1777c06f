"""A position as board.html draws it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from sparring.games import Game, States
from sparring.games.diagrams import Diagram, Square
from sparring.games.transcripts import Line, follow

COLOURS = {"black", "white", "red", "yellow", "blue", "green"}  # that a side may be named after
MARGIN = 0.6  # cells


@dataclass(frozen=True)
class Mark:
    """On one square, or an arrow from it."""

    kind: str  # "played" or "best"
    first: Square
    last: Square

    @property
    def arrow(self) -> tuple[float, float]:
        """Its length, and its direction in degrees."""
        right, down = self.last.x - self.first.x, self.last.y - self.first.y
        return round(math.hypot(right, down), 2), round(math.degrees(math.atan2(down, right)), 1)


@dataclass(frozen=True)
class Picture:
    diagram: Diagram
    marks: Sequence[Mark]
    colours: Sequence[str]  # by a square's side

    @property
    def box(self) -> str:
        places = [(each.x, each.y) for each in self.diagram.squares]
        xs, ys = zip(*places, *((each.x, each.y) for each in self.diagram.labels), strict=True)
        width, height = (max(each) - min(each) + 2 * MARGIN for each in (xs, ys))
        return f"{min(xs) - MARGIN:g} {min(ys) - MARGIN:g} {width:g} {height:g}"


def picture(
    game: Game, state: States, played: Sequence[int] = (), best: Sequence[int] = ()
) -> Picture:
    """A move is all of its actions: each jump of a capture in checkers is one."""
    diagram, marks = game.diagram(state), []
    squares = {each.name: each for each in diagram.squares}
    for move, kind in ((best, "best"), (played, "played")):
        reached = state
        for action in move:
            names = game.squares_of(reached, action)
            if ends := [squares[each] for each in names if each in squares]:
                marks.append(Mark(kind, ends[0], ends[-1]))
            reached = game.play(reached, [action])
    sides = [each.lower() for each in game.sides]
    return Picture(diagram, marks, ["", *(sides if {*sides} <= COLOURS else ("black", "white"))])


def picture_before(game: Game, line: Line, plies: slice, best: str) -> Picture:
    """The position before a move of the line, with that move and a better one marked."""
    state = line.states[[plies.start]]
    return picture(game, state, line.moves[plies], follow(game, [best], state).moves)
