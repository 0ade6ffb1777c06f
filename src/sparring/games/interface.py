"""What the rest of Sparring knows of a game, which _core.pyi spells out, and the built-in games."""

from __future__ import annotations

import importlib
import importlib.util
from typing import TYPE_CHECKING, Any, TypeGuard

import numpy as np
from numpy.typing import NDArray

import sparring._core as _core
from sparring.errors import UsageError

if TYPE_CHECKING:
    from sparring._core import Game as Game
    from sparring._core import Starts as Starts
    from sparring._core import StoneGame as StoneGame
    from sparring.games.go import Go
    from sparring.games.plugin.bundled import BundledGame
else:
    Game = Starts = StoneGame = Any  # each game has native classes of its own

States = NDArray[Any]  # a position to a row
Floats = NDArray[np.float32]
CHANCE = -1  # the mover where dice decide

_AVX2 = "sparring._core_avx2"
CORE = _AVX2 if _core.cpu_has_avx2() and importlib.util.find_spec(_AVX2) else "sparring._core"
GAMES: dict[str, StoneGame] = importlib.import_module(CORE).GAMES
BUNDLED: dict[str, type[_core.Bundled]] = importlib.import_module(CORE).BUNDLED
DEFAULT_GAME = "othello"
STONE_GAMES = "the built-in Othello, Connect Four and Hex"
MAX_PATTERN_CELLS = _core.MAX_PATTERN_CELLS


def has_stones(game: Game) -> TypeGuard[StoneGame]:
    return game.has_stones


def is_bundled(game: Game) -> TypeGuard[BundledGame]:
    """Whether it is built in, but not as a game of stones."""
    return hasattr(game, "native")


def is_go(game: Game) -> TypeGuard[Go]:
    return is_bundled(game) and game.name == "go"


def in_points(game: Game) -> bool:
    return is_bundled(game) and game.in_points


def with_stones(game: Game, what: str) -> StoneGame:
    """For `what` only a game that places stones on at most 64 cells can do."""
    if not has_stones(game):
        raise UsageError(f"{what} is for {STONE_GAMES}, and not for {game.name}")
    return game


def mover_sign(game: Game, states: States) -> NDArray[np.int8]:
    """+1 where player 0 moves, else -1: turns player 0's view into the mover's, and back."""
    return np.where(game.mover(states) == 0, 1, -1).astype(np.int8)


def is_over(game: Game, states: States) -> NDArray[np.bool_]:
    return game.over(states)


def is_decision(game: Game, states: States) -> NDArray[np.bool_]:
    """Whether a player is to move."""
    return np.asarray(~game.over(states) & (game.mover(states) != CHANCE))


def are_same(game: Game, states: States, others: States) -> bool:
    """Without stones, that means reached by the same moves too."""
    if has_stones(game):
        return np.array_equal(states, others)
    plugin: Any = game
    return np.array_equal(plugin.key(states), plugin.key(others))


def empty_cells(game: StoneGame, states: States) -> NDArray[np.int64]:
    return np.asarray((game.board(states) == 0).sum(axis=1))


def exchanges_players(game: Game) -> NDArray[np.bool_]:
    """For each symmetry."""
    if not has_stones(game):
        return np.zeros(game.symmetries, bool)
    return np.asarray(
        game.mover(game.transform(game.start(game.symmetries), range(game.symmetries))) == 1
    )


def draw_seed(rng: np.random.Generator) -> int:
    """A seed for the native core."""
    return int(rng.integers(2**62))


def random_positions(game: Game, count: int, rng: np.random.Generator) -> States:
    """From all stages of random games. A player is to move in each."""
    if not has_stones(game):
        return _from_few_games(game, count, rng)
    states = game.start(count)
    lengths = rng.integers(game.cells, size=count)
    for ply in range(game.cells):
        following = game.play(states, game.random_moves(states, draw_seed(rng)))
        moving = (ply < lengths) & ~is_over(game, following)
        states[moving] = following[moving]
    return states


def _from_few_games(game: Game, count: int, rng: np.random.Generator) -> States:
    """A plugin's games may be long and slow."""
    met: list[States] = []
    while sum(map(len, met)) < count:
        states = game.start(4 + 2 * count // game.typical_length)
        while len(states := states[~game.over(states)]):
            met.append(states[is_decision(game, states)])
            states = game.play(states, game.random_moves(states, draw_seed(rng)))
    return rng.permutation(np.concatenate(met))[:count]
