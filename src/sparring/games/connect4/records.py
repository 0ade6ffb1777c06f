"""Records of Connect Four, whose moves are digits, so that any other number could be a move."""

from collections.abc import Iterator

from sparring.games.records import grammar
from sparring.games.records.record import Record
from sparring.games.records.stones import StoneRecords


class Columns(StoneRecords):
    def between_links(self, text: str) -> Iterator[Record]:
        return _read(text)


def _read(text: str) -> Iterator[Record]:
    """A line is a game, unless its number is that of the next move or turn of the one above."""
    moves: list[str] = []
    for written in text.split("\n"):
        line = _untitled(written)
        dotted = grammar.DOTTED.fullmatch(line)
        bare = line if dotted else grammar.TURN_NUMBER.sub(" ", line)
        together = grammar.TOGETHER.fullmatch(bare)
        if not (found := grammar.COLUMN.findall(together[1] if together else bare)):
            continue
        number = int(first[1]) if (first := grammar.TURN_NUMBER.match(line)) else 0
        in_turns = len(found) <= grammar.MOVES_IN_A_TURN * len(grammar.TURN_NUMBER.findall(line))
        is_next = number - 1 in (len(moves), len(moves) / grammar.MOVES_IN_A_TURN)
        if moves and (dotted or not (in_turns and is_next)):
            yield Record(tuple(moves))
            moves = []
        moves += found
    if moves:
        yield Record(tuple(moves))


def _untitled(line: str) -> str:
    """Whatever is left counts as moves, so that a doubtful line is reported and not passed over."""
    line = grammar.COLUMNS_COMMENT.sub("", grammar.TAG.sub(" ", line)).strip()
    line = grammar.COLUMNS_RESULT.sub("", line)
    title = grammar.TITLE.match(line)
    return grammar.REMARK.sub("", line[title.end() :] if title else line).strip()
