"""What the configs and metrics of earlier releases' runs left unsaid."""

from typing import Any

from sparring.config.loading import override
from sparring.config.schema import Config

# Keys that came later, with the values under which such a run trains on as it began.
AS_IN_0_1_0 = {"actors.lost_starts": 0, "learner.max_joined_steps": 1, "growth.times": 0}
CPUS_PER_THREAD, MOST_THREADS = 3, 8  # what a null `learner.threads` got in 0.1.0 and 0.2.0


def with_later_keys(config: Config) -> Config:
    absent = {key: value for key, value in AS_IN_0_1_0.items() if not _was_stored(config, key)}
    return override(config, absent) if absent else config


def first_simulations(config: Config, started: dict[str, Any]) -> int:
    """Of the launch with this `started` row. Up to 0.2.0 the row did not have them."""
    return started.get("simulations") or config.search.simulations


def learner_threads(config: Config, started: dict[str, Any], actors: int) -> int:
    """Of the launch with this `started` row. Up to 0.2.0 the row did not have them."""
    uses_threads = config.recipe.uses_threads and started.get("device") != "cuda"
    usual = config.learner.threads if uses_threads else 1
    return int(started.get("learner_threads") or usual or _usual_threads(actors))


def _was_stored(config: Config, key: str) -> bool:
    section, name = key.split(".")
    return name in getattr(config, section).model_fields_set


def _usual_threads(actors: int) -> int:
    """On a machine that these actors and their learner fill. Of two sizes, the even is likelier."""
    for threads in range(1, MOST_THREADS):
        if _threads_on(cpus := actors + threads - 1) == threads:
            return threads + (cpus % 2 == 1 and _threads_on(cpus + 1) > threads)
    return MOST_THREADS


def _threads_on(cpus: int) -> int:
    return min(max(1, round(cpus / CPUS_PER_THREAD)), MOST_THREADS)
