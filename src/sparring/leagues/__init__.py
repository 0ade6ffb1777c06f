"""What ships for each game's league: its members' ratings, balanced openings, frozen networks.

benchmarks/league.py makes these files. They are fixed points, so that runs can be compared.
"""

import json
from pathlib import Path

VETERAN, BUILTIN = FROZEN = ("veteran", "builtin")  # the frozen networks' names as players


def league_file(game: str, name: str) -> Path:
    return Path(__file__).parent / game / name


def league_ratings(game: str) -> dict[str, float]:
    """Elo by spelling, weakest first. `random` is 0."""
    ratings: dict[str, float] = json.loads(league_file(game, "league.json").read_text())["elo"]
    return ratings
