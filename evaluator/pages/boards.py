"""A position as board.html draws it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from sparring.games import Game, States, has_stones, is_bundled, is_go
from sparring.games.drawing import draw
from sparring.games.transcripts import Line, follow

if TYPE_CHECKING:
    from sparring.games.game import Game

SLANTED = ("hex",)  # boards of hexagons, each row half a cell further right


@dataclass(frozen=True)
class Cell:
    x: float  # in cells
    y: float
    name: str
    stone: int  # +1 for player 0, -1 for player 1
    mark: str  # "played", "best" or nothing
    piece: str = ""  # a character, in place of a plain stone


@dataclass(frozen=True)
class Picture:
    cells: tuple[Cell, ...] = ()
    slanted: bool = False
    text: str = ""  # in place of cells, for a game that has no diagram
    chequered: bool = False
    on_lines: bool = False  # whether stones stand where the lines cross
    numbered: bool = False  # whether each cell shows its name, and the edges show none


def picture(
    game: Game, state: States, played: Sequence[int] = (), best: Sequence[int] = ()
) -> Picture:
    """A move is all of its actions: each jump of a capture in checkers is one."""
    if is_bundled(game) and game.diagram(state):
        return _of_diagram(game, state, played, best)
    if not has_stones(game):
        return Picture(text=str(draw(game, state)))
    marks, stones = {}, game.board(state)[0]
    for move, mark in ((best, "best"), (played, "played")):
        if move:
            placed = (stones == 0) & (game.board(game.play(state, move[:1]))[0] != 0)
            marks[int(placed.argmax())] = mark
    shift, height = (0.5, math.sqrt(0.75)) if game.id in SLANTED else (0, 1)
    cells = []
    for cell, stone in enumerate(stones.tolist()):
        row, column = divmod(cell, game.columns)
        place = column + shift * row, round(height * row, 3)
        cells.append(Cell(*place, game.cell_names[cell], stone, marks.get(cell, "")))
    return Picture(tuple(cells), game.id in SLANTED)


def picture_before(game: Game, line: Line, plies: slice, best: str) -> Picture:
    """The position before a move of the line, with that move and a better one marked."""
    state = line.states[[plies.start]]
    return picture(game, state, line.moves[plies], follow(game, [best], state).moves)


def _of_diagram(game: "Game", state: States, played: Sequence[int], best: Sequence[int]) -> Picture:
    marks: dict[str, str] = {}
    for move, mark in ((best, "best"), (played, "played")):
        reached = state
        for action in move:
            marks |= dict.fromkeys(game.squares_of(reached, action), mark)
            reached = game.play(reached, [action])
    cells = tuple(
        Cell(column, row, each.name, each.side, marks.get(each.name, ""), each.piece)
        for row, squares in enumerate(game.diagram(state))
        for column, each in enumerate(squares)
    )
    numbered = any(each.name.isdecimal() for each in cells)
    return Picture(cells, chequered=not is_go(game), on_lines=is_go(game), numbered=numbered)
