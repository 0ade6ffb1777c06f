"""The network and the search that a run has grown to. They depend on the step alone."""

from sparring.config.schema import MAX_WIDTH, Config, NetworkConfig
from sparring.games import get_game

VECTOR = 16  # units, which the kernel computes together


def growths(config: Config, step: int) -> int:
    """How often the run has grown by this step."""
    return min(config.growth.times, (step // config.growth.steps).bit_length())


def simulations_at(config: Config, step: int) -> int:
    search = config.search
    grown = round(search.simulations * config.growth.simulations ** growths(config, step))
    return max(search.simulations, min(grown, search.max_simulations))


def network_at(config: Config, step: int) -> NetworkConfig:
    network = config.network
    if not network.architecture.widens:
        return network
    unit = VECTOR * get_game(config.game).symmetries
    wanted = network.width * config.growth.width ** growths(config, step)
    added = min(round((wanted - network.width) / unit), (MAX_WIDTH - network.width) // unit)
    return network.model_copy(update={"width": network.width + added * unit})
