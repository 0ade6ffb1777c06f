"""Games as people type them, and PGN, which is the same under lines of [Tag "value"].

A line of moves is a game, unless it carries on the one above: in PGN, in a numbered list, or where
it cannot be an opening but fits what came before. A line without moves is a title.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from sparring.games import Game
from sparring.records.record import Record
from sparring.transcripts import follow

_TAG = re.compile(r'\[\s*(\w+)\s+["“](.*?)["”]\s*\]')
_COMMENT = re.compile(r"\{[^{}]*\}|^\s*(#|%|//).*|\s#\s.*", re.MULTILINE)
_RESULT = re.compile(r"(?<!\w)(\d{1,3})\s*[-:\u2013]\s*(\d{1,3})(?!\w)")
_NUMBERED = re.compile(r"\s*(\d{1,3})\s*[.):]")
_SQUARE = r"[a-z]\d{1,2}|pass|pa|ps"
_MOVES = re.compile(rf"\d*((?:{_SQUARE})+)")  # a move's number may be glued to it
MOVES_IN_A_TURN = 2
FEWEST_MOVES_AMONG_WORDS = 4


@dataclass
class _Draft:
    tags: dict[str, str] = field(default_factory=dict)
    moves: list[str] = field(default_factory=list)
    margin: int | None = None
    last_line: int = 0  # its number of moves

    def record(self) -> Record:
        variant = self.tags.get("variant", "").lower()
        problem = None
        if variant not in ("", "standard", "othello", "reversi"):
            problem = f"cannot play the variant: {variant[:20]}"
        elif "fen" in self.tags:
            problem = "cannot play the variant: a start position given by FEN"
        names = (self.tags.get(colour) or None for colour in ("black", "white"))
        return Record(tuple(self.moves), None, next(names), next(names), self.margin, problem)


def read(game: Game, text: str) -> Iterator[Record]:
    draft, gap = _Draft(), False
    for line in _COMMENT.sub("", text).split("\n"):
        tags = {key.lower(): value.strip() for key, value in _TAG.findall(line)}
        if tags and (draft.moves or tags.keys() & draft.tags.keys()):
            yield draft.record()
            draft = _Draft()
        draft.tags |= tags
        line = _TAG.sub("", line)
        moves, words = _moves_and_words(line)
        if moves and draft.moves and not _carries_on(game, draft, line, moves, gap):
            yield draft.record()
            draft = _Draft()
        draft.moves += moves
        draft.last_line, gap = len(moves) or draft.last_line, not moves
        result = _RESULT.search(
            tags.get("result", "") if words and not moves else f"{line} {tags.get('result', '')}"
        )
        if result and int(result[1]) + int(result[2]) > 2:  # not chess's 1-0
            draft.margin = int(result[1]) - int(result[2])
    if draft.moves or draft.tags:
        yield draft.record()


def _moves_and_words(line: str) -> tuple[list[str], int]:
    """Words before the first move and after the last are labels. Any between them are mistakes."""
    tokens = [token for token in re.split(r"[\W_]+", line.lower()) if not token.isdigit() and token]
    runs = [_run_of_moves(token) for token in tokens]
    found = [i for i, run in enumerate(runs) if run]
    if not found:
        return [], len(tokens)
    inside = range(found[0], found[-1] + 1)
    moves = [move for i in inside for move in runs[i] or [tokens[i]]]
    words = len(tokens) - len(found)
    is_title = words and sum(map(len, runs)) < max(FEWEST_MOVES_AMONG_WORDS, words)
    return [] if is_title and not _is_turn(line, tokens, runs) else moves, words


def _run_of_moves(token: str) -> list[str]:
    if whole := _MOVES.fullmatch(token):
        return re.findall(_SQUARE, whole[1])
    pieces = re.findall(rf"{_SQUARE}|.", token)  # a slip in a long transcript
    squares = sum(len(piece) > 1 for piece in pieces)
    return pieces if squares >= FEWEST_MOVES_AMONG_WORDS and 2 * squares > len(pieces) else []


def _is_turn(line: str, tokens: list[str], runs: list[list[str]]) -> bool:
    return bool(_NUMBERED.match(line)) and len(tokens) <= 2 * MOVES_IN_A_TURN and any(runs)


def _carries_on(game: Game, draft: _Draft, line: str, moves: list[str], gap: bool) -> bool:
    numbered = _NUMBERED.match(line)
    if numbered and int(numbered[1]) == 1:
        return False
    if draft.tags or (numbered and len(moves) <= MOVES_IN_A_TURN):
        return True
    if gap:
        return False
    listed = max(draft.last_line, len(moves)) <= MOVES_IN_A_TURN
    if _fits(game, moves[:1]):  # an opening square, which may also come late in a game
        return _fits(game, draft.moves + moves) and (listed or not _fits(game, moves))
    return listed or _fits(game, draft.moves + moves[:2])


def _fits(game: Game, moves: list[str]) -> bool:
    return follow(game, moves).problem is None
