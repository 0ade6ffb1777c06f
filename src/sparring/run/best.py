"""Which checkpoint a name stands for: a number, `latest`, or `best`, as the run's own name does."""

import logging
from collections.abc import Collection, Sequence

from sparring.errors import DamagedError, UsageError
from sparring.run.checkpoints import MODEL_FILE, Warn
from sparring.run.folder import RunFolder
from sparring.run.verdict import read_verdict

JUST_BEFORE = 2  # checkpoints

_log = logging.getLogger("sparring")


def choose_best(
    preference: Sequence[int], rated: Collection[int], kept: Collection[int]
) -> int | None:
    """The ladder's choice, unless newer checkpoints have not had their chance: then the newest.

    The ladder's choice stands only if the run had been seen to get worse just before them.
    """
    last_rated = max(rated, default=0)
    unrated = [number for number in kept if number > last_rated]
    if preference and not unrated:
        return preference[0]
    if preference and preference[0] != last_rated and max(unrated) - last_rated <= JUST_BEFORE:
        return preference[0]
    return max(kept, default=None)


def best_checkpoint(run: RunFolder, warn: Warn) -> int | None:
    """A damaged model is passed over."""
    numbers, verdict = run.checkpoints.numbers(), read_verdict(run.storage, warn)
    preferred = [number for number in verdict.preference if number in numbers]
    best = choose_best(preferred, verdict.league_elo, numbers)
    for number in dict.fromkeys([best, *preferred, *reversed(numbers)] if best else ()):
        try:
            run.checkpoints.read(number, MODEL_FILE)
        except DamagedError as error:
            warn(f"skipping damaged checkpoint {number}: {error}")
        else:
            return number
    return None


def find_checkpoint(run: RunFolder, which: str) -> int:
    """`which` is a number, `best` or `latest`."""
    numbers = run.checkpoints.numbers()
    number: int | None = None
    if which.lower() == "best":
        number = best_checkpoint(run, _log.warning)
    elif which.lower() == "latest":
        number = next((found.number for found, _ in run.checkpoints.intact(_log.warning)), None)
    elif which.isdecimal() and len(which) < 10 and int(which) in numbers:
        number = int(which)
    elif numbers and which.isdecimal() and len(which) < 10 and 0 < int(which) < numbers[-1]:
        nearest = sorted(sorted(numbers, key=lambda kept: abs(kept - int(which)))[:2])
        raise UsageError(
            f"{run.location} no longer has checkpoint {which} (see checkpoints.keep); "
            f"the nearest are {' and '.join(map(str, nearest))}"
        )
    elif numbers:
        raise UsageError(
            f"{run.location} has no checkpoint {which!r}; "
            f"choose from {numbers[0]} to {numbers[-1]}, best or latest"
        )
    if number is None:
        raise UsageError(f"{run.location} has no usable checkpoint yet")
    return number
