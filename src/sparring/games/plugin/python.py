"""A game that is a Python class."""

import hashlib
import inspect
from collections.abc import Iterable
from contextlib import suppress
from types import ModuleType
from typing import Any

import numpy as np

from sparring.errors import GameError, UsageError
from sparring.games.core import CHANCE, States
from sparring.games.game import Board
from sparring.games.interface import is_decision
from sparring.games.plugin.description import Description
from sparring.games.plugin.game import PluginGame, explain
from sparring.games.plugin.seats import needs_seats
from sparring.games.plugin.watchdog import watch
from sparring.games.source import Source
from sparring.text import suggestion

REQUIRED = ("name", "actions", "start", "mover", "legal", "after", "returns", "observe")
METHODS = (
    *("chances", "returns_at_cap", "mid_turn", "winning_move", "heuristic", "ownership"),
    *("action_name", "text", "board", "position", "resample"),
)
SETTINGS = (
    *("sides", "max_length", "max_return", "repetitions", "pieces", "symmetries", "patterns"),
    "one_sided",
)
BY_PLAYER = ("observe", "text", "board")
FOR_A_DRAFT = (
    *("name", "actions", "methods", "by_player", "players", "hidden"),
    *("max_return", "max_length", "repetitions"),
)
PROBE_PLIES = 1000


class PythonGame(PluginGame):
    def __init__(self, rules: Any, about: Description, source: Source | None) -> None:
        self.rules = rules
        self._plain = {name: _takes(rules, name, 1) for name in BY_PLAYER}
        if source:
            watch(self, (getattr(rules, name, None) for name in (*REQUIRED, *METHODS, "key")))
        super().__init__(rules, about, source)

    def action_name(self, state: States, action: int) -> str:
        return str(self.ask("action_name", state, action))

    def text(self, state: States) -> str | None:
        if self._shows("text"):
            return str(self.ask("text", state, *self._anyone("text", state)))
        if everyones := self.everyones_text(state):
            return everyones
        is_drawn = "board" in self.about.methods or (self.planes == 2 and self.own_board(state))
        return None if is_drawn else str(self.unwrap(state))

    def own_board(self, state: States) -> Board | None:
        if not self._shows("board"):
            return super().own_board(state)
        return self._board(state, *self._anyone("board", state))

    def seen_by(self, state: States, player: int) -> tuple[Board | None, str | None]:
        if not self.hides:
            return super().seen_by(state, player)
        by_player = self.about.by_player
        board = self._board(state, player) if "board" in by_player else None
        return board, str(self.ask("text", state, player)) if "text" in by_player else None

    def _shows(self, method: str) -> bool:
        """Whether that method shows everything."""
        needs_player = method in self.about.by_player and not self._plain[method]
        return method in self.about.methods and not (self.hides and needs_player)

    def _anyone(self, method: str, state: States) -> list[int]:
        """The player to ask for, where all see the same."""
        return [] if self._plain[method] else [max(0, int(self.mover(state)[0]))]

    def _board(self, state: States, *player: int) -> Board:
        raw = self.unwrap(state)
        return self.calling("board", state, lambda: _rows(self.rules.board(raw, *player)))

    def raw(self, state: States) -> Any:
        return self.unwrap(state)

    def position(self, text: str, *, must_be_one: bool = False) -> States | None:
        if "position" not in self.about.methods:
            return None
        try:
            state = self.rules.position(text)
        except (Exception, SystemExit) as error:
            raise UsageError(
                f"{text[:80]!r} is no position: "
                f"{self.where}{explain(error, self.source, 'position')}"
            ) from None
        return self.wrap(state, int.from_bytes(hashlib.sha256(text.encode()).digest()[:8]))

    def ask(self, method: str, state: States, *more: object) -> Any:
        return self.calling(
            method, state, lambda: getattr(self.rules, method)(self.unwrap(state), *more)
        )


def python_game(source: Source) -> PythonGame:
    try:
        made = _choose_class(source, source.run()) if source.made is None else source.made
        rules = made() if isinstance(made, type) else made
        if missing := [name for name in REQUIRED if not hasattr(rules, name)]:
            raise GameError(
                f"{source.path}: the game has no {' or '.join(missing)}; "
                f"it needs {', '.join(REQUIRED)}"
            )
        values = {}
        for key in ("name", "actions", *SETTINGS):
            if hasattr(rules, key):
                value = getattr(rules, key)
                values[key] = _plain(value() if callable(value) else value)
    except UsageError:
        raise
    except SyntaxError as error:
        raise GameError(f"{source.path}, line {error.lineno}: SyntaxError: {error.msg}") from None
    except (Exception, SystemExit) as error:
        raise GameError(f"{source.path}{explain(error, source, 'loading it')}") from error
    # These two are common names for a die's faces and a game's own tables.
    sides = np.atleast_1d(np.array(values.get("sides"), object))
    if not all(isinstance(side, str) for side in sides):
        values.pop("sides", None)
    if "patterns" not in values and values.get("pieces") != 2:
        values.pop("pieces", None)
    if isinstance(hidden := getattr(rules, "hidden", None), bool):  # or else it is the game's own
        values["hidden"] = hidden
    if type(players := getattr(rules, "players", None)) is int:  # the same
        values["players"] = players
    values["methods"] = [name for name in METHODS if callable(getattr(rules, name, None))]
    values["by_player"] = [
        name
        for name in BY_PLAYER
        if _takes(rules, name, 2) and (values.get("hidden") or not _takes(rules, name, 1))
    ]
    bare = {key: value for key, value in values.items() if key in FOR_A_DRAFT}
    bare |= {"shape": [1], "lists_scores": True}  # with which it takes either kind of returns()
    draft = PythonGame(rules, Description.of(source.path, bare), source)
    about = Description.of(source.path, values | _probe(draft))
    game = PythonGame(rules, about, source)
    return PythonGame(rules, about.with_seats(), source) if needs_seats(game) else game


