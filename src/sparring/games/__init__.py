"""Games: the interface, the built-in ones, users' own, and what is read and written about them."""

from sparring.games.core import CHANCE, CORE, Floats, States, draw_seed
from sparring.games.game import Game
from sparring.games.interface import (
    are_same,
    exchanges_players,
    is_decision,
    mover_sign,
    movers_values,
)
from sparring.games.registry import (
    BUILT_IN,
    DEFAULT_GAME,
    GameSpec,
    chosen_game,
    get_game,
    named_game,
)

__all__ = [
    "BUILT_IN",
    "CHANCE",
    "CORE",
    "DEFAULT_GAME",
    "Floats",
    "Game",
    "GameSpec",
    "States",
    "are_same",
    "chosen_game",
    "draw_seed",
    "exchanges_players",
    "get_game",
    "is_decision",
    "mover_sign",
    "movers_values",
    "named_game",
]
