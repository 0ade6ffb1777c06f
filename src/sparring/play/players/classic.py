"""A classic model under alpha-beta, with dice under expectimax, and with playouts under RAVE."""

import math
from collections.abc import Sequence

import numpy as np

from sparring.games import States, mover_sign
from sparring.models.inference.model import Model
from sparring.play.engine import moves_to_come
from sparring.play.players.bots import rave_simulations
from sparring.play.players.network import (
    LONGEST_MOVE,
    MAX_VARIED_MOVES,
    SHORTEST_MOVE,
    NetworkPlayer,
)
from sparring.play.players.options import Options
from sparring.play.players.player import Actions, Player, SearchInfo
from sparring.play.players.sampling import SamplingPlayer

VARIED_LOSS = 0.04  # of value, that a move may give away for the sake of variety


class ClassicPlayer(Player):
    """At depth 1 it takes the move whose afterstate it values most.

    With `seconds` or a clock it deepens, as far as its `depth`. Each is 0 unless its spec has it.
    """

    def __init__(self, model: Model, options: Options) -> None:
        super().__init__(model.game)
        assert model.linear is not None
        self.model, self._native = model, model.linear.native
        self.depth = options.integer("depth", 0, 1, self.game.deepest)
        self.seconds = options.number("seconds", 0, SHORTEST_MOVE, LONGEST_MOVE)
        self._varied = options.integer("vary", 0, 0, MAX_VARIED_MOVES)
        self.timed = self.one_game_at_a_time = bool(self.seconds)

    def choose(self, states: States, histories: Sequence[Sequence[int]], seed: int) -> Actions:
        game, seconds, told = self.game, self.seconds, None
        clock, listener = self.conditions.clock, self.conditions.listener
        if clock:
            allotted = clock.allot(moves_to_come(game, states[:1], len(histories[0])))[0]
            seconds = max(1e-6, min(seconds or allotted, allotted))
        deepens = seconds or (listener and listener.seconds)
        depth = self.depth or (game.deepest if deepens else game.usual_depth)
        if listener:
            seconds = min(listener.seconds or seconds or LONGEST_MOVE, self.seconds or math.inf)
            told = lambda *so_far: listener.tell(SearchInfo(*so_far))  # noqa: E731
        early = np.array([*map(len, histories)]) < self._varied
        actions, rng = np.zeros(len(states), np.int64), np.random.default_rng(seed)
        actions[~early] = self._native.moves(states[~early], seed, depth, seconds, told)
        for row in np.flatnonzero(early):
            legal = game.options(state := states[[row]])[1]
            after = game.play(state.repeat(len(legal), axis=0), legal)
            values = self._native.searched(after, game.judging_depth) * mover_sign(game, state)
            actions[row] = rng.choice(legal[values >= values.max() - VARIED_LOSS])
        return actions


class RavePlayer(Player):
    """The model gives RAVE its prior. `simulations` is 0 unless its spec has them."""

    def __init__(self, model: Model, options: Options) -> None:
        super().__init__(model.game)
        assert model.linear is not None
        self.model, self._native, is_named = model, model.linear.native, "sims" in options
        self._effort = rave_simulations(options)
        self.simulations = is_named * self._effort

    def choose(self, states: States, histories: Sequence[Sequence[int]], seed: int) -> Actions:
        return self._native.rave_moves(states, seed, self._effort)


def model_player(model: Model, options: Options) -> Player:
    """A classic model, or one of people, gets the tree search only where its options need that."""
    if levels := model.levels:
        level = options.integer("level", levels.default, 1, len(levels.levels))
        if not ("sims" in options or "seconds" in options):
            return SamplingPlayer(model, levels[level])
        model = model.at_level(level)
    elif "level" in options:
        raise options.error("level is for human, and for the models of `sparring imitate`")
    # Only the engine has threads, and only it can solve an ending in a given time.
    by_engine = "threads" in options or (
        "seconds" in options and "depth" not in options and model.game.solver
    )
    if model.linear and not by_engine:
        if model.game.classic_uses_rave and "depth" not in options:
            return RavePlayer(model, options)
        if "sims" not in options:
            return ClassicPlayer(model, options)
    if "depth" in options:
        raise options.error("depth is for a linear model's alpha-beta, and not for a tree search")
    return NetworkPlayer.from_options(model, options)