def _takes(rules: object, method: str, arguments: int) -> bool:
    try:
        inspect.signature(getattr(rules, method)).bind(*range(arguments))
    except (AttributeError, TypeError):
        return False
    except ValueError:  # compiled, and with no signature
        return arguments == 1
    return True


def _choose_class(source: Source, module: ModuleType) -> type:
    own = {
        name: kind
        for name, kind in vars(module).items()
        if isinstance(kind, type) and kind.__module__ == module.__name__
    }
    if name := source.class_name:
        if name not in own:
            raise UsageError(f"{source.path} has no class {name}; {suggestion(name, own)}")
        return own[name]
    fits = {kind: sum(hasattr(kind, part) for part in REQUIRED) for kind in own.values()}
    likeliest = [kind for kind, count in fits.items() if count == max(fits.values()) > 0]
    inherited = {base for kind in likeliest for base in kind.__mro__[1:]}
    games = [kind for kind in likeliest if kind not in inherited]
    if not games:
        raise GameError(f"{source.path} has no game: write a class with {', '.join(REQUIRED)}")
    if len(games) > 1:
        choices = " or ".join(f"{source.path}:{kind.__name__}" for kind in games)
        raise UsageError(f"{source.path} has several games; name one, as {choices}")
    return games[0]


def _rows(board: Any) -> list[list[object]]:
    """A flat list is a single row."""
    items = list(board)
    is_nested = all(isinstance(row, Iterable) for row in items)
    return [list(row) for row in items] if is_nested else [items]


def _plain(value: Any) -> Any:
    """With arrays, ranges and generators as lists."""
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    is_collection = hasattr(value, "__iter__") and not isinstance(value, str)
    return [_plain(item) for item in value] if is_collection else value


def _probe(draft: PythonGame) -> dict[str, Any]:
    """The shape of its observation, and whether legal() has anything to say where dice decide."""
    found: dict[str, Any] = {} if draft.has_chance else {"legal_ends_rolls": False}
    state = draft.start(1)
    for ply in range(PROBE_PLIES):
        if "shape" not in found and is_decision(draft, state)[0]:
            player = draft.mover(state).tolist() * ("observe" in draft.about.by_player)
            seen = draft.ask("observe", state, *player)
            try:
                found["shape"] = np.asarray(seen, np.float32).shape
            except (TypeError, ValueError):
                raise draft.fault(
                    f": observe() gave {seen!r:.60}, which is not an array of numbers",
                    draft.history(state),
                ) from None
        if "legal_ends_rolls" not in found and draft.mover(state)[0] == CHANCE:
            try:
                found["legal_ends_rolls"] = bool(list(draft.ask("legal", state)))
            except (GameError, TypeError):
                found["legal_ends_rolls"] = False
        if len(found) > 1:
            break
        over = draft.over(state)[0]
        state = draft.start(1) if over else draft.play(state, draft.random_moves(state, ply))
    if "shape" not in found:
        raise GameError(
            f"{draft.where}: no player ever gets to move; an empty legal() ends the game"
        )
    return found | {"lists_scores": _lists_scores(draft, found["legal_ends_rolls"])}


def _lists_scores(draft: PythonGame, legal_ends_rolls: bool) -> bool:
    """By how one random game ends. Only with two players is there a choice."""
    if draft.players != 2:
        return True
    about = draft.about.model_copy(update={"legal_ends_rolls": legal_ends_rolls})
    game, ply = PythonGame(draft.rules, about, draft.source), 0
    state = game.start(1)
    while not game.over(state)[0]:
        state = game.play(state, game.random_moves(state, ply := ply + 1))
    if game.capped(state)[0]:
        is_scored = "returns_at_cap" in about.methods
        return is_scored and isinstance(game.ask("returns_at_cap", state), Iterable)
    with suppress(GameError):  # if it ended by repetition, it need not have a result
        return isinstance(game.ask("returns", state), Iterable)
    return False
