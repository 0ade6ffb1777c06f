"""A run's folder, and the two small files that say what it is and how it stands."""

from dataclasses import dataclass
from pathlib import Path

from sparring.config.loading import validate
from sparring.config.own_network import as_stored
from sparring.config.schema import Config
from sparring.errors import DamagedError, UsageError
from sparring.games import Game, GameSpec, chosen_game, get_game
from sparring.games.registry import mismatch
from sparring.games.source import Source
from sparring.migrations.runs import with_later_keys
from sparring.run.checkpoints import Checkpoints, Warn
from sparring.storage import is_remote, open_storage
from sparring.storage.disk import STAGING
from sparring.storage.records import encode_record, read_json, read_optional
from sparring.storage.storage import LOCK_FILE, Storage
from sparring.text import user_path
from sparring.versions import RUN_FORMAT

RUN_FILE = "run.json"
STATE_FILE = "state.json"
GAME_FOLDER = "game"
NETWORK_FOLDER = "network"


@dataclass(frozen=True)
class State:
    state: str  # running, finished (at its limit), stopped (by a signal), failed or killed
    cause: str | None = None  # of a failure, or the limit on strength that finished it
    metrics_address: str | None = None  # host:port of its Prometheus endpoint, while it has one


class RunFolder:
    def __init__(self, location: str | Path | Storage) -> None:
        self.storage = location if isinstance(location, Storage) else open_storage(location)
        self.location = self.storage.location
        self.checkpoints = Checkpoints(self.storage)

    @classmethod
    def existing(cls, location: str | Path) -> "RunFolder":
        run = cls(location)
        if not run.storage.exists(RUN_FILE):
            there = run.storage.names() or Path(run.location).exists()
            why = f"it has no {RUN_FILE}" if there else "there is no such folder"
            raise UsageError(f"{location} is not a run: {why}")
        return run

    @property
    def name(self) -> str:
        return Path(self.location).resolve().name

    def require_unused(self) -> None:
        names = set(self.storage.names())
        if RUN_FILE in names:
            raise UsageError(
                f"{self.location} already holds a run; continue it with `sparring resume`, "
                "or choose another --run"
            )
        leftovers = {LOCK_FILE, STAGING}  # of a start that was killed before it wrote anything
        if names - leftovers or Path(self.location).is_file():
            raise UsageError(
                f"{self.location} exists and is not an empty folder; choose another --run"
            )

    def config(self) -> Config:
        stored = read_json(self.storage, RUN_FILE, RUN_FORMAT)
        try:
            config = validate(stored.get("config"))
        except UsageError as error:
            raise DamagedError(f"{self.storage.describe(RUN_FILE)}: {error}") from None
        return as_stored(with_later_keys(config))

    def game(self, named: GameSpec | None) -> Game:
        """Its game, which for one from a file the user has to name."""
        stored = self.config().game
        game = chosen_game(named) or get_game(stored)
        if game.id != stored:
            raise UsageError(f"{self.location} {mismatch(stored, game)}")
        return game

    def keep_source(self, source: Source, folder: str = GAME_FOLDER) -> None:
        """Each version that it has been trained with. Sparring never reads them back."""
        key = f"{folder}/{source.digest}-{Path(source.path).name}"
        if source.text and not self.storage.exists(key):
            self.storage.write(key, source.text.encode())

    def write_config(self, config: Config) -> None:
        stored = {"config": config.model_dump()}
        self.storage.write(RUN_FILE, encode_record(stored, RUN_FORMAT, indent=2))

    def state(self, warn: Warn = lambda _: None) -> State:
        locked = self.storage.is_locked()  # first: a launch records its end, and then unlocks
        advice = "how the run last ended is not known, and a resume writes it anew"
        stored = read_optional(self.storage, STATE_FILE, State("running"), warn, advice)
        if locked:
            return State("running", metrics_address=stored.metrics_address)
        return State("killed") if stored.state == "running" else stored

    def write_state(self, state: State) -> None:
        self.storage.write(STATE_FILE, encode_record(state, RUN_FORMAT))


def run_at(source: str | Path) -> RunFolder | None:
    """None for records, which are a file or a folder of files."""
    if is_remote(source) or (user_path(source) / RUN_FILE).exists():
        return RunFolder.existing(source)
    if not (str(source) and user_path(source).exists()):
        raise UsageError(f"no run or file of games named {str(source)!r}")
    return None
