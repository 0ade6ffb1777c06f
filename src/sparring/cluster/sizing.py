"""Sizes a run for a machine with a GPU, from a few seconds of timing. The defaults suit two cores.

Without a GPU the learner limits a run, however many cores there are. So the network stays as it
is, and depth.py spends the spare cores on the search.
"""

import math
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, Protocol

from sparring.actors.timing import Pace
from sparring.cluster.pacing import most_games_in_flight
from sparring.config.keys import value_of
from sparring.config.loading import adjusted
from sparring.config.schema import Config, NetworkConfig
from sparring.games import get_game

# These are chosen together, for the life of a run. If the user sets one of the first, all stay.
SHAPE_KEYS = ("network.width", "network.blocks", "network.embedding")
NETWORK_KEYS = (*SHAPE_KEYS, "growth.steps", "growth.times", "learner.learning_rate")
# These are chosen at each launch. They count steps or positions, which come faster on a GPU.
MACHINE_KEYS = (
    "actors.max_games_in_flight",
    "learner.max_joined_steps",
    "learner.max_averaging_steps",
    "pacing.max_lag_steps",
    "pacing.publish_steps",
    "replay.window_positions",
)

USUAL_CORES, USUAL_STEPS_PER_SECOND = 2, 128  # for which the defaults were chosen
COST_FOR_A_GAIN = 1.5  # a network may cost this many times more, as the games come faster
WORTH_SERVING = 0.9  # of the speed of the actors by themselves
POOL_SECONDS = 0.006  # of search for each batch, in which the server can answer the other pool
POOL_SIZES = (32, 1024)  # the least and the most
MOST_SCALE, MOST_WINDOW_SCALE, MOST_RARER = 32, 4, 4


class Timer(Protocol):
    def search(self, config: Config) -> Pace:
        """Of one core, with no network."""

    def local(self, config: Config) -> Pace:
        """Of one core that evaluates its own leaves."""

    def gpu(self, config: Config) -> tuple[float, float]:
        """The server's evaluations and the learner's samples a second, each with the GPU alone."""


@dataclass(frozen=True)
class Machine:
    """All that the run has."""

    cpus: int  # on machines with a GPU
    gpus: int
    other_cpus: int


@dataclass(frozen=True)
class Choice:
    served: bool
    values: dict[str, Any]


def closed_keys(given: Collection[str]) -> set[str]:
    """Those that a run must leave alone, if the user has set the `given` ones."""
    return {*given, *["pacing.publish_steps"] * ("pacing.max_staleness_steps" in given)}


def open_keys(given: Collection[str], *, new_network: bool) -> list[str]:
    """Those that a new run may size."""
    closed = closed_keys(given)
    if not new_network or closed & set(SHAPE_KEYS):
        closed |= {*SHAPE_KEYS, "growth.times", "learner.learning_rate"}
    return [key for key in (*NETWORK_KEYS, *MACHINE_KEYS) if key not in closed]


def choose(config: Config, keys: Collection[str], machine: Machine, timer: Timer) -> Choice:
    """Values for some of those keys."""
    few, local = timer.search(config), timer.local(config)
    moves_per_leaf, cpus = few.moves / few.leaves, max(1, machine.cpus)

    def sized(values: dict[str, Any]) -> Config:
        return adjusted(config, _only(values, keys, config))

    pool = min(max(_power_of_two(POOL_SECONDS * few.leaves), POOL_SIZES[0]), POOL_SIZES[1])
    pools = {"actors.max_games_in_flight": max(2 * pool, config.actors.max_games_in_flight)}
    search = timer.search(sized(pools)).leaves  # which is slower with more trees in the cache

    def served_leaves(network: dict[str, Any]) -> float:
        """A second. The GPUs also train on what they serve."""
        fast = _paced(config, cpus * search * moves_per_leaf)
        evaluations, samples = timer.gpu(sized(network | fast))
        seconds = 1 / evaluations + config.pacing.reuse * moves_per_leaf / samples
        return min(cpus * search, machine.gpus / seconds)

    leaves, values, games = served_leaves({}), {}, 0
    pays = config.actors.inference == "auto" and leaves >= WORTH_SERVING * cpus * local.leaves
    if served := config.actors.wants_server or pays:
        most = COST_FOR_A_GAIN * leaves / (USUAL_CORES * local.leaves) * _cost(config.network)
        may_grow = SHAPE_KEYS[0] in keys and config.learner.device != "cpu"
        architecture = config.network.architecture
        larger = architecture.larger(config, get_game(config.game))
        for network in larger if may_grow and machine.other_cpus <= cpus else ():
            affordable = _cost(sized(network).network) <= most
            if affordable and (slower := served_leaves(network)) >= architecture.keeps_up * leaves:
                leaves, values = slower, network
                break
        values |= pools
        games = cpus * sized(pools).actors.max_games_in_flight
    else:
        leaves = cpus * local.leaves
    if config.learner.device != "cpu":
        values |= _paced(config, leaves * moves_per_leaf + machine.other_cpus * local.moves, games)
    return Choice(served, _only(values, keys, config))


def _only(values: dict[str, Any], keys: Collection[str], config: Config) -> dict[str, Any]:
    """Those that are open, and change something."""
    return {k: v for k, v in values.items() if k in keys and v != value_of(config, k)}


def _cost(network: NetworkConfig) -> int:
    return (network.blocks + 1) * network.width**2


def _paced(config: Config, moves_per_second: float, games_in_flight: int = 0) -> dict[str, Any]:
    """What is counted in steps lasts about as long as it does on two cores.

    The limit on staleness follows the broadcasts, and has to allow all the games in flight.
    """
    steps = moves_per_second * config.pacing.reuse / config.learner.batch_size
    scale = _scale(steps / USUAL_STEPS_PER_SECOND)
    allowed = most_games_in_flight(config, get_game(config.game).typical_length)
    broadcasts = min(max(scale, _scale(games_in_flight / allowed)), MOST_RARER * scale)
    return {
        "growth.steps": scale * config.growth.steps,
        "learner.max_joined_steps": min(64, max(1, scale // 2) * config.learner.max_joined_steps),
        "learner.max_averaging_steps": scale * config.learner.max_averaging_steps,
        "pacing.max_lag_steps": scale * config.pacing.max_lag_steps,
        "pacing.publish_steps": broadcasts * config.pacing.publish_steps,
        "replay.window_positions": min(scale, MOST_WINDOW_SCALE) * config.replay.window_positions,
    }


def _scale(factor: float) -> int:
    """The next power of two."""
    return min(MOST_SCALE, 1 << math.ceil(math.log2(max(1, factor))))


def _power_of_two(number: float) -> int:
    return 1 << max(0, round(math.log2(number)))
