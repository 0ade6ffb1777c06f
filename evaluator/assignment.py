"""What the evaluator is given for one checkpoint."""

import functools
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from sparring.errors import DamagedError
from sparring.evaluator.allocation import STEPS_BACK, halfway_among, rivals_among
from sparring.evaluator.league import pins_after
from sparring.run.checkpoints import MODEL_FILE, Checkpoint, Checkpoints, Warn
from sparring.run.evaluations import Evaluation

REMEMBERED = 48  # earlier evaluations, by which games are shared out


@dataclass(frozen=True)
class Rival:
    checkpoint: int
    seconds: float  # that it had trained
    model: bytes


@dataclass(frozen=True)
class Assignment:
    """Models travel as bytes, since the evaluator may be on another machine."""

    checkpoint: int
    model: bytes
    ancestors: tuple[int, ...]  # the nearest evaluated ones, newest first
    rivals: dict[int, bytes]  # ancestors to play, the predecessor first
    earlier: tuple[Evaluation, ...] = ()  # oldest first
    pinned: dict[int, bytes] = field(default_factory=dict)  # ancestors that have joined the league
    seconds: float | None = None  # that it had trained
    halfway: Rival | None = None  # the ancestor with about half of that


def assign(
    checkpoints: Checkpoints,
    checkpoint: Checkpoint,
    taken: Collection[int],
    evaluations: Sequence[Evaluation],
    warn: Warn,
) -> Assignment | None:
    """`taken` are evaluated, or are being. There is no assignment for a damaged model."""
    number, kept = checkpoint.number, checkpoints.numbers()
    ancestors = [n for n in checkpoint.ancestors() if n in taken]
    if number not in kept:
        return None
    by_number = {each.checkpoint: each for each in evaluations}
    earlier = tuple(by_number[n] for n in reversed(ancestors[:REMEMBERED]) if n in by_number)
    rivals = rivals_among([n for n in ancestors if n in kept], len(ancestors))
    pins = [n for n in pins_after(earlier[-1]) if n in kept] if earlier else []
    models = {}
    for each in dict.fromkeys((number, *rivals, *pins)):
        try:
            models[each] = checkpoints.read(each, MODEL_FILE)
        except DamagedError as error:
            warn(f"skipping damaged checkpoint {each}: {error}")
    if number not in models:
        return None
    nearest = tuple(ancestors[: max(STEPS_BACK)])
    met, pinned = ({n: models[n] for n in part if n in models} for part in (rivals, pins))
    seconds, halfway = checkpoint.seconds_trained, _halfway(checkpoints, checkpoint, kept)
    return Assignment(number, models[number], nearest, met, earlier, pinned, seconds, halfway)


def _halfway(checkpoints: Checkpoints, checkpoint: Checkpoint, kept: list[int]) -> Rival | None:
    @functools.cache
    def seconds_of(number: int) -> float:
        return checkpoints.manifest(number).seconds_trained

    ancestors = sorted({*kept} & {*checkpoint.ancestors()})
    with suppress(DamagedError):  # no warning, as it may just have been thinned out
        if number := halfway_among(ancestors, seconds_of, checkpoint.seconds_trained):
            return Rival(number, seconds_of(number), checkpoints.read(number, MODEL_FILE))
    return None
