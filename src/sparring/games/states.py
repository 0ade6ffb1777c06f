"""A game and its states, one at a time and with moves as people write them."""

import functools
from collections.abc import Iterator, Sequence
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sparring.errors import UsageError
from sparring.games.core import CHANCE, States
from sparring.games.drawing import draw
from sparring.games.game import Game
from sparring.games.registry import GameSpec, named_game
from sparring.games.transcripts import Moves, follow, why_not
from sparring.games.views import Recall, recall, sight


class LoadedGame:
    def __init__(self, rules: Game) -> None:
        self.__sparring_game__ = self._rules = rules
        self.name: str = rules.name
        self.actions: int = rules.actions
        self.players: int = rules.players

    def start(self) -> "State":
        return State(self._rules, self._rules.start(1), ())

    def position(self, text: str) -> "State":
        """From the game's notation for a position, such as OBF or FEN, or from the moves to it."""
        rules = self._rules
        if (state := rules.position(text)) is not None:
            return State(rules, state, ())
        line = follow(rules, rules.split(text)).checked()
        return State(rules, line.states[-1:], line.moves)

    def observations(self, states: ArrayLike) -> NDArray[np.float32]:
        """What a network is shown of each row of a replay's `state`."""
        try:
            seen = self._rules.observe(np.asarray(states))
        except ValueError as error:
            raise UsageError(f"cannot read these states of {self.name}: {error}") from None
        return seen.astype(np.float32, copy=False).reshape(-1, *self._rules.shape)

    def __repr__(self) -> str:
        return f"<game {self.name}>"


class State:
    """Immutable. `history` is the actions that led here, as numbers, dice included."""

    def __init__(self, rules: Game, row: States, history: Sequence[int]) -> None:
        self._rules, self._row = rules, row
        self._history = tuple(history)

    @property
    def history(self) -> Moves:
        return self._history

    @property
    def mover(self) -> int | Literal["chance"] | None:
        """A player's number, "chance", or None when the game is over."""
        if self._rules.over(self._row)[0]:
            return None
        mover = int(self._rules.mover(self._row)[0])
        return "chance" if mover == CHANCE else mover

    @property
    def returns(self) -> float | tuple[float, ...] | None:
        """Player 0's result, or each player's if the game lists them. None while it goes on."""
        if self.mover is not None:
            return None
        scores: list[float] = self._rules.returns(self._row)[0].tolist()
        return tuple(scores) if self._rules.values > 1 else scores[0]

    def view(self, player: int) -> "View":
        """What that player may know."""
        if player not in range(self._rules.players):
            raise UsageError(
                f"{self._rules.name} has the players 0 to {self._rules.players - 1}, "
                f"and no player {player!r:.20}"
            )
        return View(self, int(player))

    @property
    def raw(self) -> Any:
        """A Python game's own state, or a copy of OpenSpiel's. Other games have None."""
        return self._rules.raw(self._row)

    @property
    def notation(self) -> str | None:
        """A FEN, backgammon's position ID or a diagram of Go. Other games have None."""
        return self._rules.notation(self._row)

    def moves(self) -> list[str]:
        """Whole turns, in the order of the game's `legal`. A roll of the dice is one too."""
        return [" ".join(names) for names, _ in turns(self._rules, self._row)]

    def chances(self) -> dict[str, float]:
        """The probability of each roll, where the mover is "chance"."""
        if self.mover != "chance":
            return {}
        names, chances = self._rules.move_names(self._row), self._rules.chances(self._row)
        return dict(zip(names, chances.tolist(), strict=True))

    def observation(self) -> NDArray[np.float32]:
        """What a network is shown, where a player is to move."""
        if self.mover in (None, "chance"):
            raise UsageError("there is an observation only where a player is to move")
        return self._rules.observe(self._row).astype(np.float32).reshape(self._rules.shape)

    def play(self, move: str | int) -> "State":
        """One of moves(), or the number of a single action."""
        rules, row = self._rules, self._row
        if not isinstance(move, str):
            if move not in rules.options(row)[1].tolist():
                raise UsageError(f"{str(move)[:40]!r} {why_not(rules, row)}")
            return State(rules, rules.play(row, [int(move)]), (*self._history, int(move)))
        parts = [each for each in move.split(rules.separator) if each]
        if len(parts) > 1 and rules.written_turns(row, parts[0]):
            return functools.reduce(State.play, parts, self)
        if len(found := rules.written_turns(row, move)) != 1:
            raise UsageError(f"{move[:40]!r} {why_not(rules, row, found)}")
        return functools.reduce(State.play, found[0][1], self)

    def _key(self) -> tuple[object, ...]:
        return self._rules.id, int(self._rules.key(self._row)[0])

    def __eq__(self, other: object) -> bool:
        """In a built-in game it is by position, and elsewhere by the moves."""
        return isinstance(other, State) and self._key() == other._key()

    def __hash__(self) -> int:
        return hash(self._key())

    def __str__(self) -> str:
        return str(draw(self._rules, self._row))

    def __repr__(self) -> str:
        return f"<{self._rules.name} after {len(self._history)} actions>"


