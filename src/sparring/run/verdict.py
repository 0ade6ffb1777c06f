"""verdict.json: the ladder's conclusions, kept so that `status` and players need not refit it."""

from dataclasses import asdict, dataclass, field

from sparring.errors import DamagedError
from sparring.run.checkpoints import Warn
from sparring.run.files import Disk, read_record
from sparring.versions import RUN_FORMAT

VERDICT_FILE = "verdict.json"


@dataclass(frozen=True)
class Alarm:
    kind: str  # hollow_climb, fall, cycle or collapse
    checkpoint: int  # where it was raised
    opponent: str
    message: str
    until: int  # the last checkpoint at which it still held


@dataclass(frozen=True)
class Verdict:
    preference: tuple[int, ...] = ()  # evaluated checkpoints, best first
    league_elo: dict[int, float] = field(default_factory=dict)
    alarms: tuple[Alarm, ...] = ()
    league_outgrown: bool = False


def write_verdict(disk: Disk, verdict: Verdict) -> None:
    disk.write_json(disk.root / VERDICT_FILE, {"format": RUN_FORMAT, **asdict(verdict)})


def read_verdict(disk: Disk, warn: Warn) -> Verdict:
    if (disk.root / VERDICT_FILE).exists():
        try:
            return read_record(disk.root / VERDICT_FILE, Verdict, RUN_FORMAT)
        except DamagedError as error:
            warn(f"{error}; a resume will write it again")
    return Verdict()
