"""The network and the search that a run has grown to. They depend on the step alone."""

from sparring.config.schema import MAX_BLOCKS, MAX_WIDTH, Config, NetworkConfig
from sparring.games import get_game

VECTOR = 16  # units, which the kernel computes together


def growths(config: Config, step: int) -> int:
    """How often the run has grown by this step."""
    return min(config.growth.times, (step // config.growth.steps).bit_length())


def simulations_at(config: Config, step: int) -> int:
    search = config.search
    grown = round(search.simulations * config.growth.simulations ** growths(config, step))
    return max(search.simulations, min(grown, search.max_simulations))


def value_lambda_at(config: Config, step: int) -> float:
    share = (1 - config.learner.value_lambda) * config.growth.bootstrap ** growths(config, step)
    return max(0.0, 1 - share)


def network_at(config: Config, step: int) -> NetworkConfig:
    network = config.network
    if not network.architecture.widens:
        return network
    unit = VECTOR * (get_game(config.game).symmetries if network.architecture.is_dense else 1)
    wanted = network.width * config.growth.width ** growths(config, step)
    added = min(round((wanted - network.width) / unit), (MAX_WIDTH - network.width) // unit)
    grown = {"width": network.width + added * unit, "blocks": blocks_at(config, step)}
    return network.model_copy(update=grown)


def blocks_at(config: Config, step: int) -> int:
    network = config.network
    factor = config.growth.blocks ** growths(config, step) if network.architecture.widens else 1
    return min(round(network.blocks * factor), MAX_BLOCKS)
