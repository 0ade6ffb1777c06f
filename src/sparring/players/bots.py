"""The built-in bots, which play in native code."""

from collections.abc import Callable, Sequence

from sparring.games import Game, States
from sparring.players.options import Options
from sparring.players.player import Actions, Player

MAX_DEPTH = 8

Chooser = Callable[[States, int], Actions]  # takes positions and a seed


class Bot(Player):
    def __init__(self, game: Game, chooser: Chooser) -> None:
        super().__init__(game)
        self._chooser = chooser

    def choose(self, states: States, histories: Sequence[Sequence[int]], seed: int) -> Actions:
        return self._chooser(states, seed)


def _alpha_beta(game: Game, options: Options) -> Chooser:
    depth = options.integer("depth", 4, 1, MAX_DEPTH)
    return lambda states, seed: game.alpha_beta_moves(states, seed, depth)


BOTS: dict[str, Callable[[Game, Options], Chooser]] = {
    "random": lambda game, _: game.random_moves,
    "greedy": lambda game, _: game.greedy_moves,
    "positional": lambda game, _: game.positional_moves,
    "alphabeta": _alpha_beta,
}
