"""Players in the Python API: one that is asked for a move, and a function that is asked for its."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from sparring.errors import UsageError
from sparring.games import (
    DEFAULT_GAME,
    Floats,
    Game,
    GameSpec,
    States,
    chosen_game,
    draw_seed,
    get_game,
)
from sparring.games.states import LoadedGame, State, View, behind, goes_on, native, turns
from sparring.games.transcripts import Moves, positions_along
from sparring.models.classic import POLICY_SHARPNESS
from sparring.play.players.classic import AlphaBetaPlayer, RavePlayer
from sparring.play.players.judge import Judge
from sparring.play.players.network import NetworkPlayer
from sparring.play.players.player import RESIGN, Actions, Player
from sparring.play.players.sampled import SampledSearchPlayer
from sparring.play.players.sampling import SamplingPlayer
from sparring.play.players.spec import open_player
from sparring.play.players.wrappers import Wrapper, unwrapped

LEAST_FOLLOWED = 0.02  # of an action's share; a double can be played in thousands of orders

Chooser = Callable[[Any], str | int]  # takes a State, or where something is hidden a View
Analyst = NetworkPlayer | SamplingPlayer | SampledSearchPlayer
PlayerSpec = str | Path | Chooser


@dataclass(frozen=True)
class PositionEvaluation:
    value: float  # the expected result for the mover, from -1 to 1
    policy: dict[str, float]  # by move: the search's share of visits, or else the network's


class LoadedPlayer(AbstractContextManager["LoadedPlayer"]):
    """Close it, or use `with`, if it is an outside engine."""

    def __init__(self, spec: str, player: Player, seed: int) -> None:
        self.spec, self.game = spec, LoadedGame(player.game)
        self._player, self._rng = player, np.random.default_rng(seed)

    def choose(self, state: State | View) -> str:
        """One of state.moves(). An outside engine may answer "resign"."""
        state = _to_move(state)
        game, history = self._player.game, [*state.history]
        row = before = self._row(state)
        while True:
            action, *others = game.options(row)[1].tolist()
            if others:
                action = int(self._player.choose(row, [history], draw_seed(self._rng))[0])
            if action == RESIGN:
                return "resign"
            history.append(action)
            if not goes_on(game, row, row := game.play(row, [action])):
                return _listed(game, before, history[len(state.history) :])

    def evaluate(self, state: State | View) -> PositionEvaluation:
        player, row = unwrapped(self._player), self._row(_to_move(state))
        game, empties = player.game, self._player.solved_empties
        if game.solver and game.solver.empties(row)[0] <= empties and hasattr(player, "model"):
            return _opinion_of_turns(Judge(player.model, 1, empties), row)
        if isinstance(player, AlphaBetaPlayer | RavePlayer) and (judge := Judge.within(player)):
            return _opinion_of_turns(judge, row)
        if not isinstance(player, Analyst):
            raise UsageError(f"{self.spec} puts no value on positions; load a run or a model")
        return _opinion(player, row)

    def features(self, state: State) -> Floats:
        """The input of a classic model's file, in a game that has features of its own."""
        model = getattr(unwrapped(self._player), "model", None)
        if not (model and model.linear and model.game.feature_count):
            raise UsageError(f"{self.spec} reads no features; a model takes state.observation()")
        return np.asarray(model.linear.features(self._row(state))[0])

    def close(self) -> None:
        self._player.close()

    def __call__(self, state: State | View) -> str:
        return self.choose(state)

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<player {self.spec} of {self.game.name}>"

    def _row(self, state: State) -> States:
        if not isinstance(state, State):
            raise UsageError(f"a player takes a state, as from game.start(), and not {state!r:.60}")
        game, row = native(state)
        if game is not self._player.game:
            raise UsageError(
                f"{self.spec} plays {self.game.name}; load it with the game that this state is from"
            )
        if state.mover in (None, "chance"):
            why = "the game is over" if state.mover is None else "the dice are to be rolled"
            raise UsageError(f"no player is to move: {why}")
        return row


def load_player(spec: str | Path, game: GameSpec | None = None, *, seed: int = 0) -> LoadedPlayer:
    """Any player of `sparring match`, such as `runs/a:sims=400` or `greedy`."""
    return LoadedPlayer(str(spec), open_player(str(spec), chosen_game(game)), seed)


def _to_move(state: State | View) -> State:
    if not isinstance(state, View):
        return state
    if isinstance(state.mover, int) and state.mover != state.player:
        raise UsageError(
            f"this is player {state.player}'s view, and player {state.mover} is to move"
        )
    return behind(state)


