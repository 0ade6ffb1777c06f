"""Picks out the moves, tags and result on one line that a person wrote."""

import re
from dataclasses import dataclass

from sparring.games import Game, States
from sparring.games.records import grammar
from sparring.games.transcripts import follow

_RESULT = re.compile(r"(?<![\w/:.-])(\d\d?) ?[-\u2013] ?(\d\d?)(?![\w/:-])")


@dataclass(frozen=True)
class TypedLine:
    text: str  # without tags and comments
    tags: dict[str, str]
    moves: list[str]  # with whatever stands among them by mistake
    number: int | None  # as in `12.`
    is_turn: bool  # a move or two, written apart
    is_title: bool
    margin: int | None


def read_line(game: Game, line: str, *, in_pgn: bool, start: States | None) -> TypedLine:
    tags = {key.lower(): value.strip() for key, value in grammar.TAG.findall(line)}
    line = grammar.TAG.sub(" ", line)
    line = grammar.LINE_COMMENT.sub(" ", grammar.LINE_COMMENT.sub(" ", line))  # brackets may nest
    line = line.partition(";")[0] if in_pgn or tags.keys() - {"fen"} else line
    numbered = grammar.MOVE_NUMBER.match(line)
    text = line[label.end() :] if (label := numbered or grammar.LABEL.match(line)) else line
    tokens = [token for token in grammar.TOKEN.findall(text.lower()) if token.strip("0123456789")]
    moves, words = _moves_and_words(game, tokens, start, numbered=bool(numbered or tags.get("fen")))
    result = _RESULT.search(tags.get("result", line if moves or not words else ""))
    black, white = map(int, result.groups()) if result else (0, 0)
    return TypedLine(
        text=text,
        tags=tags,
        moves=moves,
        number=int(numbered[1]) if numbered and numbered[2] != "..." else None,
        is_turn=len(tokens) - words == len(moves) <= grammar.MOVES_IN_A_TURN,
        is_title=bool(words and not moves),
        margin=black - white if 2 < black + white <= game.cells else None,  # not chess's 1-0
    )


def is_legal(game: Game, moves: list[str], start: States | None = None) -> bool:
    return follow(game, moves, start).problem is None


def _moves_and_words(
    game: Game, tokens: list[str], start: States | None, *, numbered: bool
) -> tuple[list[str], int]:
    """Words before the first move and after the last are labels. Any between them are mistakes."""
    runs = [_split(token) for token in tokens]
    found = [i for i, run in enumerate(runs) if any(game.action_named(m) is not None for m in run)]
    if not found:
        off_board = all(grammar.NEAR_THE_BOARD.fullmatch(token) for token in tokens)
        return ([move for run in runs for move in run], 0) if off_board else ([], len(tokens))
    first, end = found[0], found[-1] + 1
    if all(runs[:first]) and game.legal(game.start(1)).all():
        first = 0  # squares off the board: where any move opens, the rest would pass for a game
    while end < len(tokens) and runs[end]:
        end += 1
    if end == len(tokens) - 1 and len(tokens[end]) <= 2 and (numbered or not tokens[end].isalpha()):
        end += 1  # more likely a slip than a word
    moves = [move for i in range(first, end) for move in runs[i] or [tokens[i]]]
    squares, words = sum(len(runs[i]) for i in found), len(tokens) - (end - first)
    is_game = (
        (first == 0 and (numbered or not words))
        or squares >= max(grammar.FEWEST_MOVES_AMONG_WORDS, len(tokens) - len(found))
        or (squares > 1 and is_legal(game, moves[:2], start))
    )
    return (moves, words) if is_game else ([], len(tokens))


def _split(token: str) -> list[str]:
    if whole := grammar.GLUED.fullmatch(token):
        return grammar.PIECE.findall(whole[1])
    pieces = grammar.PIECE.findall(token)  # a slip in a transcript
    squares = sum(piece[-1].isdigit() and len(piece) > 1 for piece in pieces)
    return pieces if squares > 1 and 2 * squares > len(pieces) else []
