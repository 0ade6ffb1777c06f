"""Sequences of moves, to and from text such as `f5d6c3`.

A game declares how its transcripts are split and joined, and what its turns are called.
"""

import itertools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from sparring.errors import UsageError
from sparring.games.core import CHANCE, States
from sparring.games.game import PASS as PASS
from sparring.games.game import Game
from sparring.games.game import Moves as Moves
from sparring.text import as_utf8


@dataclass(frozen=True)
class Line:
    moves: Moves
    states: States  # one more than the moves: before each, and after the last
    problem: str | None = None  # with the move that would have come next

    def checked(self) -> "Line":
        """Raises its problem, if it has one."""
        if self.problem:
            raise UsageError(self.problem)
        return self


def format_moves(game: Game, moves: Iterable[int]) -> str:
    return game.join(game.write(list(moves)))


def to_record(game: Game, moves: Iterable[int]) -> str:
    """As an evaluation stores a game: its transcript if that is short, or else action numbers."""
    return format_moves(game, moves) if game.is_terse else "".join(f"{each} " for each in moves)


def from_record(game: Game, text: str) -> Moves:
    return parse_moves(game, text) if game.is_terse else tuple(map(int, text.split()))


def why_not(game: Game, state: States, meanings: Sequence[tuple[str, Moves]] = ()) -> str:
    """Ends a sentence about a move that cannot be played here, or stands for several turns."""
    return game.format.why_not(state, [name for name, _ in meanings])


def parse_moves(game: Game, text: str) -> Moves:
    """Reads moves in any case, with or without separators and passes, and checks each one."""
    return follow(game, game.split(text)).checked().moves


def follow(
    game: Game, names: Iterable[str], start: States | None = None, *, resume: bool = False
) -> Line:
    """Plays these moves for as long as they are legal, and puts in the passes that are left out.

    With `resume` it keeps to people's rules, by which a game goes on past a repetition, two passes
    or a superko. The moves alone may then not replay.
    """
    state = game.start(1) if start is None else start
    return Line(*game.format.follow([*map(as_utf8, names)], state, resume))


def numbered_moves(game: Game, line: Line) -> dict[int, slice]:
    """The plies of each move that a player made, by its number."""
    movers, turns = game.mover(line.states), enumerate(_numbered(game, line), start=1)
    return {number: plies for number, plies in turns if movers[plies.start] != CHANCE}


def count_moves(game: Game, line: Line) -> int:
    """The number of the last."""
    return len(_numbered(game, line))


def _numbered(game: Game, line: Line) -> list[slice]:
    """Where whole turns are written, rolls have no number, and nor have passes that are forced."""
    if game.writes_actions or game.scorer:
        return [slice(ply, ply + 1) for ply in range(len(line.moves))]
    movers = game.mover(line.states).tolist()
    ends = np.flatnonzero(~game.mid_turn(line.states)).tolist()
    turns = [slice(*each) for each in itertools.pairwise(ends) if movers[each[0]] != CHANCE]
    return [t for t in turns if game.turn_name(line.states[t][:1], line.moves[t]) != PASS]


def positions_along(game: Game, moves: Sequence[int]) -> States:
    """Before each move, and after the last."""
    states = [game.start(1)]
    for action in moves:
        states.append(game.play(states[-1], [action]))
    return np.concatenate(states)


def positions_after(
    game: Game, lines: Sequence[Sequence[int]], start: States | None = None
) -> States:
    """`start` is one for all, or one for each."""
    states = (
        game.start(len(lines)) if start is None else start.repeat(len(lines) // len(start), axis=0)
    )
    for ply in range(max(map(len, lines), default=0)):
        rows = [row for row, line in enumerate(lines) if len(line) > ply]
        after = game.play(states[rows], [lines[row][ply] for row in rows])
        if len(rows) == len(lines):
            states = after  # which is wider, if `start` was in the stored form
        else:
            states[rows] = after
    return states
