"""GGF, the format of the GGS server and of NBoard: `(;GM[Othello]BO[...]B[f5]W[d6];)`."""

import re
from collections.abc import Iterator

from sparring.diagrams import parse_diagram
from sparring.errors import UsageError
from sparring.games import Game, States
from sparring.records import plain
from sparring.records.record import Record

_GAME_START = re.compile(r"\(;(?=\s*[A-Za-z]{1,3}\[)")
_GAME_END = re.compile(r"(?<=\])\s*;\s*\)")
_PROPERTY = re.compile(r"(?<![A-Za-z])([A-Za-z]+)\[([^\[\]]*)\]")
_VARIANTS = {"a": "anti-Othello", "k": "komi"}


def read(game: Game, text: str) -> Iterator[Record]:
    """Whatever stands outside GGF's brackets is read as plain text."""
    before, *parts = _GAME_START.split(text)
    yield from plain.read(game, before)
    for part in parts:
        inside, *after = _GAME_END.split(part, maxsplit=1)
        yield _record(game, inside) if after else Record(problem="it is cut short, with no `;)`")
        yield from plain.read(game, "".join(after))


def _record(game: Game, text: str) -> Record:
    pairs = [(key.upper(), value.strip()) for key, value in _PROPERTY.findall(text)]
    values = dict(pairs)
    start = _board(game, values["BO"]) if "BO" in values else None
    problem = _variant(game, values)
    if not problem and start is None and "BO" in values:
        problem = f"its board, BO[...], is not {game.cells} squares and a side to move"
    result = re.fullmatch(r"([+-]?\d{1,3})(\.0*)?", values.get("RE", ""))
    return Record(
        moves=tuple(value.partition("/")[0].strip() for key, value in pairs if key in ("B", "W")),
        start=start,
        black=values.get("PB") or None,
        white=values.get("PW") or None,
        margin=int(result[1]) if result else None,
        problem=problem,
    )


def _variant(game: Game, values: dict[str, str]) -> str | None:
    if (name := values.get("GM", "othello").lower()) not in ("othello", "reversi"):
        return f"cannot play {name[:20]!r}"
    kind = values.get("TY", "").lower()
    size = re.search(r"(?<![r\d])\d{1,3}", kind) or re.match(r"\d{1,3}", values.get("BO", ""))
    names = [name for flag, name in _VARIANTS.items() if flag in kind]
    if size and int(size[0]) != game.rows:
        names.insert(0, "the octagonal board" if size[0] == "88" else f"{size[0]}x{size[0]}")
    return f"cannot play the variant: {', '.join(names)}" if names else None


def _board(game: Game, text: str) -> States | None:
    try:
        return parse_diagram(game, re.sub(r"^\d+", "", text))  # after its size
    except UsageError:
        return None