class View:
    """A state as one player knows it. Two views are equal if the player cannot tell them apart."""

    def __init__(self, state: State, player: int) -> None:
        self._state, self._rules, self.player = state, state._rules, player

    @property
    def mover(self) -> int | Literal["chance"] | None:
        return self._state.mover

    @property
    def returns(self) -> float | tuple[float, ...] | None:
        return self._state.returns

    @property
    def history(self) -> Moves:
        """Its own actions so far, or where nothing is hidden, everyone's."""
        if not self._rules.hides:
            return self._state.history
        return tuple(action for _, action in self._recall)

    def moves(self) -> list[str]:
        """None unless it is to move, since another's moves might show what that one holds."""
        if self._rules.hides:  # one action at a time, as the next may depend on what it reveals
            return [*self._rules.move_names(self._state._row)] if self.mover == self.player else []
        return self._state.moves()

    def observation(self) -> NDArray[np.float32]:
        rules = self._rules
        if not rules.hides or self.mover in (None, "chance", self.player):
            return self._state.observation()
        if not rules.observes_any:
            raise UsageError(f"{rules.name} has an observation only for the player who is to move")
        return rules.observe(self._state._row, self.player).reshape(rules.shape)

    @functools.cached_property
    def _recall(self) -> Recall:
        return recall(self._rules, self._state.history, self.player)

    def _key(self) -> tuple[object, ...]:
        rules, is_own = self._rules, self.mover == self.player
        if not rules.hides:
            return self.player, self._state
        is_seen = is_own or (isinstance(self.mover, int) and rules.observes_any)
        now = sight(rules, self._state._row, self.player) if is_seen else None
        return rules.id, self.player, is_own, self._recall, now, self.returns

    def __eq__(self, other: object) -> bool:
        return isinstance(other, View) and self._key() == other._key()

    def __hash__(self) -> int:
        return hash(self._key())

    def __str__(self) -> str:
        return str(draw(self._rules, self._state._row, self.player))

    def __repr__(self) -> str:
        return f"<{self._rules.name} as player {self.player} knows it>"


def load_game(game: GameSpec) -> LoadedGame:
    """A built-in name, `openspiel:NAME`, `FILE.py[:Class]`, `FILE.hpp`, or a game's class."""
    return LoadedGame(named_game(game))


def behind(view: View) -> State:
    """For Sparring's own players, which read only the mover's part of it."""
    return view._state


def native(state: State) -> tuple[Game, States]:
    return state._rules, state._row


def turns(game: Game, state: States) -> Iterator[tuple[tuple[str, ...], Moves]]:
    """The names and the actions of each way to finish the turn. Dice end it."""
    for name, actions in game.written_turns(state):
        if game.writes_actions and goes_on(game, state, after := game.play(state, actions)):
            yield from (((name, *names), actions + rest) for names, rest in turns(game, after))
        else:
            yield (name,), actions


def goes_on(game: Game, before: States, after: States) -> bool:
    return bool(game.mid_turn(after)[0] and game.mover(after)[0] == game.mover(before)[0] != CHANCE)
