"""Finds games. Only named_game() runs a user's code, so it is given only what the user typed.

Runs and models store a game's id: a built-in name, `openspiel:NAME`, or for a user's own game
`NAME#HASH`, which get_game() knows once that game has been named in this process.
"""

from __future__ import annotations

import importlib
import re
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

from sparring.errors import GameError, UsageError
from sparring.games.core import native
from sparring.games.game import Game
from sparring.games.source import Source
from sparring.text import suggestion

if TYPE_CHECKING:
    from sparring.games.plugin.game import PluginGame

# A GAME as on the command line, what load_game() returned, or a Python game's class or instance.
GameSpec = str | Path | object
BUILT_IN = native.BUILT_IN  # each has a folder here, whose class is named after it
VARIANTS = {"flop-holdem": "holdem(rounds=2)"}  # those with a name of their own
DEFAULT_GAME = "othello"
OPENSPIEL = "openspiel:"

_BUILT_IN = re.compile(r"(\w+)\s*(?:\((.*)\))?")  # with any parameters
_OWN_ID = re.compile(r"[\w-]+#[0-9a-f]+")
_by_id: dict[str, Game] = {}
_by_source: dict[Source, PluginGame] = {}


def name_and_parameters(name: str) -> tuple[str, str]:
    parts = _BUILT_IN.fullmatch(VARIANTS.get(name.lower(), name.lower()))
    return (parts[1], parts[2] or "") if parts else (name, "")


def get_game(name: str) -> Game:
    if found := _by_id.get(name):
        return found
    known, parameters = name_and_parameters(name)
    if known in BUILT_IN:
        module = importlib.import_module(f"sparring.games.{known}")
        made = getattr(module, known.title()).with_parameters(known, parameters)
        return _by_id.setdefault(name, _by_id.setdefault(made.id, made))
    if name.lower().startswith(OPENSPIEL):
        from sparring.games.plugin.openspiel import open_spiel_game

        game = open_spiel_game(name[len(OPENSPIEL) :])
        return _by_id.setdefault(name, _by_id.setdefault(game.id, game))
    if _OWN_ID.fullmatch(name):
        raise UsageError(
            f"{title(name)} is a game from a file, whose code runs only when you name it: add "
            "--game FILE. A run keeps a copy of the file in its folder game/"
        )
    raise UsageError(
        f"unknown game {name!r}; {suggestion(name, (*BUILT_IN, *VARIANTS))}"
        f" (any other game is openspiel:NAME, FILE.py or FILE.hpp)"
    )


def named_game(spec: GameSpec) -> Game:
    """A game of the user's own must pass a quick check."""
    game = unchecked_game(spec)
    if game.source and not any(game is known for known in _by_id.values()):
        from sparring.games.plugin.conformance import BRIEF_PLIES, BRIEF_SECONDS, examine_fully

        examine_fully(game, BRIEF_PLIES, BRIEF_SECONDS)
    _by_id[game.id] = game
    return game


def examine_thoroughly(game: Game, seconds: float) -> Counter[int]:
    """Raises a GameError at a mistake in the rules. Counts its random games by their result."""
    from sparring.games.plugin import conformance

    return conformance.examine_fully(game, conformance.THOROUGH_PLIES, seconds)


def chosen_game(spec: GameSpec | None) -> Game | None:
    """For a `--game` that may be left out."""
    return None if spec is None or spec == "" else named_game(spec)


def unchecked_game(spec: GameSpec) -> Game:
    if loaded := getattr(spec, "__sparring_game__", None):
        game: Game = loaded
        return game
    source = Source.named(spec)
    return _load(source) if source else get_game(str(spec).strip())


def install(source: Source, game_id: str) -> None:
    """On a worker, a game that the coordinator has checked."""
    game = _load(source)
    if game.id != game_id:
        raise GameError(
            f"{source.path} plays differently in a worker than in the process that you started; "
            "its rules must not depend on random numbers, the time, other files or the machine"
        )
    _by_id[game.id] = game


def is_at_hand(game_id: str) -> bool:
    """False where get_game() would have to load a plugin, or cannot."""
    return game_id in _by_id or not (_OWN_ID.fullmatch(game_id) or game_id.startswith(OPENSPIEL))


def title(game_id: str) -> str:
    return game_id.partition("#")[0]


def mismatch(wanted_id: str, given: Game) -> str:
    """Ends a sentence about a run or a model that was given another game."""
    if title(wanted_id) == title(given.id) and "#" in wanted_id and given.source:
        return (
            f"plays another version of {given.name}: the rules, observation or symmetries in "
            f"{given.source.path} have changed. A run keeps the file it had in its folder game/"
        )
    own = [" (from a file)" * ("#" in each) for each in (wanted_id, given.id)]
    return f"plays {title(wanted_id)}{own[0]}, not {title(given.id)}{own[1]}"


def _load(source: Source) -> PluginGame:
    from sparring.games.plugin.header import header_game
    from sparring.games.plugin.python import python_game

    if source not in _by_source:
        _by_source[source] = header_game(source) if source.is_header else python_game(source)
    return _by_source[source]
