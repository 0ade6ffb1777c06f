"""Portable Game Notation for chess, and PDN, its form for draughts.

Without its tags, it is a game a line or one in numbered moves, as Go's transcripts are too.
"""

import re
import textwrap
from collections.abc import Iterator, Mapping, Sequence

from sparring.errors import UsageError
from sparring.games.game import Game
from sparring.games.records import grammar
from sparring.games.records.formats import Heading, Played, RecordFormat
from sparring.games.records.record import Record, variant
from sparring.games.transcripts import follow

ENGLISH = "21"  # its GameType
ORDINARY = ("standard", "chess", "normal", "from position")  # as a Variant
RESULTS = {"1-0": 1, "2-0": 1, "0-1": -1, "0-2": -1, "1/2-1/2": 0, "½-½": 0, "1-1": 0}
LINE_WIDTH, LONGEST_WRAPPED = 80, 400  # letters; moves

# Each matches a tag too, as its first group, so that nothing inside one is taken for it.
_COMMENT = re.compile(rf"({grammar.TAG.pattern})|\{{[^{{}}]*\}}|^[ \t]*[#%].*", re.MULTILINE)
_REST_OF_LINE = re.compile(rf"({grammar.TAG.pattern})|\{{[^{{}}]*\}}|;.*")
_VARIATION = re.compile(rf"({grammar.TAG.pattern})|\([^()\[\]]*\)")
_RESULT = re.compile(rf"(?<![\w-])({'|'.join(RESULTS)})\s*$|(?:^|\s)\*\s*$")
_NUMBER = re.compile(r"\s*(\d{1,4})\.")
_REMARK = re.compile(r"[^\W\d]{3,}\.?")  # words, which have lost their braces
_ENDINGS = {"time": re.compile(r"^time\b|on time"), "resignation": re.compile("resign")}
_TERMINATIONS = {"time": "time forfeit", "forfeit": "rules infraction"}
_UNKNOWN = {"Event": "?", "Site": "?", "Date": "????.??.??", "Round": "?"}  # PGN requires them


class Pgn(RecordFormat):
    suffix = ".pgn"

    def parse(self, text: str) -> Iterator[Record]:
        return read(self.game, text)

    def write(self, played: Played, heading: Heading) -> str:
        """1-0 is the win of whoever moves first, which in English draughts is Black."""
        game, ending, is_pdn = self.game, played.ending, self.suffix == ".pdn"
        tags = {"GameType": ENGLISH} if is_pdn else dict(_UNKNOWN)
        tags.update(zip(map(str.capitalize, game.sides), heading.names, strict=True))
        tags["Result"] = played.result
        if ending:
            tags["Termination"] = ending if is_pdn else _TERMINATIONS.get(ending, ending)
        plain = str.maketrans({'"': "'", "\\": "\\\\"})
        head = "".join(f'[{key} "{value.translate(plain)}"]\n' for key, value in tags.items())
        head += "" if is_pdn else "\n"
        turns = game.write(played.whole_turns(game))
        pairs = [f"{1 + i // 2}.\0" + "\0".join(turns[i : i + 2]) for i in range(0, len(turns), 2)]
        body = textwrap.fill(" ".join([*pairs, played.result]), LINE_WIDTH, break_on_hyphens=False)
        return head + body.replace("\0", " ") + "\n\n"


def read(game: Game, text: str) -> Iterator[Record]:
    tags: dict[str, str] = {}
    moves: list[str] = []
    is_pdn = game.records.suffix == ".pdn"  # whose moves are numbers, so that any word is a remark
    for line in _lines(text, [] if is_pdn else [_REST_OF_LINE]):
        found = grammar.TAG.findall(line)
        given = {key.lower(): re.sub(r'\\(["\\])', r"\1", value.strip()) for key, value in found}
        line = grammar.TAG.sub(" ", line)
        own, number = game.split(_REMARK.sub(" ", line) if is_pdn else line), _NUMBER.match(line)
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


def _opens(game: Game, moves: list[str], own: list[str]) -> bool:
    """Of a line without a number. It may also be the rest of a game that was wrapped."""
    if follow(game, own[:1]).problem:
        return False
    return len(moves) > LONGEST_WRAPPED or bool(follow(game, moves + own).problem)


def _lines(text: str, first: list[re.Pattern[str]]) -> list[str]:
    """Without comments and variations, which may run over several."""
    for aside in [*first, _COMMENT, *[_VARIATION] * grammar.DEEPEST_VARIATION * ("(" in text)]:
        before, text = text, aside.sub(lambda found: found[1] or " ", text)
        if aside is _VARIATION and text == before:
            break
    return text.split("\n")


def _record(game: Game, tags: Mapping[str, str], moves: Sequence[str]) -> Record:
    kind, start, problem = tags.get("gametype", ENGLISH).partition(",")[0].strip(), None, None
    if kind != ENGLISH:
        problem = variant(f"GameType {kind}")
    elif (rules := tags.get("variant", game.name)).lower() not in (game.name, *ORDINARY):
        problem = variant(rules)
    elif fen := tags.get("fen") or tags.get("position"):
        try:
            if (start := game.position(fen)) is None:
                problem = f"its FEN, {fen[:40]!r}, is no position of {game.name}"
        except UsageError as error:
            problem = str(error)
    names = tags.get("black") or tags.get("red"), tags.get("white")
    black, white = (name if name and name != "?" else None for name in names)
    margin, ending = RESULTS.get(tags.get("result", "")), tags.get("termination", "").lower()
    known = next((name for name, words in _ENDINGS.items() if words.search(ending)), None)
    return Record(tuple(moves), start, black, white, margin, problem, known)
