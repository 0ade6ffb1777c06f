"""How positions look, in a form that can be compared."""

import itertools
from collections.abc import Hashable
from typing import Any

import numpy as np

from sparring.games.core import CHANCE, States
from sparring.games.interface import is_decision
from sparring.games.plugin.game import PluginGame

ROLLS_AHEAD, MOST_OUTCOMES = 1, 40  # that tell apart the moves which lead to dice


def looks(game: PluginGame, states: States) -> list[tuple[int, float, bytes, bytes | None]]:
    """All that can be asked of each state. Its observation is last."""
    deciding, (rows, actions) = is_decision(game, states), game.options(states)
    ends = np.searchsorted(rows, np.arange(len(states) + 1)).tolist()
    observed = iter(game.observe(states[deciding]) + 0)
    seen = [next(observed).tobytes() if decides else None for decides in deciding.tolist()]
    legal = [actions[start:end].tobytes() for start, end in itertools.pairwise(ends)]
    movers, results = game.mover(states).tolist(), game.result(states).tolist()
    return list(zip(movers, results, legal, seen, strict=True))


def prospects(
    game: PluginGame, states: States, signs: list[int], rolls: int = ROLLS_AHEAD
) -> list[Hashable]:
    """Each one's observation, or its result for one player, or those of a roll's outcomes."""
    found: list[Hashable] = []
    for state, sign, look in zip(states, signs, looks(game, states), strict=True):
        mover, result, _, seen = look
        outcomes: Any = game.options(state[None])[1] if mover == CHANCE and rolls else []
        if 0 < len(outcomes) <= MOST_OUTCOMES:
            rolled = game.play(state[None].repeat(len(outcomes), 0), outcomes)
            ahead = prospects(game, rolled, [sign] * len(outcomes), rolls - 1)
            found.append(frozenset(look for look in ahead if isinstance(look, bytes)))
        else:
            found.append(seen or (None if mover == CHANCE else result * sign))
    return found
