"""Takes checkpoints when they are due, and gives one to each new learner, with a window."""

from collections.abc import Callable, Iterator

from sparring.cluster.roles.learner import LearnerRole
from sparring.cluster.roles.store import RestorePoint, StoreRole
from sparring.config.schema import CheckpointsConfig
from sparring.run.checkpoints import Checkpoint, Counters, Lineage
from sparring.storage.storage import Files


class Checkpointer:
    def __init__(
        self,
        config: CheckpointsConfig,
        learner: LearnerRole,
        store: StoreRole,
        on_saved: Callable[[Checkpoint], None],
        on_restored: Callable[[RestorePoint], None],
    ) -> None:
        self._config, self._on_saved, self._on_restored = config, on_saved, on_restored
        self._learner, self._store = learner, store
        self.last: Checkpoint | None = None  # the one that the learner's state descends from
        self._number = 1
        self._restored: Checkpoint | None = None
        self._losses = 0
        self._restoring = self._restore([])

    @property
    def unsaved(self) -> bool:
        learner = self._learner
        return learner.restored and (not self.last or learner.step > self.last.counters.step)

    def is_due(self, seconds: float) -> bool:
        last = self.last.counters if self.last else Counters()
        interval = self._config.interval(seconds)
        return self.unsaved and self._learner.step > 0 and seconds - last.seconds >= interval

    def save(self, counters: Counters) -> None:
        """The learner must be idle, so that the counters describe its state."""

        def taken(files: Files) -> None:
            number, self._number = self._number, self._number + 1
            lineage = self.last.lineage_of_child(number) if self.last else _orphan(number)
            self.last = Checkpoint(number, counters, lineage, {})
            # Games go first, so a checkpoint has never learnt from a game that is not committed.
            self._store.commit()
            self._store.call("save", number, counters, files, lineage, then=self._on_saved)

        self._learner.call("checkpoint", then=taken)

    def thin(self, protected: set[int]) -> None:
        if self._config.keep is not None:
            self._store.call("thin", self._config.keep, protected)

    def restore(self) -> None:
        """Takes a restore one step further: at a launch, and after each loss of the learner."""
        learner = self._learner
        if len(learner.losses) > self._losses:
            self._losses = len(learner.losses)
            # Two NaNs with no headway between them: that checkpoint was already on its way.
            again = learner.failures > 1 and learner.losses[-2:] == ["diverged"] * 2
            last = self._restored if again else self.last
            line = [last.number, *last.ancestors()] if last else []
            self._restoring = self._restore((line[1:] or line) if again else line)
        next(self._restoring, None)

    def _restore(self, preferred: list[int]) -> Iterator[None]:
        """Every game so far is read from the store. Those played meanwhile wait in the inbox."""
        learner, store = self._learner, self._store
        store.commit()
        learner.clear_inbox()
        point: RestorePoint = yield from store.ask("restore_point", preferred)
        if point.files:
            learner.hardware = yield from learner.ask("restore", point.files)
        held = 0
        for segment in point.segments:  # one at a time: the object store cannot hold the window
            if (batch := (yield from store.ask("read", segment))) is not None:
                held += batch.positions
                yield from learner.ask("add", batch)
        yield from learner.ask("set_positions_before", point.totals.positions - held)
        saved = point.checkpoint.counters if point.checkpoint else Counters(version=-1)
        version = max(saved.version, point.totals.version)
        learner.carry_on(saved.step, version, point.totals.positions, saved.positions_used, held)
        self._restored = self.last = point.checkpoint
        self._number = point.next_number
        self._on_restored(point)


def _orphan(number: int) -> Lineage:
    """Any checkpoints before it were damaged."""
    return Lineage(skipped=((1, number),) if number > 1 else ())
