"""OpenSpiel's games, written as a Python game would be."""

import math
import re
from contextlib import suppress
from random import Random
from typing import Any

import numpy as np

from sparring.errors import UsageError
from sparring.games.core import Floats, States
from sparring.games.plugin.description import DEFAULT_MAX_LENGTH, MAX_PLAYERS, Description
from sparring.games.plugin.python import PythonGame
from sparring.games.spiel import explained, load_spiel, pyspiel_module

MOVERS: dict[int, int | str] = {-1: "chance"} | {seat: seat for seat in range(MAX_PLAYERS)}
MOST_OUTCOMES = 4096
TRIED_GAMES, TRIED_PLIES = 2, 120
PREFIX = r"^\d+ - |^chance outcome \d+ |^Chance outcome:"  # of an action's name


class Adapter:
    """Where something is hidden, its observation is the information state, if there is one."""

    def __init__(self, game: Any) -> None:
        self._spiel = spiel = pyspiel_module()
        kind, types = game.get_type(), spiel.GameType
        self.players, self._kind = game.num_players(), kind
        self.hidden = kind.information != types.Information.PERFECT_INFORMATION
        self.is_opposed = self.players == 2 and kind.utility in (
            types.Utility.ZERO_SUM,
            types.Utility.CONSTANT_SUM,
        )
        self._even = game.utility_sum() / 2 if self.is_opposed else 0
        self.max_return = max(game.max_utility() - self._even, self._even - game.min_utility())
        self.start, self.after, self.legal = (
            game.new_initial_state,
            spiel.State.child,
            spiel.State.legal_actions,
        )
        self._observation, self.shape = _observer(game, recalls=self.hidden)
        self._seen = np.frombuffer(self._observation, np.float32).reshape(self.shape)

    def mover(self, state: Any) -> int | str | None:
        return MOVERS.get(state.current_player())

    def chances(self, state: Any) -> Any:
        return state.chance_outcomes()

    def returns(self, state: Any) -> Any:
        return state.player_return(0) - self._even if self.is_opposed else state.returns()

    def observe(self, state: Any, player: int) -> Floats:
        self._observation.set_from(state, player)
        return self._seen

    def resample(self, state: Any, player: int, random: Random) -> Any:
        return state.resample_from_infostate(player, random.random)

    def play_out(self, state: Any, seed: int, goes_on: bool) -> Any:
        if not goes_on:
            make = self._spiel.make_uniform_random_bot
            self._bots = [make(player, seed + player) for player in range(self.players)]
        scores = self._spiel.evaluate_bots(state.clone(), self._bots, seed + self.players)
        return scores[0] - self._even if self.is_opposed else scores

    def action_name(self, state: Any, action: int) -> str:
        return re.sub(PREFIX, "", state.action_to_string(action))

    def text(self, state: Any, player: int | None = None) -> str:
        if player is None:
            return str(state)
        if state.is_chance_node():  # where some games have nothing to say, and fail
            return ""
        if self._kind.provides_information_state_string:
            return str(state.information_state_string(player))
        return str(state.observation_string(player))


class DuelAdapter(Adapter):
    """Its observation ends with who is to move, which many of OpenSpiel's leave out."""

    def __init__(self, game: Any) -> None:
        super().__init__(game)
        self.shape = (self.shape[0] + 1, *self.shape[1:])
        self._shaped = np.zeros(self.shape, np.float32)
        self._own, self._turn = np.split(self._shaped, [-1])

    def observe(self, state: Any, player: int) -> Floats:
        self._observation.set_from(state, player)
        self._own[:], self._turn[:] = self._seen, player
        return self._shaped


def _observer(game: Any, *, recalls: bool) -> tuple[Any, tuple[int, ...]]:
    """And the shape of what it writes: planes of a board, or flat."""
    spiel, kind = pyspiel_module(), game.get_type()
    if kind.provides_information_state_tensor and (recalls or not kind.provides_observation_tensor):
        observer = game.make_observer(spiel.IIGObservationType(perfect_recall=True), {})
        shape = list(game.information_state_tensor_shape())
    else:
        observer, shape = game.make_observer({}), list(game.observation_tensor_shape())
    observation = spiel._Observation(game, observer)
    size = len(np.frombuffer(observation, np.float32))
    if len(shape) == 2 and (side := math.isqrt(shape[1])) ** 2 == shape[1]:
        shape[1:] = side, side  # a board whose rows it has run together
    return observation, tuple(shape) if len(shape) == 3 and math.prod(shape) == size else (size,)


