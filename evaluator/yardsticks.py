"""Measures of a network that need no opponent."""

import itertools

import numpy as np

from sparring.config.schema import SearchConfig
from sparring.evaluator.openings import canonical
from sparring.games import Game, draw_seed, empty_cells, is_over
from sparring.search import Evaluate, search

VARIETY_GAMES = 512
VARIETY_PLIES = 10
MAX_VARIETY_SIMULATIONS = 32  # more would cost a big search minutes, to see the same collapse

ENDGAME_GAMES = 1500  # of which about 600 give a position where the move matters
ENDGAME_EMPTIES = 10


def variety(
    game: Game, evaluate: Evaluate, config: SearchConfig, rng: np.random.Generator
) -> float:
    """The share of games in different positions after ten moves, mirror images counted as one.

    The search is self-play's, but with no random opening moves and no temperature, which would hide
    a policy that has narrowed to one line.
    """
    simulations = min(config.simulations, MAX_VARIETY_SIMULATIONS)
    config = config.model_copy(update={"simulations": simulations, "opening_temperature": 1})
    states = game.start(VARIETY_GAMES)
    for ply in range(VARIETY_PLIES):
        going = ~is_over(game, states)
        found = search(
            game,
            states[going],
            evaluate,
            config,
            explore=True,
            seed=draw_seed(rng),
            move_numbers=ply,
        )
        states[going] = game.play(states[going], found.action)
    return len(set(canonical(game, states))) / VARIETY_GAMES


class Endgames:
    """Solved positions from the club bot's games, in which some move spoils the result.

    They come from the native core's own random numbers, so they are the same in every run.
    """

    def __init__(self, game: Game) -> None:
        states = game.start(ENDGAME_GAMES)
        for ply in itertools.count():
            states = states[~is_over(game, states)]
            early = empty_cells(game, states) > ENDGAME_EMPTIES
            if not early.any():
                break
            states[early] = game.play(states[early], game.club_moves(states[early], ply, 1, 0.2))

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