def _listed(game: Game, row: States, actions: Sequence[int]) -> str:
    """A turn as state.moves() has it, whatever the order of its actions."""
    names = game.write(actions, row)
    return game.written_turns(row, *names)[0][0] if len(names) < len(actions) else " ".join(names)


def _opinion_of_turns(judge: Judge, row: States) -> PositionEvaluation:
    """A classic model's search and the solver have values alone, so the policy is made of those."""
    moves = judge.every_move(row)
    shares = np.exp(POLICY_SHARPNESS * np.array([each.value for each in moves]))
    names = [judge.game.turn_name(row, each.actions) for each in moves]
    policy = dict(zip(names, (shares / shares.sum()).tolist(), strict=True))
    return PositionEvaluation(moves[0].value / judge.unit, policy)


def _opinion(player: Analyst, row: States) -> PositionEvaluation:
    game, (value, shares) = player.game, _shares(player, row)
    names = {actions: " ".join(each) for each, actions in turns(game, row)}
    policy, total = dict.fromkeys(names.values(), 0.0), sum(shares.values())
    for turn, share in shares.items():
        policy[names.get(turn) or _listed(game, row, turn)] += share / total
    return PositionEvaluation(value, policy)


def _shares(player: Analyst, row: States) -> tuple[float, dict[Moves, float]]:
    """The value, and each turn's share, which is the product of its actions'."""
    game, shares = player.game, dict[Moves, float]()
    value, policy = player.analyse(row)
    actions = game.options(row)[1]
    afters = game.play(row.repeat(len(actions), 0), actions)
    unfinished = game.mid_turn(afters)
    for i, action in enumerate(actions.tolist()):
        share, after = float(policy[action]), afters[i : i + 1]
        if not (unfinished[i] and goes_on(game, row, after)):
            shares[action,] = share
        elif share >= LEAST_FOLLOWED or game.writes_actions:
            rest = _shares(player, after)[1]
            shares |= {(action, *more): share * part for more, part in rest.items()}
    return value, shares


class Function(Player):
    """It gives a whole turn at once, and an arena asks for one action at a time."""

    def __init__(self, game: Game, chooser: Chooser) -> None:
        super().__init__(game)
        self._chooser = chooser
        self._planned: dict[tuple[int, ...], list[int]] = {}  # by the actions before them

    def choose(self, states: States, histories: Sequence[Sequence[int]], seed: int) -> Actions:
        actions = [self._action(states[i : i + 1], tuple(line)) for i, line in enumerate(histories)]
        return np.array(actions, np.int64)

    def _start_of_turn(self, row: States, history: tuple[int, ...]) -> State:
        """An arena plays forced actions itself, but a turn that has one name is asked for whole."""
        game = self.game
        if not game.writes_actions and game.mid_turn(row)[0]:
            states = positions_along(game, history)
            begun = int(np.flatnonzero(~game.mid_turn(states))[-1])
            if game.legal(states[begun:-1]).sum() == len(history) - begun:
                return State(game, states[[begun]], history[:begun])
        return State(game, row, history)

    def _action(self, row: States, history: tuple[int, ...]) -> int:
        if waiting := self._planned.pop(history, None):  # several games may have come this way
            self._planned |= {history: waiting[1:]} if waiting[1:] else {}
            return waiting[0]
        state = self._start_of_turn(row, history)
        try:
            given = state.view(int(self.game.mover(row)[0])) if self.game.hides else state
            line = state.play(self._chooser(given)).history
        except UsageError as error:
            raise UsageError(f"the player {name_of_player(self._chooser)}: {error}") from error
        for ply in range(len(history) + 1, len(line)):
            self._planned.setdefault(line[:ply], []).append(line[ply])
        return line[len(history)]


class Borrowed(Wrapper):
    """A loaded player, which whoever loaded it will close."""

    def __init__(self, player: Player) -> None:
        super().__init__(player)
        self.table = player.table


def open_any(spec: PlayerSpec, game: Game | None) -> Player:
    if isinstance(spec, LoadedPlayer):
        if game not in (None, spec._player.game):
            return open_player(spec.spec, game)
        return Borrowed(spec._player)
    if callable(spec):
        return Function(game or get_game(DEFAULT_GAME), spec)
    return open_player(str(spec), game)


def name_of_player(spec: PlayerSpec) -> str:
    if isinstance(spec, LoadedPlayer):
        return spec.spec
    return getattr(spec, "__name__", type(spec).__name__) if callable(spec) else str(spec)
