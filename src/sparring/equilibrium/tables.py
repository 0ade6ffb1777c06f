"""Strategies by name, as they are shown and as users write them."""

import json
import math
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from sparring.equilibrium.sequences import Sequences
from sparring.equilibrium.tree import InformationSet, Strategy
from sparring.errors import UsageError
from sparring.text import read_text, suggestion

MAX_FILE_BYTES = 2**27
AVOIDED = 1e-3
ROUNDING = 0.011  # allowed in a sum of chances, so that 0.33 three times will do

# By player, from "1"; then by information set; then by action.
Table = dict[str, dict[str, dict[str, float]]]


def to_table(game: Sequences, strategy: Strategy) -> Table:
    """Early sets come first, and those that a player's own moves avoid come last."""
    table: Table = {str(player + 1): {} for player in range(game.tree.players)}
    chances, avoided = strategy.tolist(), (game.plan(strategy) < AVOIDED).tolist()
    for each in sorted(
        game.tree.sets, key=lambda s: (avoided[s.previous_slot], game.depth[s.first_slot])
    ):
        row = dict(zip(each.actions, chances[each.slots], strict=True))
        table[str(each.player + 1)][each.name] = row
    return table


def read_table(path: Path) -> Any:
    """A table in JSON, or the command's whole output."""
    try:
        found = json.loads(read_text(path, MAX_FILE_BYTES))
    except (ValueError, RecursionError) as error:
        raise UsageError(f"{path} is not JSON: {error}") from None
    return found.get("strategy", found) if isinstance(found, dict) else found


def from_table(game: Sequences, table: Any) -> tuple[Strategy, tuple[int, ...]]:
    """And how many of each player's sets it leaves out. Those are played at random."""
    players: dict[str, dict[str, InformationSet]] = {
        str(player + 1): {} for player in range(game.tree.players)
    }
    for each in game.tree.sets:
        players[str(each.player + 1)][each.name] = each
    weights = np.zeros(game.tree.slots)
    for sets, rows in _matched(table, players, "player"):
        for each, row in _matched(rows, sets, "information set"):
            slots = dict(zip(each.actions, range(len(weights))[each.slots], strict=True))
            for slot, chance in _matched(row, slots, "action"):
                is_chance = isinstance(chance, int | float) and 0 <= chance <= 1
                weights[slot] = chance if is_chance else math.nan
            if not abs(weights[each.slots].sum() - 1) <= ROUNDING:
                raise UsageError(
                    f"the strategy's chances at {each.name!r} must be numbers that add up to 1"
                )
    left_out = (
        sum(not weights[each.slots].any() for each in sets.values()) for sets in players.values()
    )
    return game.normalised(weights), tuple(left_out)


def _matched(given: Any, known: Mapping[str, Any], what: str) -> list[tuple[Any, Any]]:
    if not isinstance(given, Mapping):
        raise UsageError('a strategy looks like {"1": {"J": {"check": 0.67, "bet": 0.33}}}')
    folded, found = {name.casefold(): item for name, item in known.items()}, []
    for key, value in given.items():
        if (item := known.get(str(key), folded.get(str(key).strip().casefold()))) is None:
            hint = suggestion(str(key), list(known)[:50])
            raise UsageError(f"the strategy names an unknown {what}, {key!r:.60}; {hint}")
        found.append((item, value))
    return found
