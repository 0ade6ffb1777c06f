"""Questions about arrays of a game's states."""

from __future__ import annotations

from typing import TYPE_CHECKING, TypeGuard

import numpy as np
from numpy.typing import NDArray

from sparring.errors import UsageError
from sparring.games.core import CHANCE, States
from sparring.games.game import Game
from sparring.games.stones import StoneGame

if TYPE_CHECKING:
    from sparring.games.go import Go

STONE_GAMES = "the built-in Othello, Connect Four and Hex"


def has_stones(game: Game) -> TypeGuard[StoneGame]:
    return game.has_bit_planes


def is_bundled(game: Game) -> bool:
    return bool(game.feature_count)


def is_go(game: Game) -> TypeGuard[Go]:
    return is_bundled(game) and game.name == "go"


def in_points(game: Game) -> bool:
    return game.in_points


def with_stones(game: Game, what: str) -> StoneGame:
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
    return np.array_equal(game.key(states), game.key(others))


def exchanges_players(game: Game) -> NDArray[np.bool_]:
    """For each symmetry. Only a packed state says who is to move."""
    starts = game.start(game.symmetries)
    if starts.dtype == object:
        return np.zeros(game.symmetries, bool)
    return np.asarray(game.mover(game.transform(starts, range(len(starts)))) != game.mover(starts))


def random_positions(game: Game, count: int, rng: np.random.Generator) -> States:
    return game.random_positions(count, rng)
