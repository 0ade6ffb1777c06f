"""Questions about arrays of a game's states."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from sparring.games.core import CHANCE, Floats, States
from sparring.games.game import Game


def mover_sign(game: Game, states: States) -> NDArray[np.int8]:
    """+1 where player 0 moves, else -1: turns player 0's view into the mover's, and back."""
    return np.where(game.mover(states) == 0, 1, -1).astype(np.int8)


def movers_values(values: Floats) -> Floats:
    """[N], from a network's values. In some games the other players' come after the mover's."""
    return values if values.ndim == 1 else values[:, 0]


def random_returns(game: Game, count: int, seeds: Iterator[int]) -> NDArray[np.float64]:
    """[count, players], of random games in the order that they end. Each ply takes a seed."""
    states, ended = game.start(count), []
    while len(states):
        states = game.play(states, game.random_moves(states, next(seeds)))
        ended.append(game.returns(states[over := game.over(states)]))
        states = states[~over]
    return np.concatenate(ended, dtype=np.float64)


def is_decision(game: Game, states: States) -> NDArray[np.bool_]:
    """Whether a player is to move."""
    return np.asarray(~game.over(states) & (game.mover(states) != CHANCE))


def are_same(game: Game, states: States, others: States) -> bool:
    return np.array_equal(game.key(states), game.key(others))


def exchanges_players(game: Game) -> NDArray[np.bool_]:
    """For each symmetry. Only a packed state says who is to move."""
    if not game.packs_states:
        return np.zeros(game.symmetries, bool)
    starts = game.start(game.symmetries)
    return np.asarray(game.mover(game.transform(starts, range(len(starts)))) != game.mover(starts))
