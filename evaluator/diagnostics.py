"""Measures of a network that need no opponent."""

import functools
import itertools

import numpy as np

from sparring.evaluator.openings import canonical
from sparring.evaluator.stakes import stakes_of
from sparring.games import CHANCE, Floats, Game, States, draw_seed, is_decision
from sparring.play.search import Evaluate

VARIETY_GAMES = 512
VARIETY_PLIES = 10
FEWEST_LINES = 64

ENDGAME_GAMES = 1500  # of which in Othello about 500 give a position where the move matters
ENDGAME_BLUNDERS = (0.2, 0.6, 1.0)  # the first at which most games last long enough
ENDGAME_MARGIN = 6  # so many fewer empty cells than are quick, since thousands are solved


def variety(game: Game, evaluate: Evaluate, rng: np.random.Generator) -> float:
    """The share of games in different positions after ten moves, mirror images counted as one.

    Moves are drawn from the policy alone, from the start. Self-play's random opening moves and
    noise would hide a policy that has narrowed to one line. A short game is stopped sooner, and
    the share is of as many positions as random moves reach.
    """
    return min(1.0, max(1, _positions_reached(game, evaluate, rng)) / _reached_at_random(game))


def needs_variety(game: Game) -> bool:
    """A puzzle may have one solution, and a tiny game one sound line among its few."""
    if game.is_duel:
        return True
    return stakes_of(game).has_openings and _reached_at_random(game) >= FEWEST_LINES


@functools.cache
def _reached_at_random(game: Game) -> int:
    def uniform(states: States) -> tuple[Floats, Floats]:
        return np.zeros((len(states), game.actions), np.float32), np.zeros(len(states), np.float32)

    return max(1, _positions_reached(game, uniform, np.random.default_rng(0)))


def _positions_reached(game: Game, evaluate: Evaluate, rng: np.random.Generator) -> int:
    states = game.start(VARIETY_GAMES)
    left = np.full(VARIETY_GAMES, min(VARIETY_PLIES, max(1, game.typical_length // 3)))
    while True:
        rolling, moving = game.mover(states) == CHANCE, is_decision(game, states) & (left > 0)
        if rolling.any():
            rolls = game.random_moves(states[rolling], draw_seed(rng))
            states[rolling] = game.play(states[rolling], rolls)
        elif moving.any():
            logits = np.where(game.legal(states[moving]), evaluate(states[moving])[0], -np.inf)
            drawn = (logits + rng.gumbel(size=logits.shape)).argmax(axis=1)
            states[moving], left = game.play(states[moving], drawn), left - moving
        else:
            return len(set(canonical(game, states[~game.over(states)])))


class Endgames:
    """Solved positions from the club bot's games, in which some move spoils the result.

    They come from the native core's own random numbers, so they are the same in every run.
    """

    def __init__(self, game: Game) -> None:
        for blunders in ENDGAME_BLUNDERS:
            if len(states := _late_positions(game, blunders)) > ENDGAME_GAMES // 2:
                break
        legal = game.legal(states)
        rows, actions = np.nonzero(legal)
        after = game.play(states[rows], actions)
        same_mover = game.mover(after) == game.mover(states[rows])
        results = np.full(legal.shape, -2)
        results[rows, actions] = np.sign(game.solve(after)[:, 1]) * np.where(same_mover, 1, -1)
        sound = results == results.max(axis=1, keepdims=True)
        matters = (legal & ~sound).any(axis=1)
        self.states, self._legal, self.sound = states[matters], legal[matters], sound[matters]

    def error(self, evaluate: Evaluate) -> float:
        """How often the policy's first choice, with no search, spoils the result."""
        choices = np.where(self._legal, evaluate(self.states)[0], -np.inf).argmax(axis=1)
        return 1 - float(self.sound[np.arange(len(choices)), choices].mean())


def _late_positions(game: Game, blunders: float) -> States:
    assert game.solver
    states = game.start(ENDGAME_GAMES)
    for ply in itertools.count():
        states = states[~game.over(states)]
        early = game.solver.empties(states) > game.solver.quick_empties - ENDGAME_MARGIN
        if not early.any():
            break
        moves = game.bot_moves(states[early], ply, "club", 1, blunders=blunders)
        states[early] = game.play(states[early], moves)
    return states
