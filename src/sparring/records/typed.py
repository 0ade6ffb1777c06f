"""Picks out the moves, tags and result on one line that a person wrote."""

import re
from dataclasses import dataclass

from sparring.games import Game
from sparring.transcripts import action_named, follow

MOVES_IN_A_TURN = 2
FEWEST_MOVES_AMONG_WORDS = 4

TAG = re.compile(r'\[\s*(\w+)\s+["“](.{0,500}?)["”]\s*\]')
_COMMENT = re.compile(r"^\s*(#|%|//|;).*|\s#\s+(?![\d\s]).*|\([^()]*\)")
_NUMBER = re.compile(r"\s*(\d{1,3})\s*(\.\.\.|[.):])")
_LABEL = re.compile(r"\s*\w{1,3}:")
_RESULT = re.compile(r"(?<![\w/:.-])(\d\d?) ?[-\u2013] ?(\d\d?)(?![\w/:-])")
_SQUARE = r"[a-z]\d\d?|pass|pa|ps"
_GLUED = re.compile(rf"\d*((?:{_SQUARE})+)")  # a move's number may come first


@dataclass(frozen=True)
class TypedLine:
    tags: dict[str, str]
    moves: list[str]  # with whatever stands among them by mistake
    number: int | None  # as in `12.`
    is_turn: bool  # a move or two, written apart
    is_title: bool
    margin: int | None


def read_line(game: Game, line: str, *, in_pgn: bool) -> TypedLine:
    tags = {key.lower(): value.strip() for key, value in TAG.findall(line)}
    line = _COMMENT.sub(" ", _COMMENT.sub(" ", TAG.sub(" ", line)))  # variations may nest
    line = line.partition(";")[0] if in_pgn or tags else line
    numbered = _NUMBER.match(line)
    text = line[label.end() :] if (label := numbered or _LABEL.match(line)) else line
    tokens = [token for token in re.split(r"[\W_]+", text.lower()) if token.strip("0123456789")]
    moves, words = _moves_and_words(game, tokens, numbered=bool(numbered))
    result = _RESULT.search(tags.get("result", line if moves or not words else ""))
    black, white = map(int, result.groups()) if result else (0, 0)
    return TypedLine(
        tags=tags,
        moves=moves,
        number=int(numbered[1]) if numbered and numbered[2] != "..." else None,
        is_turn=len(tokens) - words == len(moves) <= MOVES_IN_A_TURN,
        is_title=bool(words and not moves),
        margin=black - white if 2 < black + white <= game.cells else None,  # not chess's 1-0
    )


def is_legal(game: Game, moves: list[str]) -> bool:
    return follow(game, moves).problem is None


def _moves_and_words(game: Game, tokens: list[str], *, numbered: bool) -> tuple[list[str], int]:
    """Words before the first move and after the last are labels. Any between them are mistakes."""
    runs = [_split(token) for token in tokens]
    found = [i for i, run in enumerate(runs) if any(action_named(game, m) is not None for m in run)]
    if not found:
        return [], len(tokens)
    first, end = found[0], found[-1] + 1
    if first == 1 and runs[0] and game.legal(game.start(1)).all():
        first = 0  # a square off the board: where any move opens, the rest would pass for a game
    if end == len(tokens) - 1 and len(tokens[end]) <= 2 and (numbered or not tokens[end].isalpha()):
        end += 1  # more likely a slip than a word
    moves = [move for i in range(first, end) for move in runs[i] or [tokens[i]]]
    squares, words = sum(len(runs[i]) for i in found), len(tokens) - (end - first)
    is_game = (
        (first == 0 and (numbered or not words))
        or squares >= max(FEWEST_MOVES_AMONG_WORDS, len(tokens) - len(found))
        or (squares > 1 and is_legal(game, moves[:2]))
    )
    return (moves, words) if is_game else ([], len(tokens))


def _split(token: str) -> list[str]:
    if whole := _GLUED.fullmatch(token):
        return re.findall(_SQUARE, whole[1])
    pieces = re.findall(rf"{_SQUARE}|.", token)  # a slip in a transcript
    squares = sum(piece[-1].isdigit() and len(piece) > 1 for piece in pieces)
    return pieces if squares > 1 and 2 * squares > len(pieces) else []
