"""Backgammon's files: the .mat text of Jellyfish and most servers, and GNU Backgammon's SGF.

Whoever moves first is player 0. Doubles are passed over, and a dropped one is a resignation.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial

from sgfmill import sgf_grammar

from sparring.games.game import Game
from sparring.games.records import grammar, sgf
from sparring.games.records.formats import Heading, Played, RecordFormat
from sparring.games.records.record import Record, Standing, other_game
from sparring.games.transcripts import PASS, positions_along

BACKGAMMON = b"6"  # in SGF
RIGHT_COLUMN, MIDDLE = 33, 20  # where the second player's entries begin, and at the earliest

_GAME = re.compile(r"^[ \t]*Game[ \t]+\d+[ \t]*$", re.IGNORECASE | re.MULTILINE)
_PLAYERS = re.compile(r"(\S.{0,200}?) ?: ?\d{1,9} (\S.{0,200}?) ?: ?\d{1,9}")
_ENTRY = re.compile(
    r"(?<!\S)(?:([1-6][1-6]):|doubles|takes|beavers|accepts|(drops|rejects|passes)|wins\s+(\d{1,5})|losses)",
    re.IGNORECASE,
)


@dataclass
class _Draft:
    """By the file's two players: the left one and the right one, or White and Black."""

    names: Sequence[str | None] = (None, None)
    first: int | None = None
    moves: list[str] = field(default_factory=list)
    won: tuple[int, int] | None = None  # who, and how many points
    ending: str | None = None
    problem: str | None = None

    def add(self, player: int, roll: str, play: str) -> None:
        self.first = player if self.first is None else self.first
        self.moves += [roll, play] if play else [roll]

    def record(self) -> Record:
        first = self.first or 0
        margin = self.won and self.won[1] * (1 if self.won[0] == first else -1)
        names = self.names[1 - first], self.names[first]  # whoever moves first is White
        return Record(tuple(self.moves), None, *names, margin, self.problem, self.ending)


class Matches(RecordFormat):
    suffix, telling_suffixes = ".mat", (".mat", ".sgf")
    match_header = '; [Jacoby "Off"]\n\n 0 point match\n\n'  # a money session, where gammons count

    def is_own(self, suffix: str, text: str) -> bool:
        return suffix == self.suffix or sgf.game_number(text) == BACKGAMMON.decode()

    def parse(self, text: str) -> Iterator[Record]:
        if grammar.SGF.search(text):
            return sgf.each_game(text, partial(_from_sgf, self.game))
        if _GAME.search(text):
            return (_read_mat(self.game, part) for part in _GAME.split(text)[1:])
        return _read_typed(self.game, text)

    def write(self, played: Played, heading: Heading) -> str:
        moves = played.whole_turns(self.game)
        return _write(self.game, moves, heading.names, played.margin, heading.standing)


def _read_typed(game: Game, text: str) -> Iterator[Record]:
    """A game a line. Lines of one or two turns each are a single game."""
    lines = [game.split(re.split("[#%]", line)[0]) for line in text.split("\n")]
    lines = [line for line in lines if any(name.isdecimal() for name in line)]
    if lines and max(map(len, lines)) <= 4:
        lines = [[name for line in lines for name in line]]
    return (Record(tuple(line)) for line in lines)


def _read_mat(game: Game, text: str) -> Record:
    draft = _Draft()
    for line in text.expandtabs().split("\n"):
        if line.lstrip().startswith((";", "#")):
            continue
        may_name = draft.first is None and ")" not in line[:6]
        if may_name and (names := _PLAYERS.fullmatch(" ".join(line.split()))):
            draft.names = names.groups()
            continue
        entries = list(_ENTRY.finditer(line))
        for entry, end in zip(
            entries, [*(each.start() for each in entries[1:]), None], strict=False
        ):
            player = int(entry is not entries[0] or entry.start() >= MIDDLE)
            if entry[1]:
                draft.add(player, entry[1], " ".join(game.split(line[entry.end() : end])))
            elif entry[2]:
                draft.ending = "resignation"
            elif entry[3]:
                draft.won = player, int(entry[3])
    return draft.record()


def _from_sgf(game: Game, nodes: sgf.Nodes) -> Record:
    root = nodes[0]
    said = {key: sgf_grammar.simpletext_value(values[0]).decode() for key, values in root.items()}
    draft = _Draft((said.get("PW"), said.get("PB")))
    if root.get("GM") != [BACKGAMMON]:
        draft.problem = other_game(f"SGF's GM[{said.get('GM', 1)}]", game)
    elif any("AE" in node or "AW" in node for node in nodes):
        draft.problem = "it starts from a position that was set up"
    if result := re.fullmatch(r"([WB])\+(\d{1,5})(R.*)?", said.get("RE", "")):
        draft.won, draft.ending = (
            ("WB".index(result[1]), int(result[2])),
            result[3] and "resignation",
        )
    for node in nodes:
        for player, colour in enumerate("WB"):
            if (value := node.get(colour, [b""])[0].decode().lower()) == "drop":
                draft.ending = "resignation"
            elif value[:2].isdecimal():
                points = [_point(letter, player) for letter in value[2:]]
                steps = zip(points[::2], points[1::2], strict=False)
                draft.add(player, value[:2], " ".join(map("/".join, steps)))
    return draft.record()


def _point(letter: str, player: int) -> str:
    """The letters a to x run from White's home to Black's."""
    place = ord(letter) - ord("a")
    return {"y": "bar", "z": "off"}.get(letter, str(24 - place if player else 1 + place))


def _write(
    game: Game, moves: Sequence[int], names: Sequence[str], margin: int, standing: Standing
) -> str:
    """A player keeps its column all through a file, whichever side moves first.

    Each die has its own entry, with 25 for the bar and 0 for off.
    """
    turns = [""] * standing.is_swapped
    for state, action in zip(positions_along(game, moves)[:, None], moves, strict=False):
        name = game.action_name(state, action).partition("[")[0]
        if name.isdecimal():
            turns.append(f"{name}:")
        elif name != PASS:
            turns[-1] += " " + name.replace("bar", "25").replace("off", "0")
    rows = [
        (f"{1 + i // 2:3}) {turns[i]}", *turns[i + 1 : i + 2], "") for i in range(0, len(turns), 2)
    ]
    won = f"Wins {abs(margin)} point{'s' * (abs(margin) > 1)}"
    players = [f"{n.replace(':', ' ')} : {p}" for n, p in zip(names, standing.points, strict=True)]
    left, right = players[::-1] if standing.is_swapped else players
    left_won = (margin > 0) != standing.is_swapped
    rows = [(f" {left}", right), *rows, (f"      {won}", "") if left_won else ("", f" {won}")]
    lines = (f"{row[0]:{RIGHT_COLUMN - 1}} {row[1]}".rstrip() for row in rows)
    return "\n".join([f" Game {standing.number}", *lines, "", ""])
