"""The players that records name, and the phases into which their games are divided."""

import re
from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sparring.errors import UsageError
from sparring.games import Game, States
from sparring.text import suggestion

PHASES = ("opening", "middlegame", "endgame")
NAMES_LISTED = 8

# WTHOR gives a program's author, in lower case. A rating or a country in brackets is not that.
_PROGRAM = re.compile(r".+ \((?:[a-z][^A-Z()]*)?\)")


def is_program(name: str | None) -> bool:
    return bool(_PROGRAM.fullmatch(name or ""))


def person(name: str | None) -> str:
    """One key however the name is cased, spaced or ordered. Empty for `?` and for no name."""
    return " ".join(sorted(re.findall(r"\w+", (name or "").casefold())))


def nobody_named(name: str, names: Iterable[str | None]) -> UsageError:
    known = {each.lower(): each for each in names if each and person(each)}
    alike = [each for each in known.values() if person(name) in person(each)]
    if alike:
        hint = f"did you mean {' or '.join(map(repr, alike[:NAMES_LISTED]))}?"
    elif len(hint := suggestion(name, known)) > 80 * NAMES_LISTED or not known:
        hint = "check the spelling" if known else "the games name no players"
    return UsageError(f"no game has a player named {name!r}; {hint}")


def phases(game: Game, states: States, moves: ArrayLike) -> NDArray[np.int64]:
    """From 0: thirds of the cells that a solver counts, or else of a typical game's `moves`."""
    if game.solver:
        length = int(game.solver.empties(game.start(1))[0])
        moves = length - game.solver.empties(states)
    else:
        length = game.usual_decisions
    return np.clip(len(PHASES) * np.asarray(moves, np.int64) // length, 0, len(PHASES) - 1)
