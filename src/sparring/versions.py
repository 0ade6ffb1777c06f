"""The version of each stored format. docs/formats.md describes them."""

from sparring.errors import DamagedError, UsageError

RUN_FORMAT = 1
REPLAY_FORMAT = 3
CHECKPOINT_FORMAT = 1
MODEL_FORMAT = 2
INPUTS_VERSION = 2  # of what a model reads: the observations, and how patterns are numbered
ARENA_FORMAT = 1
METRICS_FORMAT = 1
BOOK_FORMAT = 1
TOURNAMENT_FORMAT = 1
TABLES_FORMAT = 1
ABSTRACTION_FORMAT = 1  # of the cache of buckets


def check_format(name: object, found: object, known: int) -> None:
    if not isinstance(found, int) or found < 1:
        raise DamagedError(f"{name} has no format version")
    if found > known:
        raise UsageError(
            f"{name} has format {found}, and this Sparring reads up to {known}: upgrade Sparring"
        )
