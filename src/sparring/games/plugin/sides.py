"""Looks for a returns() that is written for the side to move, or for the side that has moved.

One player then wins every game, whoever makes the last move. Or one never wins, if a loss is
written as 0. A sound game may favour one player as heavily in random play, so the other first gets
to search for a win.
"""

from collections import defaultdict

import numpy as np

from sparring.games.core import CHANCE, States, draw_seed
from sparring.games.interface import is_decision
from sparring.games.plugin.game import PluginGame

FEWEST_GAMES, LEAST_SHARE = 8, 0.15  # of the games, in which each player made the last move
EXPLORED_PLIES = 20_000
CHALLENGES = 8  # games, in which the loser searches and the winner plays at random
SEARCH_PLIES, FEWEST_SIMULATIONS, MOST_SIMULATIONS = 400_000, 16, 1000

_ONE_SIDED = (
    "player {} never wins, even with a search and whoever makes the last move. returns() must give "
    "player 0's result, and not that of the side to move or of the side that has moved. A loss is "
    "-1, and 0 is a draw. If it is right, add `{}`"
)


class Wins:
    """Of the random games, by the winner's sign and the player who made the last move."""

    def __init__(self, game: PluginGame) -> None:
        self._game = game
        self._counts = defaultdict[int, list[int]](lambda: [0, 0])
        self._examples: dict[int, States] = {}  # by that player

    def add(self, ends: States, last_movers: np.ndarray) -> None:
        signs = np.sign(self._game.margin(ends)).tolist()
        for end, sign, mover in zip(ends[:, None], signs, last_movers.tolist(), strict=True):
            if mover != CHANCE:
                self._counts[sign][mover] += 1
                self._examples.setdefault(mover, end)

    def check(self) -> None:
        if len(signs := self._counts.keys() - {0}) != 1:
            return
        game, loser = self._game, int(signs.pop() > 0)
        counts = [sum(each) for each in zip(*self._counts.values(), strict=True)]
        is_suspect = min(counts) >= max(FEWEST_GAMES, LEAST_SHARE * sum(counts))
        if is_suspect and not (_wins_some_line(game, loser) or _wins_by_search(game, loser)):
            problem = _ONE_SIDED.format(loser, game.setting("one_sided", True))
            lines = (game.history(self._examples[mover]) for mover in (loser, 1 - loser))
            raise game.fault(f": {problem}", *lines)


def _wins_some_line(game: PluginGame, player: int) -> bool:
    """Breadth first, and once for each observation, which covers all of a small game."""
    states, seen, plies = game.start(1), set[int](), 0
    while len(states) and plies < EXPLORED_PLIES:
        rows, actions = (each[:EXPLORED_PLIES] for each in game.options(states))
        states, plies = game.play(states[rows], actions), plies + len(rows)
        if _has_won(game, states, player):
            return True
        fresh = ~game.over(states)
        for row in np.flatnonzero(is_decision(game, states)).tolist():
            look = hash((*game.mover(states[[row]]), game.observe(states[[row]]).tobytes()))
            fresh[row] = look not in seen
            seen.add(look)
        states = states[fresh]
    return False


def _wins_by_search(game: PluginGame, player: int) -> bool:
    rng, survey = np.random.default_rng(0), game.survey
    plies_a_simulation = CHALLENGES * survey.decisions * survey.plies / 4  # over all its moves
    affordable = int(SEARCH_PLIES / plies_a_simulation)
    simulations = min(max(affordable, FEWEST_SIMULATIONS), MOST_SIMULATIONS)
    states = game.start(CHALLENGES)
    while (going := ~game.over(states)).any():
        actions, own = np.zeros(len(states), np.int64), going & (game.mover(states) == player)
        actions[going] = game.random_moves(states[going], draw_seed(rng))
        actions[own] = game.bot_moves(states[own], draw_seed(rng), "uct", simulations)
        states[going] = game.play(states[going], actions[going])
    return _has_won(game, states, player)


def _has_won(game: PluginGame, states: States, player: int) -> bool:
    return bool((game.margin(states) * (1 - 2 * player) > 0).any())
