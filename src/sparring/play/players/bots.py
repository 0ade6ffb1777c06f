"""The built-in bots, which play in native code. docs/players.md says how each thinks."""

from collections.abc import Callable, Sequence
from functools import partial

from sparring.games import Game, States
from sparring.play.players.options import Options
from sparring.play.players.player import Actions, Player
from sparring.play.players.styles import MAX_NUMBER, Styles, generate

MAX_FULL_WIDTH_DEPTH = 6
MAX_DEPTH = 16
RAVE, MAX_RAVE_SIMULATIONS = "rave", 200_000

Chooser = Callable[[States, int], Actions]  # takes positions and a seed


class Bot(Player):
    def __init__(self, game: Game, chooser: Chooser) -> None:
        super().__init__(game)
        self._chooser = chooser

    def choose(self, states: States, histories: Sequence[Sequence[int]], seed: int) -> Actions:
        return self._chooser(states, seed)


def bot_names(game: Game) -> list[str]:
    return [*game.styles, *game.bots, "style"]


def has_rave(game: Game) -> bool:
    return RAVE in game.bots


def rave_simulations(options: Options) -> int:
    return options.integer("sims", 1000, 1, MAX_RAVE_SIMULATIONS)


def make_bot(game: Game, name: str, options: Options) -> Bot:
    if name in game.styles:
        return Bot(game, lambda states, seed: game.bot_moves(states, seed, "style", style=name))
    return Bot(game, _SEARCHERS[name](game, options))


def style_bot(game: Game, style: Styles) -> Bot:
    return Bot(game, partial(style.moves, game))


def _style(game: Game, options: Options) -> Chooser:
    return partial(generate(game, [options.integer("number", 0, 0, MAX_NUMBER)]).moves, game)


def _depth(game: Game, options: Options, usual: int, most: int) -> int:
    most = min(most, game.deepest)
    return options.integer("depth", min(usual, most), 1, most)


def _club(game: Game, options: Options) -> Chooser:
    depth = _depth(game, options, 2, MAX_FULL_WIDTH_DEPTH)
    blunders = options.number("blunders", 0.05, 0, 1)
    return lambda states, seed: game.bot_moves(states, seed, "club", depth, blunders=blunders)


def _minimax(game: Game, options: Options) -> Chooser:
    depth = _depth(game, options, 2, MAX_FULL_WIDTH_DEPTH)
    return lambda states, seed: game.bot_moves(states, seed, "minimax", depth)


def _expectimax(game: Game, options: Options) -> Chooser:
    depth = options.integer("depth", 3, 1, MAX_FULL_WIDTH_DEPTH)
    opponent = options.choice("opponent", game.styles)
    return lambda states, seed: game.bot_moves(states, seed, "expectimax", depth, style=opponent)


def _alpha_beta(game: Game, options: Options) -> Chooser:
    depth = _depth(game, options, 4, MAX_DEPTH)
    width = options.integer("prune", 0, 0, game.actions) if game.can_prune else 0
    return lambda states, seed: game.bot_moves(states, seed, "alphabeta", depth, width=width)


def _uct(game: Game, options: Options) -> Chooser:
    simulations = options.integer("sims", 1000, 1, 1_000_000)
    return lambda states, seed: game.bot_moves(states, seed, "uct", simulations)


def _rave(game: Game, options: Options) -> Chooser:
    simulations = rave_simulations(options)
    return lambda states, seed: game.bot_moves(states, seed, "rave", simulations)


_SEARCHERS: dict[str, Callable[[Game, Options], Chooser]] = {
    "club": _club,
    "minimax": _minimax,
    "expectimax": _expectimax,
    "alphabeta": _alpha_beta,
    "uct": _uct,
    RAVE: _rave,
    "style": _style,
}
