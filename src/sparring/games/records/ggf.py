"""GGF, the format of the GGS server and of NBoard: `(;GM[Othello]BO[...]B[f5]W[d6];)`."""

import re
from collections.abc import Iterable, Iterator, Mapping

from sparring.errors import UsageError
from sparring.games import Game, States
from sparring.games.records import grammar, plain
from sparring.games.records.record import Record, other_game, variant
from sparring.games.stones import parse_diagram

_VARIANTS = {"a": "anti-Othello", "k": "komi"}
_UNBRACKETED = str.maketrans("[]", "{}")
_ENDINGS = {"r": "resignation", "t": "time"}


def read(game: Game, text: str) -> Iterator[Record]:
    """Whatever stands outside GGF's brackets is read as plain text."""
    before, *parts = grammar.GGF_START.split(text)
    yield from plain.read(game, before)
    for part in parts:
        inside, *after = grammar.GGF_END.split(part, maxsplit=1)
        yield _record(game, inside) if after else Record(problem="it is cut short, with no `;)`")
        yield from plain.read(game, "".join(after))


def write(game: Game, tags: Mapping[str, str], moves: Iterable[tuple[int, str]]) -> str:
    """From the usual start. Each move is its player and its text. A tag cannot hold brackets."""
    board = "".join("-*O"[stone] for stone in game.ownership(game.start(1))[0])
    pairs = [("GM", "Othello"), *tags.items(), ("TY", game.rows), ("BO", f"{game.rows} {board} *")]
    pairs += [("BW"[player], text) for player, text in moves]
    return f"(;{''.join(f'{key}[{str(text).translate(_UNBRACKETED)}]' for key, text in pairs)};)"


def spell(game: Game, action: int) -> str:
    return "PA" if action == game.pass_action else game.action_names[action].upper()


def write_clock(base: float, increment: float) -> str:
    minutes, milliseconds = divmod(int(1000 * base), 60_000)
    return f"{minutes}:{_number(milliseconds / 1000, 2)}/{_number(increment, 1)}"


def _number(seconds: float, digits: int) -> str:
    return f"{seconds:0{digits + 4}.3f}".rstrip("0").rstrip(".")


def read_clocks(text: str) -> list[tuple[float, float] | None]:
    """Each side's seconds left and increment in the first game. A move with no time changes
    nothing. The extension that may follow is not counted, since a game cannot be won in it.
    """
    pairs = [(key.upper(), value) for key, value in grammar.GGF_PROPERTY.findall(text)]
    values, clocks = dict(pairs), list[tuple[float, float] | None]()
    for side in "BW":
        control = values.get(f"T{side}") or values.get("TI", "")
        base, increment, *_ = map(seconds_in, f"{control}/".split("/"))
        times = [move_seconds(move) for key, move in pairs if key == side]
        gained = sum((increment or 0) - each for each in times if each is not None)
        clocks.append((base + gained, increment or 0) if base else None)
    return clocks


def move_seconds(move: str) -> float | None:
    """From `move/evaluation/time`."""
    return seconds_in(f"{move}//".split("/")[2])


def seconds_in(text: str) -> float | None:
    """From `[[hours:]minutes:]seconds`, which a comma and a count of moves may follow."""
    if not (found := re.fullmatch(r"\s*((?:\d{1,5}:){0,2}\d{1,9}(?:\.\d*)?)\s*(?:,.*)?", text)):
        return None
    return sum(float(part) * 60.0**i for i, part in enumerate(reversed(found[1].split(":"))))


def _record(game: Game, text: str) -> Record:
    pairs = [(key.upper(), value.strip()) for key, value in grammar.GGF_PROPERTY.findall(text)]
    values = dict(pairs)
    start = _board(game, values["BO"]) if "BO" in values else None
    problem = _variant(game, values)
    if not problem and start is None and "BO" in values:
        problem = f"its board, BO[...], is not {game.cells} squares and a side to move"
    result = re.fullmatch(r"([+-]?\d{1,3})(?:\.0*)?(?::(.))?", values.get("RE", "").lower())
    if result and abs(int(result[1])) > game.cells:  # as some programs mark an unfinished game
        result = None
    return Record(
        moves=tuple(value.partition("/")[0].strip() for key, value in pairs if key in ("B", "W")),
        start=start,
        black=values.get("PB") or None,
        white=values.get("PW") or None,
        margin=int(result[1]) if result else None,
        problem=problem,
        ending=_ENDINGS.get(result[2]) if result else None,
    )


def _variant(game: Game, values: dict[str, str]) -> str | None:
    if (name := values.get("GM", "othello").lower()) not in ("othello", "reversi"):
        return other_game(name, game)
    kind = values.get("TY", "").lower()
    size = grammar.GGF_SIZE.search(kind) or re.match(r"\d{1,3}", values.get("BO", ""))
    names = [name for flag, name in _VARIANTS.items() if flag in kind]
    if size and int(size[0]) != game.rows:
        names.insert(0, "the octagonal board" if size[0] == "88" else f"{size[0]}x{size[0]}")
    return variant(*names) if names else None


def _board(game: Game, text: str) -> States | None:
    try:
        return parse_diagram(game, re.sub(r"^\d+", "", text))  # after its size
    except UsageError:
        return None
