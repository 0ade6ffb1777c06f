"""Sequences of moves, to and from text such as `f5d6c3`.

A stone game's moves always have the same names, and its transcripts leave out spaces and passes. In
any other a name may depend on the position, and a transcript has every action, with spaces between.
A bundled game's has whole turns instead.
"""

import functools
import itertools
import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from sparring.errors import UsageError
from sparring.games.core import States
from sparring.games.game import Game
from sparring.games.interface import has_stones, is_bundled, is_decision, is_go
from sparring.games.stones import StoneGame

Moves = tuple[int, ...]  # actions from the start position, passes and dice included

PASS = "pass"
_PASS_SPELLINGS = (PASS, "pa", "ps")
MOVES_LISTED = 12


@dataclass(frozen=True)
class Line:
    moves: Moves
    states: States  # one more than the moves: before each, and after the last
    problem: str | None = None  # with the move that would have come next


def format_moves(game: Game, moves: Iterable[int]) -> str:
    if is_bundled(game):
        return game.join(game.write(list(moves)))
    if not has_stones(game):
        return " ".join(game.write(list(moves)))
    return "".join(game.action_names[action] for action in moves if action != game.pass_action)


def split_moves(game: Game, text: str) -> list[str]:
    if is_bundled(game):
        return game.split(text)
    return _tokens(game).findall(text.lower()) if has_stones(game) else text.split()


def to_record(game: Game, moves: Iterable[int]) -> str:
    """As an evaluation stores a game. A plugin's has action numbers, which need no replaying."""
    if has_stones(game):
        return format_moves(game, moves)
    return "".join(f"{action} " for action in moves)


def from_record(game: Game, text: str) -> Moves:
    return parse_moves(game, text) if has_stones(game) else tuple(map(int, text.split()))


def move_names(game: Game, state: States) -> dict[str, int]:
    """What can be played in this one position, by name."""
    return game.move_names(state)


def name_in(game: Game, state: States, action: int) -> str:
    return next(name for name, each in move_names(game, state).items() if each == action)


def turn_name(game: Game, state: States, actions: Sequence[int]) -> str:
    """Of one of numbered_moves()."""
    if is_bundled(game):
        return game.write(list(actions), state)[0]
    return name_in(game, state, actions[0])


def turn_in(game: "Game", state: States, name: str) -> Moves:
    """The actions of a roll, a turn or the beginning of one. An error's text follows the name."""
    found = game.turns(state, name.encode("ascii", "replace").decode().strip())
    if len(found) > 1:
        raise UsageError(f"is ambiguous; it could be {' or '.join(each for each, _ in found)}")
    if not found:
        raise UsageError(why_not(game, state))
    return found[0][1]


def action_in(game: Game, state: States, name: str) -> int | None:
    """None if no such move can be played here. Case matters only where it tells two apart."""
    names = move_names(game, state)
    if name in names:
        return names[name]
    alike = [action for known, action in names.items() if known.lower() == name.lower()]
    return alike[0] if len(alike) == 1 else None


def why_not(game: Game, state: States) -> str:
    """Ends a sentence about a move that cannot be played here."""
    if is_bundled(game):
        names, between = [name for name, _ in game.turns(state)], ", "
    else:
        names, between = list(move_names(game, state)), " "
    if not names and is_bundled(game) and not game.over(game.resumed(state))[0] and not is_go(game):
        return "is illegal: the game is drawn already, by repetition or by lack of progress"
    if not names:
        return "is illegal: the game is over"
    listed = between.join(names[:MOVES_LISTED]) + " and more" * (len(names) > MOVES_LISTED)
    return f"is illegal; the moves there are {listed}"


def parse_moves(game: Game, text: str) -> Moves:
    """Reads moves in any case, with or without separators and passes, and checks each one."""
    line = follow(game, split_moves(game, text))
    if line.problem:
        raise UsageError(line.problem)
    return line.moves