class OpenSpielGame(PythonGame):
    @property
    def id(self) -> str:
        return f"openspiel:{self.name}"

    def raw(self, state: States) -> Any:
        """A copy, since OpenSpiel's states can be changed."""
        return self.unwrap(state).clone()


def open_spiel_game(name: str) -> OpenSpielGame:
    if "filename" in name:  # a stored id must not be able to have files read
        raise UsageError(
            f"openspiel:{name} reads a file, and only OpenSpiel's own games can be used"
        )
    game = load_spiel(name, "try tic_tac_toe")
    kind = game.get_type()
    defaults = kind.parameter_specification
    changed = [f"{k}={v}" for k, v in sorted(game.get_parameters().items()) if v != defaults.get(k)]
    nested = any(isinstance(value, dict) for value in game.get_parameters().values())
    title = str(game) if nested else kind.short_name + f"({','.join(changed)})" * bool(changed)
    if reason := _objection(game):
        raise UsageError(f"openspiel:{title} cannot be trained: {reason}")
    types = pyspiel_module().GameType
    with explained(f"openspiel:{title} cannot be trained"):
        if kind.dynamics == types.Dynamics.SIMULTANEOUS:
            game = pyspiel_module().convert_to_turn_based(game)
        adapter = Adapter(game)
        if is_duel := adapter.is_opposed and not adapter.hidden:
            adapter = DuelAdapter(game)
    methods = ["action_name", "text", "play_out"]
    methods += ["chances"] * (kind.chance_mode != types.ChanceMode.DETERMINISTIC)
    methods += ["resample"] * (adapter.hidden and _resamples(adapter))
    has_text = kind.provides_information_state_string or kind.provides_observation_string
    values = {
        "name": kind.short_name,
        "actions": game.num_distinct_actions(),
        "shape": adapter.shape,
        "players": adapter.players,
        "lists_scores": not adapter.is_opposed,
        "hidden": adapter.hidden,
        "max_return": adapter.max_return,
        "max_length": DEFAULT_MAX_LENGTH,
        "methods": methods,
        "by_player": ["observe", *["text"] * (adapter.hidden and has_text)],
    }
    about = Description.of(f"openspiel:{title}", values).model_copy(update={"name": title})
    is_seated = not is_duel and adapter.players > 1
    return OpenSpielGame(adapter, about.with_seats() if is_seated else about, None)


def _resamples(adapter: Adapter) -> bool:
    """Whether it can at every turn of a few games, and leaves the mover's observation as it was."""
    random = Random(0)
    with suppress(UsageError), explained(""):
        for _ in range(TRIED_GAMES):
            state = adapter.start()
            while not state.is_terminal() and state.move_number() < TRIED_PLIES:
                if (mover := state.current_player()) >= 0:
                    seen = adapter.observe(state, mover).copy()
                    if (
                        adapter.observe(adapter.resample(state, mover, random), mover) != seen
                    ).any():
                        return False
                state.apply_action(random.choice(state.legal_actions()))
        return True
    return False


def _objection(game: Any) -> str | None:
    kind, types = game.get_type(), pyspiel_module().GameType
    if kind.dynamics == types.Dynamics.MEAN_FIELD:
        return "it is a mean-field game, which has a crowd instead of players"
    if (players := game.num_players()) > MAX_PLAYERS:
        return f"it is for {players} players, and the limit is {MAX_PLAYERS}"
    if kind.chance_mode == types.ChanceMode.SAMPLED_STOCHASTIC:
        return "OpenSpiel does not list its chances"
    if (outcomes := game.max_chance_outcomes()) > MOST_OUTCOMES:
        return f"one roll has {outcomes:,} outcomes, and the limit is {MOST_OUTCOMES:,}"
    if not (kind.provides_observation_tensor or kind.provides_information_state_tensor):
        return "OpenSpiel gives no observation of it for a network to read"
    return None
