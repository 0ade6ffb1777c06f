"""sizing.json: the keys that a run may set to suit its machine, and the speeds that it last had."""

from collections.abc import Container
from dataclasses import dataclass, field, replace
from typing import Any

from sparring.config.keys import value_of
from sparring.config.schema import Config
from sparring.errors import DamagedError
from sparring.run.checkpoints import Warn
from sparring.storage.records import encode_record, read_record
from sparring.storage.storage import Storage
from sparring.versions import RUN_FORMAT

SIZING_FILE = "sizing.json"


@dataclass(frozen=True)
class Speeds:
    simulations_per_second: float  # of one actor
    steps_per_second: float  # of the learner, while it trains


@dataclass(frozen=True)
class Sizing:
    unsized: dict[str, Any] = field(default_factory=dict)  # each key's value for a few CPU cores
    chosen: dict[str, Any] = field(default_factory=dict)  # those that the last launch changed
    speeds: Speeds | None = None

    def still_open(self, config: Config, given: Container[str]) -> "Sizing":
        """Without the keys that the user has set since, in a command or in run.json."""
        left = self.unsized | self.chosen
        unsized = {
            key: value
            for key, value in self.unsized.items()
            if key not in given and value_of(config, key) == left[key]
        }
        return replace(self, unsized=unsized, chosen={})


def write_sizing(storage: Storage, sizing: Sizing) -> None:
    storage.write(SIZING_FILE, encode_record(sizing, RUN_FORMAT, indent=2))


def read_sizing(storage: Storage, warn: Warn) -> Sizing:
    if storage.exists(SIZING_FILE):
        try:
            return read_record(storage, SIZING_FILE, Sizing, RUN_FORMAT)
        except DamagedError as error:
            warn(f"{error}; the run keeps the sizes in its config")
    return Sizing()
