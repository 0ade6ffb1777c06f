"""A run's folder, and the two small files that say what it is and how it stands."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path

from sparring.config.loading import validate
from sparring.config.schema import Config
from sparring.errors import DamagedError, UsageError
from sparring.run.checkpoints import Checkpoints
from sparring.run.files import Disk, read_json
from sparring.run.lock import LOCK_FILE, is_locked, locked
from sparring.text import user_path
from sparring.versions import RUN_FORMAT

RUN_FILE = "run.json"
STATE_FILE = "state.json"


@dataclass(frozen=True)
class State:
    state: str  # running, finished (at its limit), stopped (by a signal), failed or killed
    cause: str | None = None


class RunFolder:
    def __init__(self, path: str | Path) -> None:
        self.path = user_path(path)
        self.disk = Disk(self.path.absolute())
        self.checkpoints = Checkpoints(self.disk)

    @classmethod
    def existing(cls, path: str | Path) -> "RunFolder":
        run = cls(path)
        if not (run.path / RUN_FILE).is_file():
            why = f"it has no {RUN_FILE}" if run.path.exists() else "there is no such folder"
            raise UsageError(f"{path} is not a run: {why}")
        return run

    def require_unused(self) -> None:
        if (self.path / RUN_FILE).exists():
            raise UsageError(
                f"{self.path} already holds a run; continue it with `sparring resume`, "
                "or choose another --run"
            )
        leftovers = {LOCK_FILE, ".staging"}  # of a start that was killed before it wrote anything
        if self.path.exists() and not (
            self.path.is_dir() and {entry.name for entry in self.path.iterdir()} <= leftovers
        ):
            raise UsageError(f"{self.path} exists and is not an empty folder; choose another --run")

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Makes the folder if need be, and holds its lock."""
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            (self.path / LOCK_FILE).touch()
        except OSError as error:
            raise UsageError(f"cannot write to {self.path}: {error.strerror}") from None
        with locked(self.path):
            self.disk.clear_staging()
            yield

    def config(self) -> Config:
        path = self.path / RUN_FILE
        stored = read_json(path, RUN_FORMAT)
        try:
            return validate(stored.get("config"))
        except UsageError as error:
            raise DamagedError(f"{path}: {error}") from None

    def write_config(self, config: Config) -> None:
        stored = {"format": RUN_FORMAT, "config": config.model_dump()}
        self.disk.write_json(self.path / RUN_FILE, stored, indent=2)

    def state(self) -> State:
        if is_locked(self.path):
            return State("running")
        try:
            stored = read_json(self.path / STATE_FILE, RUN_FORMAT)
        except DamagedError:
            stored = {}
        if stored.get("state", "running") == "running":  # and yet nobody holds the lock
            return State("killed")
        return State(stored["state"], stored.get("cause"))

    def write_state(self, state: State) -> None:
        self.disk.write_json(self.path / STATE_FILE, {"format": RUN_FORMAT, **asdict(state)})
