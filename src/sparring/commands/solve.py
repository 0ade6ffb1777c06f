"""Solves the positions in a file exactly."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from sparring.errors import UsageError
from sparring.games import DEFAULT_GAME, Game, GameSpec, States, named_game
from sparring.games.tables import Tables, open_tables
from sparring.signals import Stopped, keeping
from sparring.text import read_text, user_path

MAX_FILE_BYTES = 2**23


@dataclass(frozen=True)
class Solution:
    move: str | None  # one of the best; None if the game is over
    score: int  # the mover's final lead under perfect play, as the game counts it


@dataclass(frozen=True)
class TableSolution(Solution):
    distance: int | None  # of a win or a loss: the plies to the next capture or man's move


def solve(
    file: str | Path,
    *,
    game: GameSpec = DEFAULT_GAME,
    tables: str | Path | None = None,
    on_solved: Callable[[Solution], None] | None = None,
) -> list[Solution]:
    """The whole file is checked before any position is solved."""
    rules, path, solutions = named_game(game), user_path(file), list[Solution]()
    if tables is not None:
        known = open_tables(rules, tables)
        states = _each_line(path, partial(_in_tables, known))
        found = (_looked_up(known, state) for state in states[:, None])
    elif rules.most_table_pieces:
        raise UsageError(f"{rules.name} is solved from endgame tables; add --tables DIR")
    else:
        states = read_positions(rules, path)
        found = (_searched(rules, state) for state in states[:, None])

    def stopped() -> Stopped:
        return Stopped(f"solved the first {len(solutions):,} of {len(states):,}", solutions)

    with keeping(stopped):
        for solution in found:
            solutions.append(solution)
            if on_solved:
                on_solved(solution)
    return solutions


def _searched(game: Game, state: States) -> Solution:
    action, score = game.solve(state)[0].tolist()
    return Solution(game.action_names[action] if action >= 0 else None, score)


def _looked_up(tables: Tables, state: States) -> Solution:
    game, found, turn = tables.game, tables.probe(at := state), list[int]()
    while not game.over(at)[0] and (not turn or game.mid_turn(at)[0]):
        turn.append(int(tables.best_moves(at).argmax()))
        at = game.play(at, turn[-1:])
    score = int(np.sign(found.score[0]))
    move = game.turn_name(state, turn) if turn else None
    return TableSolution(move, score, int(found.distance[0]) if score else None)


def _in_tables(tables: Tables, text: str) -> States:
    if not tables.probe(state := tables.game.to_solve(text)).known[0]:
        raise UsageError(f"it has more pieces than the {tables.pieces} of these tables")
    return state


def read_positions(game: Game, path: Path) -> States:
    if not (solver := game.solver):
        raise UsageError(f"{game.name} has no exact solver")

    def read(text: str) -> States:
        state = game.to_solve(text)
        if (empties := solver.empties(state)[0]) > solver.most_empties:
            raise UsageError(f"{empties} empty squares; the limit is {solver.most_empties}")
        return state

    return _each_line(path, read)


def _each_line(path: Path, read: Callable[[str], States]) -> States:
    """What follows a `;`, `%` or `#` is not read."""
    states = []
    for number, line in enumerate(read_text(path, MAX_FILE_BYTES).split("\n"), start=1):
        if not (text := re.split("[;%#]", line)[0].strip()):
            continue
        try:
            states.append(read(text))
        except UsageError as error:
            raise UsageError(f"{path}, line {number}: {error}") from None
    if not states:
        raise UsageError(f"{path} holds no positions")
    return np.concatenate(states)
