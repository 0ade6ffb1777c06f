"""A model's value under alpha-beta, with dice under expectimax, and with playouts under RAVE."""

import math
import threading
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from sparring.games import States, mover_sign
from sparring.models.inference.model import Model
from sparring.play.analysis import Analysis, SearchInfo, SearchListener, Variation
from sparring.play.engine import moves_to_come
from sparring.play.players import sampled
from sparring.play.players.bots import rave_simulations
from sparring.play.players.network import (
    LONGEST_MOVE,
    MAX_MEGABYTES,
    MAX_THREADS,
    MAX_VARIED_MOVES,
    SHORTEST_MOVE,
    NetworkPlayer,
)
from sparring.play.players.options import Options
from sparring.play.players.player import Actions, Player
from sparring.play.players.sampling import SamplingPlayer

SEARCHES = ("auto", "tree")
TABLE_MEGABYTES = 256
VARIED_LOSS = 0.04  # of value, that a move may give away for the sake of variety


class AlphaBetaPlayer(Player):
    """With dice it is expectimax. At depth 1 it takes the move whose afterstate it values most.

    With `seconds` or a clock it deepens, as far as its `depth`. Each is 0 unless its spec has it.
    """

    def __init__(self, model: Model, options: Options) -> None:
        super().__init__(model.game)
        assert model.lookahead is not None
        self.model, self._native = model, model.lookahead
        self.depth = options.integer("depth", 0, 1, self.game.deepest)
        self.seconds = options.number("seconds", 0, SHORTEST_MOVE, LONGEST_MOVE)
        self._varied = options.integer("vary", 0, 0, MAX_VARIED_MOVES)
        threads = options.integer("threads", 1, 1, MAX_THREADS)
        self.equip(threads, options.integer("memory", TABLE_MEGABYTES, 1, MAX_MEGABYTES))
        self._lock = threading.Lock()  # it thinks without the GIL
        self.timed = self.one_game_at_a_time = bool(self.seconds)

    def equip(self, threads: int, megabytes: int) -> None:
        self._thinker = self._native.thinker(threads, megabytes << 20)
        self.threads, self.megabytes = threads, megabytes

    def choose(self, states: States, histories: Sequence[Sequence[int]], seed: int) -> Actions:
        game, early = self.game, np.array([*map(len, histories)]) < self._varied
        if (listener := self.conditions.listener) and listener.analysis != Analysis():
            early[:] = False
        actions, rng = np.zeros(len(states), np.int64), np.random.default_rng(seed)
        actions[~early] = self._best(states[~early], len(histories[0]), seed)
        for row in np.flatnonzero(early):
            legal = game.options(state := states[[row]])[1]
            after = game.play(state.repeat(len(legal), axis=0), legal)
            values = self._native.searched(after, game.judging_depth) * mover_sign(game, state)
            actions[row] = rng.choice(legal[values >= values.max() - VARIED_LOSS])
        return actions

    def _best(self, states: States, ply: int, seed: int) -> Actions:
        game, clock, listener = self.game, self.conditions.clock, self.conditions.listener
        usual = most = self.seconds or math.inf
        if clock and len(states):
            allotted, longest = clock.allot(moves_to_come(game, states[:1], ply))
            usual, most = min(usual, allotted), min(most, longest)
        if listener and listener.seconds:
            usual = most = min(listener.seconds, self.seconds or math.inf)
        depth = self.depth or (game.deepest if usual < math.inf else game.usual_depth)
        if usual == math.inf and not listener:
            return self._native.moves(states, seed, depth)
        analysis, told = (listener.analysis, partial(_tell, listener)) if listener else (None, None)
        with self._lock:
            return self._thinker.moves(states, seed, max(1e-6, usual), most, depth, analysis, told)


def _tell(listener: SearchListener, depth: int, nodes: int, variations: list[Any]) -> bool:
    return listener.tell(SearchInfo(depth, nodes, [Variation(*each) for each in variations]))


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


def _fair_player(model: Model, options: Options) -> Player:
    """Where something is hidden, a model samples its policy unless it is asked to search."""
    is_named, search = "search" in options, options.choice("search", sampled.SEARCHES)
    if is_named or options.peek("sims") not in (None, "1"):
        return sampled.SampledSearchPlayer(model.game, search, options, model)
    options.text("sims")
    return SamplingPlayer(model)


def model_player(model: Model, options: Options) -> Player:
    """A classic model, or one of people, gets the tree search only where its options need that."""
    if model.game.hides:
        return _fair_player(model, options)
    if levels := model.levels:
        level = options.integer("level", levels.default, 1, len(levels.levels))
        if not ("sims" in options or "seconds" in options):
            return SamplingPlayer(model, levels[level])
        model = model.at_level(level)
    elif "level" in options:
        raise options.error("level is for human, and for the models of `sparring imitate`")
    game = model.game
    # Only the engine can solve an ending in a given time, or roll dice on several threads.
    solves = (
        game.solver and "depth" not in options and ("seconds" in options or "threads" in options)
    )
    by_engine = solves or ("threads" in options and (game.has_chance or game.classic_uses_rave))
    if model.lookahead and options.choice("search", SEARCHES) != "tree" and not by_engine:
        if game.classic_uses_rave and "depth" not in options:
            return RavePlayer(model, options)
        if "sims" not in options:
            return AlphaBetaPlayer(model, options)
    if "depth" in options:
        raise options.error("depth is for alpha-beta, and not for a tree search")
    return NetworkPlayer.from_options(model, options)
