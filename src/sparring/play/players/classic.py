"""A classic model under alpha-beta, with dice under expectimax, and in Go under RAVE."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from sparring.games import States, is_bundled, mover_sign
from sparring.models.inference.model import Model
from sparring.play.engine import moves_to_come
from sparring.play.players.bots import MAX_DEPTH, has_rave, rave_simulations
from sparring.play.players.network import (
    LONGEST_MOVE,
    MAX_VARIED_MOVES,
    SHORTEST_MOVE,
    NetworkPlayer,
)
from sparring.play.players.options import Options
from sparring.play.players.player import Actions, Player, SearchInfo
from sparring.play.players.sampling import SamplingPlayer

if TYPE_CHECKING:
    from sparring.games.game import Game

DEFAULT_DEPTH = 4
VARIED_LOSS = 0.04  # of value, that a move may give away for the sake of variety


@dataclass(frozen=True)
class NamedLimits:
    """Those that a player's spec gives. Any other is 0."""

    depth: int = 0
    simulations: int = 0
    seconds: float = 0


def searched(model: Model, states: States, depth: int) -> NDArray[np.float64]:
    """A classic model's values for player 0, so many moves ahead."""
    assert model.linear is not None
    return model.linear.native.searched(states, depth).astype(float)


class LinearPlayer(Player):
    """At depth 1 it takes the move whose afterstate it values most."""

    def __init__(self, model: Model, usual_depth: int, named: NamedLimits) -> None:
        super().__init__(model.game)
        assert model.linear is not None
        self.model, self.named = model, named
        self._linear, self._depth = model.linear.native, named.depth or usual_depth

    def choose(self, states: States, histories: Sequence[Sequence[int]], seed: int) -> Actions:
        return self._linear.moves(states, seed, self._depth)


class TimedLinearPlayer(LinearPlayer):
    """In a bundled game. With `seconds` or a clock it deepens, as far as a depth that was named."""

    def __init__(self, model: Model, game: "Game", options: Options) -> None:
        depth = options.integer("depth", 0, 1, game.deepest)
        seconds = options.number("seconds", 0, SHORTEST_MOVE, LONGEST_MOVE)
        super().__init__(model, game.usual_depth, NamedLimits(depth, seconds=seconds))
        self._deepest = depth or game.deepest
        self._game, self._varied = game, options.integer("vary", 0, 0, MAX_VARIED_MOVES)
        self.timed = self.one_game_at_a_time = bool(seconds)

    def choose(self, states: States, histories: Sequence[Sequence[int]], seed: int) -> Actions:
        seconds = self.named.seconds
        if self.clock:
            allotted = self.clock.allot(moves_to_come(self.game, states[:1], len(histories[0])))[0]
            seconds = max(1e-6, min(seconds or allotted, allotted))
        told, depth = None, self._deepest if seconds else self._depth
        if listener := self.listener:
            depth = self._deepest if listener.seconds else depth
            seconds = min(
                listener.seconds or seconds or LONGEST_MOVE, self.named.seconds or math.inf
            )
            told = lambda *so_far: listener.tell(SearchInfo(*so_far))  # noqa: E731
        assert self.model.linear is not None
        game, native, rng = self._game, self.model.linear.native, np.random.default_rng(seed)
        actions, early = (
            np.zeros(len(states), np.int64),
            np.array([*map(len, histories)]) < self._varied,
        )
        actions[~early] = native.moves(states[~early], seed, depth, seconds, told)
        for row in np.flatnonzero(early):
            legal = game.options(state := states[[row]])[1]
            after = game.play(state.repeat(len(legal), axis=0), legal)
            values = native.searched(after, game.judging_depth) * mover_sign(game, state)
            actions[row] = rng.choice(legal[values >= values.max() - VARIED_LOSS])
        return actions


class RavePlayer(LinearPlayer):
    """Go's classic model gives RAVE its prior."""

    def __init__(self, model: Model, options: Options) -> None:
        is_named, self._simulations = "sims" in options, rave_simulations(options)
        super().__init__(model, 1, NamedLimits(simulations=is_named * self._simulations))

    def choose(self, states: States, histories: Sequence[Sequence[int]], seed: int) -> Actions:
        assert self.model.linear is not None
        return self.model.linear.native.rave_moves(states, seed, self._simulations)


def model_player(model: Model, options: Options) -> Player:
    """A linear model, or one of people, gets the tree search only with `sims` or `seconds`."""
    searches = "sims" in options or "seconds" in options
    if levels := model.levels:
        level = options.integer("level", levels.default, 1, len(levels.levels))
        if not searches:
            return SamplingPlayer(model, levels[level])
        model = model.at_level(level)
    elif "level" in options:
        raise options.error("level is for human, and for the models of `sparring imitate`")
    if model.linear and is_bundled(game := model.game):
        if has_rave(game) and "depth" not in options:
            return RavePlayer(model, options)
        if "sims" not in options:
            return TimedLinearPlayer(model, game, options)
    if model.linear is None or searches:
        if "depth" in options:
            raise options.error(
                "depth is for a linear model's alpha-beta, and not for a tree search"
            )
        return NetworkPlayer.from_options(model, options)
    return LinearPlayer(
        model, DEFAULT_DEPTH, NamedLimits(options.integer("depth", 0, 1, MAX_DEPTH))
    )
