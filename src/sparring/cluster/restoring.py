"""Gives a new learner a checkpoint and a window: at a launch, and after each of its failures."""

from collections.abc import Callable, Iterator

from sparring.cluster.learning import Learning
from sparring.cluster.saving import Saving
from sparring.cluster.storing import RestorePoint, Storing
from sparring.run.checkpoints import Checkpoint, Counters


class Restoring:
    def __init__(
        self,
        learning: Learning,
        storing: Storing,
        saving: Saving,
        on_restored: Callable[[RestorePoint], None],
    ) -> None:
        self._learning, self._storing, self._saving = learning, storing, saving
        self._on_restored = on_restored
        self._restored: Checkpoint | None = None
        self._losses = 0
        self._steps = self._restore([])

    def dispatch(self) -> None:
        learning = self._learning
        if len(learning.losses) > self._losses:
            self._losses = len(learning.losses)
            # Two NaNs with no headway between them: that checkpoint was already on its way.
            again = learning.failures > 1 and learning.losses[-2:] == ["diverged"] * 2
            last = self._restored if again else self._saving.last
            line = [last.number, *last.ancestors()] if last else []
            self._steps = self._restore((line[1:] or line) if again else line)
        next(self._steps, None)

    def _restore(self, preferred: list[int]) -> Iterator[None]:
        """Every game so far is read from the store. Those played meanwhile wait in the inbox."""
        learning, storing = self._learning, self._storing
        storing.commit()
        learning.clear_inbox()
        point: RestorePoint = yield from storing.ask("restore_point", preferred)
        if point.files:
            yield from learning.ask("restore", point.files)
        held = 0
        for segment in point.segments:  # one at a time: the object store cannot hold the window
            if (batch := (yield from storing.ask("read", segment))) is not None:
                held += batch.positions
                yield from learning.ask("add", batch)
        yield from learning.ask("set_positions_before", point.totals.positions - held)
        saved = point.checkpoint.counters if point.checkpoint else Counters(version=-1)
        version = max(saved.version, point.totals.version)
        learning.carry_on(saved.step, version, point.totals.positions, saved.positions_used, held)
        self._restored = point.checkpoint
        self._saving.carry_on(point)
        self._on_restored(point)
