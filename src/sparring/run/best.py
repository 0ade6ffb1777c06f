"""Which checkpoint a run's name stands for."""

from sparring.errors import DamagedError
from sparring.run.checkpoints import MODEL_FILE, Warn
from sparring.run.folder import RunFolder
from sparring.run.verdict import read_verdict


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
