"""Links that hold a whole game: HexWorld's, and those of the Connect Four solver sites."""

import re
from collections.abc import Iterator
from urllib.parse import unquote

from sparring.games import Game
from sparring.games.records import grammar
from sparring.games.records.record import Record, other_game, variant


def split(game: Game, text: str) -> Iterator[Record | str]:
    """The game in each link, and the stretches of text between the lines that have links."""
    lines: list[str] = []
    for line in text.split("\n"):
        is_aside = line.lstrip().startswith("#") or grammar.TAG.search(line)
        links = grammar.LINK.finditer(grammar.LINK_ESCAPE.sub(lambda code: unquote(code[0]), line))
        # Many other sites have a pos= in their addresses.
        found = [link for link in links if link[1] or "connect4" in (game.name + line.lower())]
        if is_aside or not found:
            lines.append(line)
            continue
        yield "\n".join(lines)
        yield from (_record(game, link) for link in found)
        lines = []
    yield "\n".join(lines)


def _record(game: Game, link: re.Match[str]) -> Record:
    size, moves, columns = link.groups()
    if (name := "hex" if size else "connect4") != game.name:
        return Record(problem=other_game(name, game))
    if not size:
        return Record(tuple(columns.replace(",", "")))
    sides = size.lower().split("x")
    if set(map(int, sides)) != {game.rows}:
        return Record(problem=variant(f"{sides[0]}x{sides[-1]}"))
    if ":s" in (written := moves.replace(",", "").lower()):
        return Record(problem=variant("the swap rule"))
    played = tuple(grammar.LINK_MOVE.findall(grammar.LINK_ENDING.sub("", written)))
    if not (end := grammar.LINK_ENDING.search(written)):
        return Record(played)
    ending = "resignation" if end[1] == "r" else "time"
    return Record(played, margin=1 if end[2] == "w" else -1, ending=ending)
