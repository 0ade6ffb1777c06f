"""What the NBoard protocol needs of GGF beyond a game's record: its clocks, and single moves."""

import re

from sparring.games import Game
from sparring.games.core import native
from sparring.text import as_utf8


def spell(game: Game, action: int) -> str:
    return "PA" if action == game.pass_action else game.action_names[action].upper()


def read_clocks(text: str) -> list[tuple[float, float] | None]:
    """Each side's seconds left and increment in the first game. A move with no time changes
    nothing. The extension that may follow is not counted, since a game cannot be won in it.
    """
    pairs = native.ggf_properties(as_utf8(text))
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
