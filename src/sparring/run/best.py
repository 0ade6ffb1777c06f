"""Which checkpoint a name stands for: a number, `latest`, or `best`, as the run's own name does."""

import logging

from sparring.errors import DamagedError, UsageError
from sparring.run.checkpoints import MODEL_FILE, Warn
from sparring.run.folder import RunFolder
from sparring.run.verdict import read_verdict

_log = logging.getLogger("sparring")


def best_checkpoint(run: RunFolder, warn: Warn) -> int | None:
    """The ladder's choice, or the newest if none is evaluated. A damaged model is passed over."""
    numbers = run.checkpoints.numbers()
    preferred = [
        number for number in read_verdict(run.storage, warn).preference if number in numbers
    ]
    if not run.config().evaluator.workers:  # newer checkpoints will never get their chance
        preferred = []
    for number in dict.fromkeys([*preferred, *reversed(numbers)]):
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
