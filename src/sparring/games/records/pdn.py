"""Portable Draughts Notation. Without its tags, it is a game a line or one in numbered moves."""

import re
import textwrap
from collections.abc import Iterator, Mapping, Sequence

from sparring.errors import UsageError
from sparring.games.plugin.bundled import BundledGame
from sparring.games.records import grammar
from sparring.games.records.record import Record, variant
from sparring.games.transcripts import follow

ENGLISH = "21"  # its GameType
RESULTS = {"1-0": 1, "2-0": 1, "0-1": -1, "0-2": -1, "1/2-1/2": 0, "½-½": 0, "1-1": 0}
LINE_WIDTH, LONGEST_WRAPPED = 80, 400  # letters; moves

# Each matches a tag too, as its first group, so that nothing inside one is taken for it.
_COMMENT = re.compile(rf"({grammar.TAG.pattern})|\{{[^{{}}]*\}}|^[ \t]*[#%].*", re.MULTILINE)
_VARIATION = re.compile(rf"({grammar.TAG.pattern})|\([^()\[\]]*\)")
_RESULT = re.compile(rf"(?<![\w-])({'|'.join(RESULTS)})\s*$|(?:^|\s)\*\s*$")
_NUMBER = re.compile(r"\s*(\d{1,4})\.")
_REMARK = re.compile(r"[^\W\d]{3,}\.?")  # words, which have lost their braces


def read(game: BundledGame, text: str) -> Iterator[Record]:
    tags: dict[str, str] = {}
    moves: list[str] = []
    for line in _lines(text):
        given = {key.lower(): value.strip() for key, value in grammar.TAG.findall(line)}
        line = grammar.TAG.sub(" ", line)
        own, number = game.split(_REMARK.sub(" ", line)), _NUMBER.match(line)
        if number:
            opens = number[1] == "1" and "..." not in line[:8]
        else:
            opens = bool(own and moves and not tags) and _opens(game, moves, own)
        if given.keys() & tags.keys() or (moves and (given or opens)):
            yield _record(game, tags, moves)
            tags, moves = {}, []
        tags |= given
        moves += own
        if (ending := _RESULT.search(line)) and (moves or tags):
            yield _record(game, {"result": ending[1] or "*"} | tags, moves)
            tags, moves = {}, []
    if moves or tags:
        yield _record(game, tags, moves)


def _opens(game: BundledGame, moves: list[str], own: list[str]) -> bool:
    """Of a line without a number. It may also be the rest of a game that was wrapped."""
    if follow(game, own[:1]).problem:
        return False
    return len(moves) > LONGEST_WRAPPED or bool(follow(game, moves + own).problem)


def _lines(text: str) -> list[str]:
    """Without comments and variations, which may run over several."""
    for aside in [_COMMENT, *[_VARIATION] * grammar.DEEPEST_VARIATION * ("(" in text)]:
        text = aside.sub(lambda found: found[1] or " ", text)
    return text.split("\n")


def _record(game: BundledGame, tags: Mapping[str, str], moves: Sequence[str]) -> Record:
    kind, start, problem = tags.get("gametype", ENGLISH).partition(",")[0].strip(), None, None
    if kind != ENGLISH:
        problem = variant(f"GameType {kind}")
    elif fen := tags.get("fen"):
        try:
            if (start := game.position(fen)) is None:
                problem = f"its FEN, {fen[:40]!r}, does not begin with B: or W:"
        except UsageError as error:
            problem = str(error)
    black, white = tags.get("black") or tags.get("red"), tags.get("white")
    margin, ending = RESULTS.get(tags.get("result", "")), tags.get("termination", "").lower()
    known = ending if ending in ("time", "resignation") else None
    return Record(tuple(moves), start, black or None, white or None, margin, problem, known)


def write(names: Sequence[str], black: str, white: str, margin: int, ending: str | None) -> str:
    """Black moves first, and 1-0 is Black's win, as is usual in English draughts."""
    result = "1-0" if margin > 0 else "0-1" if margin else "1/2-1/2"
    tags = {"GameType": ENGLISH, "Black": black, "White": white, "Result": result}
    tags |= {"Termination": ending} if ending else {}
    head = "".join(f'[{key} "{value.replace(chr(34), chr(39))}"]\n' for key, value in tags.items())
    pairs = [f"{1 + i // 2}.\0" + "\0".join(names[i : i + 2]) for i in range(0, len(names), 2)]
    body = textwrap.fill(" ".join([*pairs, result]), LINE_WIDTH, break_on_hyphens=False)
    return head + body.replace("\0", " ") + "\n\n"
