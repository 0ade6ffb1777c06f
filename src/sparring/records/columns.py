"""Games whose moves are digits, as Connect Four's are, where any other number could be a move."""

import re
from collections.abc import Iterator

from sparring.games import Game
from sparring.records.record import Record
from sparring.records.typed import MOVES_IN_A_TURN

_NO_MOVES = re.compile(
    r"""(\#|%|//).*                        # a comment
    | \[.*\]                               # a tag
    | ^[^:]*:                              # a label
    | \s(1-0|0-1|1/2-1/2|½-½)\s*(?=\#|$)   # a result
    """,
    re.VERBOSE,
)
_NUMBER = re.compile(r"\b(\d{1,3})[.)]")
_WORD = re.compile(r"\b[^\W\d]{2,}\b")
# Moves written together, after the game's number or before a score as in Pascal Pons's test sets.
_TOGETHER = re.compile(r"\s*(?:\d\d?\s+)?(\d{3,})(?:\s+[+-]?\d\d?)?\s*")


def read(game: Game, text: str) -> Iterator[Record]:
    """A line is a game, unless its number is that of the next move or turn of the one above."""
    moves: list[str] = []
    for written in text.split("\n"):
        line = _NO_MOVES.sub(" ", written).strip()
        if not (found := _moves(game, _NUMBER.sub(" ", line).strip())):
            continue
        number = int(first[1]) if (first := _NUMBER.match(line)) else 0
        in_turns = len(found) <= MOVES_IN_A_TURN * len(_NUMBER.findall(line))
        if moves and not (in_turns and number - 1 in (len(moves), len(moves) / MOVES_IN_A_TURN)):
            yield Record(tuple(moves))
            moves = []
        moves += found
    if moves:
        yield Record(tuple(moves))


def _moves(game: Game, line: str) -> list[str]:
    if _WORD.match(line):  # a title, whose numbers are moves only if they are long and could be
        runs = re.findall(r"\d{3,}", line)
        return [move for run in runs if set(run) <= set(game.action_names) for move in run]
    line = _WORD.sub(" ", line)
    return re.findall(r"\w", together[1] if (together := _TOGETHER.fullmatch(line)) else line)
