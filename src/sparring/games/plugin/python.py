"""A game that is a Python class."""

import hashlib
from collections.abc import Iterable, Sequence
from types import ModuleType
from typing import Any

import numpy as np

from sparring.errors import GameError, UsageError
from sparring.games.core import CHANCE, States
from sparring.games.interface import is_decision
from sparring.games.plugin.description import Description
from sparring.games.plugin.game import PluginGame, explain
from sparring.games.plugin.watchdog import watch
from sparring.games.source import Source
from sparring.text import suggestion

REQUIRED = ("name", "actions", "start", "mover", "legal", "after", "returns", "observe")
METHODS = (
    *("chances", "returns_at_cap", "mid_turn", "winning_move", "heuristic", "ownership"),
    *("action_name", "text", "board", "position"),
)
SETTINGS = (
    *("sides", "max_length", "max_return", "repetitions", "pieces", "symmetries", "patterns"),
    "one_sided",
)
PROBE_PLIES = 1000


class PythonGame(PluginGame):
    def __init__(self, rules: Any, about: Description, source: Source | None) -> None:
        self.rules = rules
        if source:
            watch(self, (getattr(rules, name, None) for name in (*REQUIRED, *METHODS, "key")))
        super().__init__(rules, about, source)

    def action_name(self, state: States, action: int) -> str:
        return str(self.ask("action_name", state, action))

    def text(self, state: States) -> str | None:
        if "text" in self.about.methods:
            return str(self.ask("text", state))
        is_drawn = "board" in self.about.methods or (self.planes == 2 and self.own_board(state))
        return None if is_drawn else str(self.unwrap(state))

    def own_board(self, state: States) -> Sequence[Sequence[object]] | None:
        if "board" not in self.about.methods:
            return super().own_board(state)
        return self.calling("board", state, lambda: _rows(self.rules.board(self.unwrap(state))))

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
    values["methods"] = [name for name in METHODS if callable(getattr(rules, name, None))]
    bare = {
        key: values[key] for key in ("name", "actions", "methods", "max_return") if key in values
    }
    draft = PythonGame(rules, Description.of(source.path, bare | {"shape": [1]}), source)
    return PythonGame(rules, Description.of(source.path, values | _probe(draft)), source)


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
            seen = draft.ask("observe", state)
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
    return found
