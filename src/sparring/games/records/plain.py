"""Games as people type them, and PGN, which is the same under lines of [Tag "value"].

A line of moves is a game, unless it carries on the one above.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field

from sparring.errors import UsageError
from sparring.games import Game, States
from sparring.games.records import grammar
from sparring.games.records.boards import parse_board, tag_diagrams
from sparring.games.records.record import Record, variant
from sparring.games.records.typed import TypedLine, is_legal, read_line


@dataclass
class _Draft:
    tags: dict[str, str] = field(default_factory=dict)
    moves: list[str] = field(default_factory=list)
    start: States | None = None
    margin: int | None = None
    problem: str | None = None
    last: TypedLine | None = None  # its last line of moves, unless a title has come since

    @property
    def is_pgn(self) -> bool:
        return len(self.tags) > ("fen" in self.tags)

    def record(self) -> Record:
        name = self.tags.get("variant", "").lower()
        problem = self.problem if name in grammar.ORDINARY else variant(name)
        black, white = (self.tags.get(colour) or None for colour in ("black", "white"))
        return Record(tuple(self.moves), self.start, black, white, self.margin, problem)


def read(game: Game, text: str) -> Iterator[Record]:
    draft = _Draft()
    for written in _lines(game, text):
        line = read_line(game, written, in_pgn=draft.is_pgn, start=draft.start)
        # Edax writes one tag twice in a row. Any other that comes again is the next game's.
        last = next(reversed(draft.tags)) if draft.is_pgn else None
        again = any(key in draft.tags and key != last for key in line.tags)
        new_tags = line.tags and (draft.moves or again)
        if new_tags or (line.moves and draft.moves and not _carries_on(game, draft, line)):
            yield draft.record()
            draft = _Draft()
        draft.tags |= line.tags
        draft.moves += line.moves
        if line.tags.get("fen"):
            try:
                draft.start = parse_board(game, line.tags["fen"])
            except UsageError:
                draft.problem = f"its board is not {game.cells} squares and a side to move"
        if line.moves and grammar.UNCLOSED.search(line.text):
            draft.problem = "a variation opens with ( and is never closed"
        if line.moves or line.is_title:
            draft.last = line if line.moves else None
        if line.margin is not None and (draft.moves or draft.tags):
            draft.margin = line.margin
    if draft.moves or draft.tags:
        yield draft.record()


def _lines(game: Game, text: str) -> list[str]:
    """Without the comments and variations that may run over several."""
    text = grammar.COMMENT.sub(" ", text)
    for _ in range(grammar.DEEPEST_VARIATION):
        text, found = grammar.VARIATION.subn(" ", text)
        if not found:
            break
    return grammar.BREAK_WITHIN_A_MOVE.sub("", tag_diagrams(game, text)).split("\n")


def _carries_on(game: Game, draft: _Draft, line: TypedLine) -> bool:
    if line.number == 1:
        return False
    if draft.is_pgn or (line.number and line.is_turn):
        return True
    last, both, start = draft.last, draft.moves + line.moves, draft.start
    if last is None or len(draft.moves) > 2 * game.cells:
        return False
    listed = last.is_turn and line.is_turn
    if is_legal(game, line.moves[:2]):  # it could be an opening, and may also come late in a game
        return is_legal(game, both, start) and (listed or not is_legal(game, line.moves))
    wrapped = len(last.moves) >= max(grammar.NARROWEST_WRAP, len(line.moves))
    has_room = sum(move[-1].isdigit() for move in both) < game.cells
    return listed or (wrapped and has_room) or is_legal(game, both[: len(draft.moves) + 2], start)
