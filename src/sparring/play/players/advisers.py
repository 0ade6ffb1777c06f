"""Hints and verdicts in a game that is no duel, where judge.py's minimax does not hold.

An adviser uses only what the mover knew at that turn, and never what came later. Its values are the
mover's own score, in the game's units.
"""

import functools
import itertools
from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from sparring.games import Game, States, movers_values
from sparring.games.interface import random_returns
from sparring.games.transcripts import Moves
from sparring.models.inference.model import Model
from sparring.models.inference.weights import Probe
from sparring.play.players.beliefs import NOBODY, Beliefs, until_turn_of
from sparring.play.players.judge import LIKELIEST, MISTAKE, ROLLS, SIMULATIONS
from sparring.play.players.network import NetworkPlayer, playing
from sparring.play.players.player import Player
from sparring.play.players.sampling import SamplingPlayer

IN_THE_MIX = 0.1  # of the likeliest move's chance, from which a move is part of a mixed strategy
STANDARD_ERRORS = 2  # that a loss must exceed, where it is a mean over samples
THINNING = 4  # of the states, for a value on which no verdict rests
SCALE_GAMES = 64

Samples = NDArray[np.float64]  # of a move's value


@dataclass(frozen=True)
class Hint:
    action: int
    value: float | None = None  # where nothing is hidden
    share: float | None = None  # where something is: how often the model plays it


@dataclass(frozen=True)
class Advice:
    hints: tuple[Hint, ...]  # the best first; of a great many moves, only the likeliest
    value: float  # that the mover can expect
    loss: float = 0  # of the move that was played, beside the first hint
    is_mistake: bool = False


class Adviser(ABC):
    _plays_out = False  # whether a move is valued by the end of the game, and not by an estimate

    def __init__(self, model: Model) -> None:
        self.game, self._model = model.game, model

    @abstractmethod
    def advise(self, state: States, moves: Moves, played: int | None = None) -> Advice:
        """`moves` led to `state`, where a player is to move."""

    @abstractmethod
    def _estimates(self, states: States) -> NDArray[np.float64]:
        """For their movers, from -1 to 1."""

    def _samples(self, states: States, action: int, others: Player) -> Samples:
        """What each state is worth at the mover's next turn. Each action gets the same luck."""
        game, seat = self.game, int(self.game.mover(states)[0])
        after = game.play(states, np.full(len(states), action))
        until = NOBODY if self._plays_out else seat
        after = until_turn_of(until, after, others, np.random.default_rng(0))
        values, is_over = np.zeros(len(after)), game.over(after)
        values[is_over] = game.returns(after[is_over])[:, seat]
        if not is_over.all():
            values[~is_over] = game.max_return * self._estimates(after[~is_over])
        return values

    def _verdict(self, hints: tuple[Hint, ...], best: Samples, played: Samples) -> Advice:
        gaps = best - played
        is_sure = gaps.mean() > STANDARD_ERRORS * gaps.std() / np.sqrt(len(gaps))
        loss = float(gaps.mean()) if is_sure else 0.0
        return Advice(hints, float(best.mean()), loss, loss >= MISTAKE * score_scale(self.game))


class SearchAdviser(Adviser):
    """Where nothing is hidden. The others reply to each move, and search for their own scores."""

    def __init__(self, model: Model, simulations: int = SIMULATIONS) -> None:
        super().__init__(model)
        self._rolls = ROLLS if model.game.has_chance else 1
        effort = max(1, int(simulations * min(1, 2 / self._rolls)))
        self._searcher = NetworkPlayer(model, playing(effort))

    def advise(self, state: States, moves: Moves, played: int | None = None) -> Advice:
        actions = [hint.action for hint in _by_policy(Probe.of(self._model, state))]
        if len(actions) > 2 * LIKELIEST:
            actions = [each for i, each in enumerate(actions) if i < LIKELIEST or each == played]
        copies = state.repeat(self._rolls, axis=0)
        samples = {each: self._samples(copies, each, self._searcher) for each in actions}
        actions.sort(key=lambda each: -samples[each].mean())
        hints = tuple(Hint(each, value=float(samples[each].mean())) for each in actions)
        best = samples[actions[0]]
        return self._verdict(hints, best, best if played is None else samples[played])

    def _estimates(self, states: States) -> NDArray[np.float64]:
        return np.array(self._searcher.values(states))


class MixedAdviser(Adviser):
    """Where something is hidden, good play mixes its moves, and none in the mix is a mistake.

    Any other is compared with the likeliest, over the states that the mover should believe in.
    """

    def __init__(self, model: Model) -> None:
        super().__init__(model)
        self._beliefs, self._others = Beliefs(model), SamplingPlayer(model)
        self._plays_out = model.table is not None  # its values leave out the betting to come

    def advise(self, state: States, moves: Moves, played: int | None = None) -> Advice:
        probe = Probe.of(self._model, state)
        hints, policy = _by_policy(probe), probe.policy[0]
        is_odd = played is not None and policy[played] < IN_THE_MIX * policy.max()
        is_sampled = played is not None and (is_odd or self._plays_out)
        if not is_sampled or not len(states := self._beliefs.states(state, moves)):
            return Advice(hints, self.game.max_return * float(probe.value[0]))
        if played is None or not is_odd:
            rough = self._samples(states[::THINNING], hints[0].action, self._others)
            return Advice(hints, float(rough.mean()))
        best, own = (self._samples(states, a, self._others) for a in (hints[0].action, played))
        return self._verdict(hints, best, own)

    def _estimates(self, states: States) -> NDArray[np.float64]:
        return movers_values(self._model.evaluate(states)[1]).astype(np.float64)


def adviser_of(model: Model, simulations: int = SIMULATIONS) -> Adviser:
    return MixedAdviser(model) if model.game.hides else SearchAdviser(model, simulations)


@functools.cache
def score_scale(game: Game) -> float:
    """How far apart its scores usually lie, by which a loss is small or large."""
    scores = random_returns(game, SCALE_GAMES, itertools.count(1))
    return round(float(scores.std()), 3) or game.max_return


def _by_policy(probe: Probe) -> tuple[Hint, ...]:
    policy = probe.policy[0].tolist()
    legal = sorted(np.flatnonzero(probe.legal[0]).tolist(), key=lambda each: -policy[each])
    return tuple(Hint(each, share=policy[each]) for each in legal)
