"""The built-in bots, which play in native code. docs/players.md says how each thinks."""

from collections.abc import Callable, Sequence
from functools import partial

from sparring.games import Floats, Game, States
from sparring.games.charts import Chances
from sparring.play.players.options import Options
from sparring.play.players.player import Actions, Player, even_chances
from sparring.play.players.sampled import SEARCHES, SampledSearchPlayer
from sparring.play.players.styles import MAX_NUMBER, Styles, generate

MAX_FULL_WIDTH_DEPTH = 6
MAX_DEPTH = 16
MAX_RAVE_SIMULATIONS = 200_000

Chooser = Callable[[States, int], Actions]  # takes positions and a seed


class Bot(Player):
    def __init__(self, game: Game, chooser: Chooser) -> None:
        super().__init__(game)
        self._chooser = chooser

    def choose(self, states: States, histories: Sequence[Sequence[int]], seed: int) -> Actions:
        return self._chooser(states, seed)


class RandomBot(Bot):
    def __init__(self, game: Game) -> None:
        super().__init__(game, partial(game.bot_moves, name="style", style="random"))

    def chances(self, states: States) -> Floats:
        return even_chances(self.game, states)


class RuleBot(Bot):
    """Follows one of the game's own `strategies`, which leave nothing to chance."""

    def __init__(self, game: Game, rule: Chances) -> None:
        super().__init__(game, lambda states, seed: rule(states).argmax(axis=1))
        self._rule = rule

    def chances(self, states: States) -> Floats:
        return self._rule(states)


def bot_names(game: Game) -> list[str]:
    return [*game.styles, *game.strategies, *game.bots, "style"]


def rave_simulations(options: Options) -> int:
    return options.integer("sims", 1000, 1, MAX_RAVE_SIMULATIONS)


def style_bot(game: Game, style: Styles) -> Bot:
    return Bot(game, partial(style.moves, game))


def make_bot(game: Game, name: str, options: Options) -> Player:
    """`name` is one of bot_names()."""
    if name in SEARCHES:
        return SampledSearchPlayer(game, name, options)
    if name == "random":
        return RandomBot(game)
    if name in game.strategies:
        return RuleBot(game, game.strategies[name])
    if name in game.styles:
        return Bot(game, partial(game.bot_moves, name="style", style=name))
    if name == "style":
        return style_bot(game, generate(game, [options.integer("number", 0, 0, MAX_NUMBER)]))
    style, width, blunders = "", 0, 0.0
    match name:
        case "minimax":
            effort = _depth(game, options, 2, MAX_FULL_WIDTH_DEPTH)
        case "club":
            effort = _depth(game, options, 2, MAX_FULL_WIDTH_DEPTH)
            blunders = options.number("blunders", 0.05, 0, 1)
        case "expectimax":
            effort = options.integer("depth", 3, 1, MAX_FULL_WIDTH_DEPTH)
            style = options.choice("opponent", game.styles)
        case "alphabeta":
            effort = _depth(game, options, 4, MAX_DEPTH)
            width = options.integer("prune", 0, 0, game.actions) if game.can_prune else 0
        case "uct":
            effort = options.integer("sims", 1000, 1, 1_000_000)
        case "rave":
            effort = rave_simulations(options)
    settings = name, effort, style, width, blunders
    return Bot(game, lambda states, seed: game.bot_moves(states, seed, *settings))


def _depth(game: Game, options: Options, usual: int, most: int) -> int:
    most = min(most, game.deepest)
    return options.integer("depth", min(usual, most), 1, most)
