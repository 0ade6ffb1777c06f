"""Gives every checkpoint the same time for a move, as the simulations that fit in that time.

To time each move instead would play one game at a time, on a machine that has to be quiet. And a
slow network would overrun a short move by a whole batch.
"""

import math
import time
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass

import numpy as np

from sparring.config.schema import MAX_SIMULATIONS, EvaluatorConfig
from sparring.errors import UsageError
from sparring.evaluator.openings import balanced_openings
from sparring.games import Game, States, is_decision
from sparring.games.transcripts import positions_after
from sparring.models.inference.model import Model
from sparring.play.players.bots import MAX_RAVE_SIMULATIONS
from sparring.play.players.network import SHORTEST_MOVE, TIMED_LEAVES
from sparring.play.players.spec import open_player

FEWEST_SIMULATIONS = EvaluatorConfig().simulations  # for the slowest, unless a time is given
POSITIONS = 32
TIMING_SECONDS = 0.05  # for which a timing is repeated
TRIES, CLOSE_ENOUGH = 6, 0.04


@dataclass(frozen=True)
class Thinking:
    seconds: float  # for a move
    options: dict[Hashable, str]  # of the player, for each kind of model


def equal_time(game: Game, models: Mapping[Hashable, Model], seconds: float | None) -> Thinking:
    """`models` has one of each kind and size, since those of one size are equally fast."""
    states = _positions(game)
    timers = {kind: _timer(model, states) for kind, model in models.items()}
    deepening = [kind for kind, model in models.items() if _deepens(model)]
    slowest = None
    if seconds is None:
        costs = {kind: timer(FEWEST_SIMULATIONS) for kind, timer in timers.items()}
        slowest = max(costs, key=costs.__getitem__)
        seconds = costs[slowest]
        if deepening and seconds < SHORTEST_MOVE:
            slowest, seconds = None, SHORTEST_MOVE
    if deepening and seconds < SHORTEST_MOVE:
        raise UsageError(f"alpha-beta in {game.name} needs --seconds {SHORTEST_MOVE} or more")
    options = dict.fromkeys(deepening, f"seconds={seconds:.3g}")
    for kind in (kind for kind in models if kind not in deepening):
        by_rave = models[kind].linear and game.classic_uses_rave
        most = MAX_RAVE_SIMULATIONS if by_rave else MAX_SIMULATIONS
        count = FEWEST_SIMULATIONS if kind == slowest else fitting(timers[kind], seconds, most)
        options[kind] = f"sims={count}"
    return Thinking(seconds, options)


def fitting(timer: Callable[[int], float], seconds: float, most: int) -> int:
    """The simulations that take so long. Their cost is not quite in proportion to their number."""
    count = FEWEST_SIMULATIONS
    for _ in range(TRIES):
        wanted = count * seconds / (taken := timer(count))
        if count == 1 and wanted < 0.5:
            raise UsageError(f"one simulation takes {taken:.2g} s; give --seconds at least that")
        if count == most and wanted > most:
            raise UsageError(
                f"the most simulations take {taken:.2g} s; give --seconds at most that"
            )
        before, count = count, min(most, max(1, round(wanted)))
        if abs(wanted / before - 1) < CLOSE_ENOUGH:
            break
    return count


def _deepens(model: Model) -> bool:
    """Whether it plays best by alpha-beta, which has no simulations and can stop at any time."""
    game = model.game
    return bool(model.lookahead) and not (game.solver or game.classic_uses_rave or game.has_chance)


def _positions(game: Game) -> States:
    """Openings where there are enough, since a search of a decided position ends early."""
    states = positions_after(game, balanced_openings(game)[:POSITIONS])
    others = game.random_positions(POSITIONS, np.random.default_rng(0))
    return np.concatenate([states[is_decision(game, states)], others])[:POSITIONS]


def _timer(model: Model, states: States) -> Callable[[int], float]:
    """Of the CPU seconds for a move at so many simulations. Other processes do not count."""
    # A network gains as much from batches as it would against the clock, and no more.
    batches = np.array_split(states, math.ceil(len(states) / TIMED_LEAVES))

    def timer(simulations: int) -> float:
        least, spent = math.inf, 0.0
        while spent < TIMING_SECONDS:
            # A new one each time, or it would reuse its last search.
            player = open_player(f"a checkpoint:sims={simulations}", model.game, model)
            started = time.thread_time()
            for batch in batches:
                player.choose(batch, [()] * len(batch), 0)
            taken = time.thread_time() - started
            least, spent = min(least, taken), spent + taken
        return least / len(states)

    return timer
