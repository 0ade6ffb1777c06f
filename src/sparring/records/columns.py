"""Games whose moves are digits, as Connect Four's are, where any other number could be a move."""

import re
from collections.abc import Iterator

from sparring.records.record import Record
from sparring.records.typed import MOVES_IN_A_TURN, TAG

_COMMENT = re.compile(r"#.*|%.*|//.*")
_RESULT = re.compile(r"(?:^|[\s(])(?:1[-:]0|0[-:]1|1/2-1/2|½-½)\)?$")
_WORD = r"[^\W\d]{2,40}"
# Words with at most a short number or a year, or anything short before a colon.
_TITLE = re.compile(
    rf"(?:[^\W\d][^:]{{0,200}}|\d\d?):"
    rf"|(?:{_WORD}\W+){{0,20}}(?:game|round)\W*\d{{1,3}}\b"
    rf"|(?:{_WORD}\b\W*){{1,20}}(?:(?:\d\d?|19\d\d|20\d\d)\b\D*$)?",
    re.IGNORECASE,
)
_REMARK = re.compile(rf"\b{_WORD}\b\D{{0,200}}+\d{{0,2}}\D{{0,200}}+$")  # as in `Red wins in 7`
_NUMBER = re.compile(r"(?<!\S)(\d{1,3})[.)](?=\s*\d(?!\.\d))")
# Moves written together, after the game's number or before a score as in Pascal Pons's test sets.
_TOGETHER = re.compile(r"\s*(?:\d\d?\s+)?(\d{3,})(?:\s+[+-]?\d\d?)?\s*")


def read(text: str) -> Iterator[Record]:
    """A line is a game, unless its number is that of the next move or turn of the one above."""
    moves: list[str] = []
    for written in text.split("\n"):
        line = _untitled(written)
        bare = _NUMBER.sub(" ", line)
        together = _TOGETHER.fullmatch(bare)
        if not (found := re.findall(r"\w", together[1] if together else bare)):
            continue
        number = int(first[1]) if (first := _NUMBER.match(line)) else 0
        in_turns = len(found) <= MOVES_IN_A_TURN * len(_NUMBER.findall(line))
        if moves and not (in_turns and number - 1 in (len(moves), len(moves) / MOVES_IN_A_TURN)):
            yield Record(tuple(moves))
            moves = []
        moves += found
    if moves:
        yield Record(tuple(moves))


def _untitled(line: str) -> str:
    """Whatever is left counts as moves, so that a doubtful line is reported and not passed over."""
    line = _RESULT.sub("", _COMMENT.sub("", TAG.sub(" ", line)).strip())
    return _REMARK.sub("", line[title.end() :] if (title := _TITLE.match(line)) else line).strip()
