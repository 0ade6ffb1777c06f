"""verdict.json: the ladder's conclusions, kept so that `status` and players need not refit it."""

from dataclasses import dataclass, field

from sparring.run.checkpoints import Warn
from sparring.run.evaluations import Evaluation, Exploitability
from sparring.run.events import Evaluated
from sparring.run.stopping import Doubling, Standing
from sparring.storage.records import encode_record, read_optional
from sparring.storage.storage import Storage
from sparring.versions import RUN_FORMAT

VERDICT_FILE = "verdict.json"
ALARM_KINDS = ("hollow_climb", "fall", "cycle", "collapse", "upset", "exploitable")


@dataclass(frozen=True)
class Alarm:
    kind: str  # one of ALARM_KINDS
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
    doubling: Doubling | None = None
    standing: Standing = field(default_factory=Standing)
    exploitability: dict[int, Exploitability] = field(default_factory=dict)

    def announcing(self, evaluation: Evaluation) -> Evaluated:
        number, best = evaluation.checkpoint, next(iter(self.preference), None)
        found = evaluation.exploitability
        return Evaluated(
            checkpoint=number,
            league_elo=self.league_elo.get(number),
            scores=evaluation.scores(),
            variety=evaluation.variety,
            endgame_error=evaluation.endgame_error,
            alarms=tuple(sorted({alarm.kind for alarm in self.alarms if alarm.until == number})),
            best=best,
            best_league_elo=self.league_elo.get(best or 0),
            exploitability=found.exploitability if found else None,
            exploitability_exact=found.exact if found else None,
            exploitability_mbb=found.mbb_per_game if found else None,
        )


def write_verdict(storage: Storage, verdict: Verdict) -> None:
    storage.write(VERDICT_FILE, encode_record(verdict, RUN_FORMAT))


def read_verdict(storage: Storage, warn: Warn) -> Verdict:
    return read_optional(storage, VERDICT_FILE, Verdict(), warn, "a resume will write it again")
