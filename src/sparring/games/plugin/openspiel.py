"""OpenSpiel's games, written as a Python game would be."""

import math
import re
from typing import Any

import numpy as np

from sparring.errors import UsageError
from sparring.games.core import Floats, States
from sparring.games.plugin.description import DEFAULT_MAX_LENGTH, Description
from sparring.games.plugin.python import PythonGame
from sparring.games.spiel import load_spiel, pyspiel_module

MOVERS: dict[int, int | str] = {0: 0, 1: 1, -1: "chance"}
MOST_OUTCOMES = 4096


class Adapter:
    """Its observation is OpenSpiel's for the mover, and then who that is, which many leave out."""

    def __init__(self, game: Any) -> None:
        self._spiel = spiel = pyspiel_module()
        self._even = game.utility_sum() / 2  # in a constant-sum game
        self.max_return = game.max_utility() - self._even
        self.start, self.after, self.legal = (
            game.new_initial_state,
            spiel.State.child,
            spiel.State.legal_actions,
        )
        self._observation = spiel._Observation(game, game.make_observer({}))
        self._seen = np.frombuffer(self._observation, np.float32)
        shape = list(game.observation_tensor_shape())
        if len(shape) == 2 and (side := math.isqrt(shape[1])) ** 2 == shape[1]:
            shape[1:] = side, side  # a board whose rows it has run together
        self.shape = (shape[0] + 1, *shape[1:]) if len(shape) == 3 else (len(self._seen) + 1,)
        self._both = np.zeros(math.prod(self.shape), np.float32)
        self._shaped = self._both.reshape(self.shape)
        self._own, self._turn = np.split(self._both, [len(self._seen)])

    def mover(self, state: Any) -> int | str | None:
        return MOVERS.get(state.current_player())

    def chances(self, state: Any) -> Any:
        return state.chance_outcomes()

    def returns(self, state: Any) -> float:
        return float(state.player_return(0) - self._even)

    def observe(self, state: Any) -> Floats:
        self._observation.set_from(state, mover := state.current_player())
        self._own[:], self._turn[:] = self._seen, mover
        return self._shaped

    def play_out(self, state: Any, seed: int) -> float:
        bots = [self._spiel.make_uniform_random_bot(player, seed + player) for player in (0, 1)]
        return float(self._spiel.evaluate_bots(state.clone(), bots, seed + 2)[0] - self._even)

    def action_name(self, state: Any, action: int) -> str:
        return re.sub(r"^\d+ - |^chance outcome \d+ ", "", state.action_to_string(action))

    def text(self, state: Any) -> str:
        return str(state)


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
    adapter = Adapter(game)
    has_dice = kind.chance_mode != type(kind.chance_mode).DETERMINISTIC
    values = {
        "name": kind.short_name,
        "actions": game.num_distinct_actions(),
        "shape": adapter.shape,
        "max_return": adapter.max_return,
        "max_length": DEFAULT_MAX_LENGTH,
        "methods": ["action_name", "text", "play_out", *["chances"] * has_dice],
    }
    about = Description.of(f"openspiel:{title}", values).model_copy(update={"name": title})
    return OpenSpielGame(adapter, about, None)


def _objection(game: Any) -> str | None:
    kind, types = game.get_type(), pyspiel_module().GameType
    if (players := game.num_players()) != 2:
        return f"it is for {players} {'player' if players == 1 else 'players'}, and not for two"
    if kind.dynamics != types.Dynamics.SEQUENTIAL:
        return "its players move at the same time, and not in turns"
    if kind.information != types.Information.PERFECT_INFORMATION:
        return "it has hidden information; `sparring equilibrium` solves small games of that kind"
    if kind.utility not in (types.Utility.ZERO_SUM, types.Utility.CONSTANT_SUM):
        return "it is not zero-sum: what one player wins, the other does not lose"
    if kind.chance_mode == types.ChanceMode.SAMPLED_STOCHASTIC:
        return "OpenSpiel does not list its chances"
    if (outcomes := game.max_chance_outcomes()) > MOST_OUTCOMES:
        return f"one roll has {outcomes:,} outcomes, and the limit is {MOST_OUTCOMES:,}"
    if not kind.provides_observation_tensor:
        return "OpenSpiel gives no observation of it for a network to read"
    return None
