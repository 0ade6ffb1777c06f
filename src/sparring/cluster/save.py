"""Takes checkpoints when they are due, and has old ones thinned."""

from collections.abc import Callable

from sparring.cluster.roles.learner import LearnerRole
from sparring.cluster.roles.store import RestorePoint, StoreRole
from sparring.config.schema import CheckpointsConfig
from sparring.run.checkpoints import Checkpoint, Counters, Lineage
from sparring.storage.storage import Files


class Saver:
    def __init__(
        self,
        config: CheckpointsConfig,
        learner: LearnerRole,
        store: StoreRole,
        on_saved: Callable[[Checkpoint], None],
    ) -> None:
        self._config, self._on_saved = config, on_saved
        self._learner, self._store = learner, store
        self.last: Checkpoint | None = None  # the one that the learner's state descends from
        self._number = 1

    def carry_on(self, point: RestorePoint) -> None:
        self.last, self._number = point.checkpoint, point.next_number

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
            self._store.call("thin", self._config.keep, protected, then=lambda _: None)


def _orphan(number: int) -> Lineage:
    """Any checkpoints before it were damaged."""
    return Lineage(skipped=((1, number),) if number > 1 else ())
