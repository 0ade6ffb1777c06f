"""Games as people type them, and PGN, which is the same under lines of [Tag "value"].

A line of moves is a game, unless it carries on the one above.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from sparring.games import Game
from sparring.records.record import Record
from sparring.records.typed import TypedLine, is_legal, read_line

NARROWEST_WRAP = 10  # moves on a line

_COMMENT = re.compile(r"\{[^{}]*\}")
_BREAK_WITHIN_A_MOVE = re.compile(r"(?<=\d[a-zA-Z])\n(?=\d(?:[a-zA-Z]\d|$))", re.MULTILINE)


@dataclass
class _Draft:
    tags: dict[str, str] = field(default_factory=dict)
    moves: list[str] = field(default_factory=list)
    margin: int | None = None
    last: TypedLine | None = None  # its last line of moves, unless a title has come since

    def record(self) -> Record:
        variant = self.tags.get("variant", "").lower()
        problem = None
        if variant not in ("", "standard", "othello", "reversi"):
            problem = f"cannot play the variant: {variant[:20]}"
        elif "fen" in self.tags:
            problem = "cannot play the variant: a start position given by FEN"
        black, white = (self.tags.get(colour) or None for colour in ("black", "white"))
        return Record(tuple(self.moves), None, black, white, self.margin, problem)


def read(game: Game, text: str) -> Iterator[Record]:
    draft = _Draft()
    for written in _BREAK_WITHIN_A_MOVE.sub("", _COMMENT.sub(" ", text)).split("\n"):
        line = read_line(game, written, in_pgn=bool(draft.tags))
        new_tags = line.tags and (draft.moves or line.tags.keys() & draft.tags.keys())
        if new_tags or (line.moves and draft.moves and not _carries_on(game, draft, line)):
            yield draft.record()
            draft = _Draft()
        draft.tags |= line.tags
        draft.moves += line.moves
        if line.moves or line.is_title:
            draft.last = line if line.moves else None
        if line.margin is not None and (draft.moves or draft.tags):
            draft.margin = line.margin
    if draft.moves or draft.tags:
        yield draft.record()


def _carries_on(game: Game, draft: _Draft, line: TypedLine) -> bool:
    if line.number == 1:
        return False
    if draft.tags or (line.number and line.is_turn):
        return True
    last, both = draft.last, draft.moves + line.moves
    if last is None or len(draft.moves) > 2 * game.cells:
        return False
    listed = last.is_turn and line.is_turn
    if is_legal(game, line.moves[:2]):  # it could be an opening, and may also come late in a game
        return is_legal(game, both) and (listed or not is_legal(game, line.moves))
    wrapped = len(last.moves) >= max(NARROWEST_WRAP, len(line.moves))
    has_room = sum(move[-1].isdigit() for move in both) < game.cells
    return listed or (wrapped and has_room) or is_legal(game, both[: len(draft.moves) + 2])
