"""Solves the endgames in an OBF file exactly."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from sparring.errors import UsageError
from sparring.games import DEFAULT_GAME, MAX_SOLVE_EMPTIES, STONES, Game, States, get_game
from sparring.text import read_text, user_path

MAX_FILE_BYTES = 2**23


@dataclass(frozen=True)
class Solution:
    move: str | None  # one of the best; None if the game is over
    score: int  # the mover's final lead under perfect play, empty squares going to the winner


def solve(
    file: str | Path,
    *,
    game: str = DEFAULT_GAME,
    on_solved: Callable[[Solution], None] | None = None,
) -> list[Solution]:
    """The whole file is checked before any position is solved."""
    rules = get_game(game.lower())
    solutions = []
    for state in read_obf(rules, user_path(file)):
        action, score = rules.solve(state[None])[0].tolist()
        solutions.append(Solution(rules.action_names[action] if action >= 0 else None, score))
        if on_solved:
            on_solved(solutions[-1])
    return solutions


def read_obf(game: Game, path: Path) -> States:
    """A line is the squares from a1 on, then the side to move. What follows a `;` is not read."""
    rows = []
    for number, line in enumerate(read_text(path, MAX_FILE_BYTES).split("\n"), start=1):
        where, text = f"{path}, line {number}", "".join(re.split("[;%#]", line)[0].lower().split())
        if not text:
            continue
        if strange := [letter for letter in text if letter not in STONES]:
            raise UsageError(f"{where}: {strange[0]!r} is not a square; use X, O and -")
        if len(text) != game.cells + 1 or not STONES[text[-1]]:
            raise UsageError(
                f"{where}: expected {game.cells} squares and then X or O to move, "
                f"but found {len(text)} letters ending in {text[-1].upper()}"
            )
        rows.append([STONES[letter] for letter in text])
        if (empties := rows[-1].count(0)) > MAX_SOLVE_EMPTIES:
            raise UsageError(f"{where}: {empties} empty squares; the limit is {MAX_SOLVE_EMPTIES}")
    if not rows:
        raise UsageError(f"{path} holds no positions")
    table = np.array(rows, np.int8)
    return game.from_board(table[:, :-1], table[:, -1] < 0)