def follow(
    game: Game, names: Iterable[str], start: States | None = None, *, resume: bool = False
) -> Line:
    """Plays these moves for as long as they are legal, and puts in the passes that are left out.

    With `resume` it goes on past a repetition or two passes, so the moves alone may not replay.
    """
    states = [game.start(1) if start is None else start]
    if is_bundled(game):
        return _follow_turns(game, names, states, resume)
    moves: list[int] = []
    problem = None

    def play(action: int) -> None:
        moves.append(action)
        states.append(game.play(states[-1], [action]))

    for name in names:
        if has_stones(game):
            named, legal = action_named(game, name), game.legal(states[-1])[0]
            if named is None:
                problem = f"{name[:20]!r}, is not a move in {game.name}"
                break
            if named == game.pass_action and not legal.any():
                continue  # some end a game with passes
            if named != game.pass_action >= 0 and legal[game.pass_action]:
                play(game.pass_action)
            name, action = name.lower(), named if game.legal(states[-1])[0, named] else None
        else:
            name, action = name[:40], action_in(game, states[-1], name)
        if action is None:
            problem = f"{name}, {why_not(game, states[-1])}"
            break
        play(action)
    problem = problem and f"move {len(moves) - moves.count(game.pass_action) + 1}, {problem}"
    return Line(tuple(moves), np.concatenate(states), problem)


def _follow_turns(game: "Game", names: Iterable[str], states: list[States], resume: bool) -> Line:
    moves: list[int] = []
    longest = game.max_length or math.inf  # or Go's passes could go on for ever
    for name in names:
        if resume and len(moves) < longest and game.over(states[-1])[0]:
            states[-1] = game.resumed(states[-1])
        is_roll = game.has_chance and name.isdecimal()
        skipped = game.turns(states[-1], PASS) if is_roll else []
        try:
            for each in [PASS] * len(skipped) + [name]:
                for action in turn_in(game, states[-1], each):
                    moves.append(action)
                    states.append(game.play(states[-1], [action]))
        except UsageError as error:
            line = Line(tuple(moves), np.concatenate(states))
            number = len(numbered_moves(game, line)) + 1
            return replace(line, problem=f"move {number}, {name[:40]}, {error}")
    return Line(tuple(moves), np.concatenate(states))


def numbered_moves(game: Game, line: Line) -> dict[int, slice]:
    """The plies of each move that a player made, by its number. Passes and rolls are none."""
    before = line.states[:-1]
    if not is_bundled(game):
        is_move = np.array(line.moves, int) != game.pass_action
        plies, numbers = np.flatnonzero(is_decision(game, before) & is_move), np.cumsum(is_move)
        return {int(numbers[ply]): slice(ply, ply + 1) for ply in plies.tolist()}
    whole = itertools.pairwise(np.flatnonzero(~game.mid_turn(line.states)).tolist())
    turns = [slice(first, end) for first, end in whole if is_decision(game, before[[first]])[0]]
    made = (t for t in turns if turn_name(game, before[[t.start]], line.moves[t]) != PASS)
    return dict(enumerate(made, start=1))


def positions_along(game: Game, moves: Sequence[int]) -> States:
    """Before each move, and after the last."""
    states = [game.start(1)]
    for action in moves:
        states.append(game.play(states[-1], [action]))
    return np.concatenate(states)


def action_named(game: StoneGame, name: str) -> int | None:
    name = name.lower()
    if name in _PASS_SPELLINGS and game.pass_action >= 0:
        return game.pass_action
    return game.action_names.index(name) if name in game.action_names else None


def positions_after(
    game: Game, lines: Sequence[Sequence[int]], start: States | None = None
) -> States:
    states = game.start(len(lines)) if start is None else start.repeat(len(lines), axis=0)
    for ply in range(max(map(len, lines), default=0)):
        rows = [row for row, line in enumerate(lines) if len(line) > ply]
        after = game.play(states[rows], [lines[row][ply] for row in rows])
        if len(rows) == len(lines):
            states = after  # which is wider, if `start` was in the stored form
        else:
            states[rows] = after
    return states


@functools.cache
def _tokens(game: StoneGame) -> re.Pattern[str]:
    """Matches a move's name, longest first, or else whatever stands before the next separator."""
    names = sorted({*game.action_names, *_PASS_SPELLINGS}, key=len, reverse=True)
    return re.compile("|".join(map(re.escape, names)) + r"|[^\s,;\"-]+")
