"""Estimates the memory that a config needs, to refuse one that cannot fit before it starts."""

import sys

from sparring.config.growth import network_at, simulations_at
from sparring.config.schema import Config
from sparring.errors import UsageError
from sparring.games import get_game
from sparring.replay.rows import RowFormat

MAX_PARAMETERS = 200_000_000  # an ONNX file holds 2 GB
TREE_NODE_BYTES = 250
COPIES_OF_WEIGHTS = 12  # trained, averaged, gradient, two moments, and a checkpoint in transit
COPIES_OF_TABLE = 4  # itself, and a checkpoint of 0.6 times its size in five places on its way
BUCKETS_BYTES = 10**9  # beside a table: every hand's bucket, and what each thread gathers


def check_memory(config: Config, free: float, actors: float, *, on_gpu: bool) -> float:
    """The bytes needed, fully grown. So many `actors` share the learner's `free` bytes.

    A window that a GPU cannot hold shrinks, and is no reason to refuse a run.
    """
    game, architecture = get_game(config.game), network_at(config, sys.maxsize).architecture
    parameters, activations = architecture.size(game)
    if parameters > MAX_PARAMETERS:
        sizes = " and ".join(architecture.size_keys)
        raise UsageError(
            f"{sizes} make about {parameters:,} parameters; the limit is {MAX_PARAMETERS:,}"
        )
    # An actor keeps fewer games in flight when each is slow, but always one.
    simulations = simulations_at(config, sys.maxsize)
    nodes = min(simulations * config.actors.max_games_in_flight, max(simulations, 2**20))
    largest_batch = config.learner.batch_size * config.learner.max_joined_steps
    has_actors, table = bool(config.recipe.actor), config.recipe.table_bytes(config, game)
    row_bytes = has_actors * RowFormat.likely(game).dtype.itemsize
    needs = {
        "replay.window_positions": 0 if on_gpu else config.replay.window_positions * row_bytes,
        architecture.size_keys[0]: 4 * parameters * COPIES_OF_WEIGHTS,
        "learner.batch_size": 0 if on_gpu else 4 * activations * largest_batch,
        "search.simulations": actors * nodes * TREE_NODE_BYTES,
        "the abstraction's buckets": table and COPIES_OF_TABLE * table + BUCKETS_BYTES,
    }
    if (total := sum(needs.values())) > free:
        raise UsageError(
            f"this config needs about {total / 1e9:,.1f} GB and the learner's machine has "
            f"{free / 1e9:,.1f} GB free; lower {max(needs, key=needs.__getitem__)}"
        )
    return total
