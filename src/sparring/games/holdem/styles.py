"""The ways in which people play, as rules. Each reads only the mover's own cards and the table."""

from functools import partial

import numpy as np
from numpy.typing import NDArray

from sparring.games.charts import Chances
from sparring.games.core import Floats, States
from sparring.games.game import Game
from sparring.games.holdem.limit import CALL, FOLD, RAISE, Limit

Wishes = NDArray[np.bool_] | bool

SEVEN, TEN, QUEEN = 5, 8, 10  # ranks, from 0 for a two
ROCK_CALLS, ROCK_RAISES = 0.55, 0.7  # hand strengths, from the flop on
WORTH_A_RAISE = 1.1  # times an even share of the pot
WARINESS = 0.6  # each raise in this round counts as so many more opponents


def styles(game: Game, limit: Limit) -> dict[str, Chances]:
    return {each.__name__: partial(each, game, limit) for each in (caller, maniac, rock, strength)}


def caller(game: Game, limit: Limit, states: States) -> Floats:
    return _acting(game, states, stays=True, raises=False)


def maniac(game: Game, limit: Limit, states: States) -> Floats:
    return _acting(game, states, stays=True, raises=True)


def rock(game: Game, limit: Limit, states: States) -> Floats:
    """Pays for a flop with one hand in six: a pair from sevens up, or two cards from tens up."""
    places = 2 * game.mover(states)[:, None] + np.arange(2)
    low, high = np.sort(np.take_along_axis(limit.cards(states), places, axis=1) // 4).T
    stays = low >= np.where(low == high, SEVEN, TEN)
    raises = low >= np.where(low == high, TEN, QUEEN)
    later = limit.betting(states).round > 0
    strengths = limit.strengths(states[later])
    stays[later], raises[later] = strengths > ROCK_CALLS, strengths > ROCK_RAISES
    return _acting(game, states, stays, raises)


def strength(game: Game, limit: Limit, states: States) -> Floats:
    """Raises with more than its share of the pot, and calls if the pot's odds are good enough."""
    betting = limit.betting(states)
    in_hand = (~betting.folded).sum(axis=1)
    share = limit.strengths(states) ** (in_hand - 1 + WARINESS * betting.raises)
    price = betting.spent.max(axis=1) - betting.spent[np.arange(len(states)), game.mover(states)]
    stays = share * (betting.spent.sum(axis=1) + price) >= price
    return _acting(game, states, stays, share * in_hand > WORTH_A_RAISE)


def _acting(game: Game, states: States, stays: Wishes, raises: Wishes) -> Floats:
    """It checks where a fold is not allowed, and calls where a raise is not."""
    legal = game.legal(states)
    passive = np.where(legal[:, FOLD] & np.logical_not(stays), FOLD, CALL)
    return np.eye(game.actions, dtype=np.float32)[
        np.where(legal[:, RAISE] & raises, RAISE, passive)
    ]
