"""How a position looks to a person: as a grid, as text, or both.

A plugin's grid is its own board(), or else one that is found in its text or in its observation.
"""

import functools
import textwrap
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

from sparring.games.drawing.in_planes import PlanesGrid, find_in_planes
from sparring.games.drawing.in_text import find_in_text, plain_text
from sparring.games.drawing.samples import Board, Samples, flat, owners, sample
from sparring.games.interface import Game, States, has_stones, is_bundled, is_decision
from sparring.games.plugin.game import PluginGame
from sparring.games.plugin.openspiel import OpenSpielGame

LETTER_PAIRS = (("X", "O"), ("x", "o"), ("B", "W"), ("b", "w"))
NUMBER_PAIRS = (("1", "-1"), ("1", "2"), ("1.0", "-1.0"))
ZEROS = ("0", "0.0", "-0.0")  # the empty cells among those
TEXT_WIDTH = 48
STAGGERED = 3  # different indents, that show a text's rows to be staggered

Reader = Callable[[PluginGame, States], Board | None]


@dataclass(frozen=True)
class Drawing:
    board: Board | None
    text: str | None

    def __str__(self) -> str:
        if self.text or not self.board:
            return self.text or ""
        width = max([1, *map(len, flat(self.board))])
        return "\n".join(" ".join((cell or ".").rjust(width) for cell in row) for row in self.board)


@dataclass(frozen=True)
class Pieces:
    """What the labels on a game's grid stand for. One that is in none of these is only text."""

    owners: dict[str, int]  # the player whose piece it is
    discs: dict[str, int]  # the same, for those that are drawn as that player's disc
    unwritten: frozenset[str]  # those for which a bare disc, or an empty cell, says it all


def draw(game: Game, state: States) -> Drawing:
    """`state` is a single row."""
    board = draw_board(game, state)
    if has_stones(game):
        return Drawing(board, None)
    assert isinstance(game, PluginGame)
    if "text" in game.about.methods:
        return Drawing(board, plain_text(game, state))
    reader = _reader(game)
    if board and (not isinstance(reader, PlanesGrid) or reader.is_whole):
        return Drawing(board, None)
    return Drawing(board, plain_text(game, state) or _bare_facts(game, state))


def draw_board(game: Game, state: States) -> Board | None:
    if has_stones(game):
        rows = game.board(state).reshape(game.rows, game.columns).tolist()
        return tuple(tuple(("", "X", "O")[stone] for stone in row) for row in rows)
    assert isinstance(game, PluginGame)
    reader = _reader(game)
    return reader(game, state) if reader else None


@functools.cache
def pieces(game: Game) -> Pieces:
    if not isinstance(game, PluginGame):
        return Pieces({"X": 0, "O": 1}, {"X": 0, "O": 1}, frozenset("XO"))
    if not (reader := _reader(game)):
        return Pieces({}, {}, frozenset())
    samples = sample(game)
    boards = [reader(game, state[None]) for state in samples.states]
    counts = Counter(label for board in boards for label in flat(board) if label)
    owned = owners(samples, boards)
    discs = _paired(set(counts), owned) if reader is _own_board else owned
    unwritten = set(ZEROS if discs.keys() & {"1", "1.0"} else ())
    for player in (0, 1):  # men and kings are told apart by the kings' label, and chessmen by all
        own = [label for label, _ in counts.most_common() if discs.get(label) == player]
        unwritten |= set(own[:1] if len(own) <= 2 else ())
    return Pieces(owned | discs, discs, frozenset(unwritten))


def _paired(labels: set[str], owned: dict[str, int]) -> dict[str, int]:
    """Numbers are pieces only where each is one player's. Otherwise they count something."""
    discs: dict[str, int] = {}
    for pair in (*LETTER_PAIRS, *NUMBER_PAIRS):
        players = [owned.get(label, -1) for label in pair]
        is_owned = sorted(players) == [0, 1]
        if pair in LETTER_PAIRS and {*pair} <= labels:
            discs |= zip(pair, players if is_owned else (0, 1), strict=True)
        elif is_owned and labels <= {*pair, *ZEROS}:
            discs |= zip(pair, players, strict=True)
    return discs


@functools.cache
def _reader(game: PluginGame) -> Reader | None:
    if "board" in game.about.methods:
        return _own_board
    if not game.has_grid or is_bundled(game):
        return None
    samples, has_text = sample(game), "text" in game.about.methods
    if has_text and (found := find_in_text(game, samples)):
        return found
    # Some of OpenSpiel's planes are no board, such as those of dots_and_boxes.
    if isinstance(game, OpenSpielGame) or (has_text and _is_staggered(game, samples)):
        return None
    return find_in_planes(game, samples)


def _is_staggered(game: PluginGame, samples: Samples) -> bool:
    lines = (plain_text(game, samples.states[:1]) or "").split("\n")
    widths = [
        (len(line) - len(line.lstrip()), len(line.rstrip())) for line in lines if line.strip()
    ]
    return all(len(set(ends)) >= STAGGERED for ends in zip(*widths, strict=True)) and bool(widths)


def _own_board(game: PluginGame, state: States) -> Board | None:
    board = tuple(tuple(map(_label, row)) for row in game.own_board(state) or ())
    return board if any(board) else None


def _label(cell: object) -> str:
    return "" if cell is None or str(cell).strip() in ("", ".") else str(cell)


def _bare_facts(game: PluginGame, state: States) -> str:
    """For a header that has no way to show itself."""
    parts = ["This game has no text() or board()."]
    if is_decision(game, state)[0]:
        rows = game.observe(state).reshape(-1, game.columns).tolist()
        lines = [" ".join(f"{number + 0:.3g}" for number in row) for row in rows]
        planes = [lines[first : first + game.rows] for first in range(0, len(lines), game.rows)]
        parts += ["The mover observes:", *map("  |  ".join, zip(*planes, strict=True))]
    else:
        parts.append(f"Its actions so far: {' '.join(map(str, game.history(state))) or 'none'}")
    return "\n".join(textwrap.fill(part, TEXT_WIDTH) for part in parts)
