"""Sequences of moves, to and from text such as `f5d6c3`."""

import functools
import re
from collections.abc import Iterable, Sequence

from sparring.errors import UsageError
from sparring.games import Game, States

Moves = tuple[int, ...]  # actions from the start position, passes included

_PASS_SPELLINGS = ("pass", "pa")


def format_moves(game: Game, moves: Iterable[int]) -> str:
    return "".join(game.action_names[action] for action in moves if action != game.pass_action)


def parse_moves(game: Game, text: str) -> Moves:
    """Reads moves in any case, with or without separators and passes, and checks each one."""
    state = game.start(1)
    moves: list[int] = []
    for number, name in enumerate(_tokens(game).findall(text.lower()), start=1):
        action = action_named(game, name)
        if action is None:
            raise UsageError(f"move {number}, {name[:20]!r}, is not a move in {game.name}")
        legal = game.legal(state)[0]
        if action != game.pass_action >= 0 and legal[game.pass_action]:
            moves.append(game.pass_action)
            state = game.play(state, moves[-1:])
            legal = game.legal(state)[0]
        if not legal[action]:
            raise UsageError(f"move {number}, {name}, is illegal")
        moves.append(action)
        state = game.play(state, [action])
    return tuple(moves)


def action_named(game: Game, name: str) -> int | None:
    name = name.lower()
    if name in _PASS_SPELLINGS and game.pass_action >= 0:
        return game.pass_action
    return game.action_names.index(name) if name in game.action_names else None


def positions_after(game: Game, lines: Sequence[Sequence[int]]) -> States:
    states = game.start(len(lines))
    for ply in range(max(map(len, lines), default=0)):
        rows = [row for row, line in enumerate(lines) if len(line) > ply]
        states[rows] = game.play(states[rows], [lines[row][ply] for row in rows])
    return states


@functools.cache
def _tokens(game: Game) -> re.Pattern[str]:
    """Matches a move's name, longest first, or else whatever stands before the next separator."""
    names = sorted({*game.action_names, *_PASS_SPELLINGS}, key=len, reverse=True)
    return re.compile("|".join(map(re.escape, names)) + r"|[^\s,;\"-]+")
