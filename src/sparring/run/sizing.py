"""sizing.json: the keys that a run may set to suit its machine, and the speeds that it last had."""

from collections.abc import Container
from dataclasses import dataclass, field, replace

from sparring.config.keys import KEYS, value_of
from sparring.config.schema import Config
from sparring.run.checkpoints import Warn
from sparring.storage.records import encode_record, read_optional
from sparring.storage.storage import Storage
from sparring.versions import RUN_FORMAT

SIZING_FILE = "sizing.json"
Values = dict[str, int | float]  # by config key


@dataclass(frozen=True)
class Speeds:
    """0 if it is not known."""

    simulations_per_second: float = 0  # of one actor
    steps_per_second: float = 0  # of the learner, while it trains


@dataclass(frozen=True)
class Sizing:
    unsized: Values = field(default_factory=dict)  # each key's value for a few CPU cores
    chosen: Values = field(default_factory=dict)  # for those of them that it has changed
    speeds: Speeds = Speeds()
    is_new: bool = False  # only a first launch may size the network

    def without(self, given: Container[str], config: Config) -> "Sizing":
        """Less the keys that the user has set since, in a command or in run.json."""
        left = self.unsized | self.chosen
        kept = [k for k in self.unsized if k not in given and value_of(config, k) == left[k]]
        unsized, chosen = ({k: d[k] for k in kept if k in d} for d in (self.unsized, self.chosen))
        return replace(self, unsized=unsized, chosen=chosen)


def write_sizing(storage: Storage, sizing: Sizing) -> None:
    storage.write(SIZING_FILE, encode_record(sizing, RUN_FORMAT, indent=2))


def read_sizing(storage: Storage, warn: Warn) -> Sizing:
    advice = "the run keeps the sizes in its config"
    sizing = read_optional(storage, SIZING_FILE, Sizing(), warn, advice)
    if unknown := {*sizing.unsized, *sizing.chosen} - {*KEYS}:
        warn(f"{storage.describe(SIZING_FILE)} has a bad {min(unknown)!r}; {advice}")
        return Sizing()
    return sizing
