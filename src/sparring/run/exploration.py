"""exploration.json: each time that an alarm made the run explore more."""

from collections.abc import Sequence
from dataclasses import dataclass

from sparring.config.schema import Config, SearchConfig
from sparring.run.checkpoints import Warn
from sparring.storage.records import encode_record, read_optional
from sparring.storage.storage import Storage
from sparring.versions import RUN_FORMAT

EXPLORATION_FILE = "exploration.json"


@dataclass(frozen=True)
class Exploration:
    opening_moves: int
    opening_temperature: float | None  # only a tree search has one
    lost_starts: float = 0.0
    styles: tuple[int, ...] = ()  # generated styles that get half of the quick games

    def __str__(self) -> str:
        text = f"up to {self.opening_moves} random opening moves"
        if self.opening_temperature:
            text += f", at an opening temperature of {self.opening_temperature:g}"
        if self.lost_starts:
            text += f", and starts up to {self.lost_starts:.0%} of its games from lost ones"
        if self.styles:
            text += ", many of them lost to styles like the opponent's"
        return text


def as_configured(config: Config) -> Exploration:
    temperature = raisable(config.search).opening_temperature if config.recipe.simulates else None
    return Exploration(config.actors.opening_moves, temperature, config.actors.lost_starts)


def raisable(search: SearchConfig) -> SearchConfig:
    """The same search, with an opening for a raised temperature to apply to if it had none."""
    if search.opening_plies:
        return search
    neutral = {
        "opening_plies": SearchConfig().opening_plies,
        "opening_temperature": 1.0,
        "opening_value_scale": search.value_scale,
    }
    return search.model_copy(update=neutral)


@dataclass(frozen=True)
class Raise:
    checkpoint: int
    alarm: str  # its kind
    to: Exploration


@dataclass(frozen=True)
class _Stored:
    raises: tuple[Raise, ...]


def write_raises(storage: Storage, raises: Sequence[Raise]) -> None:
    storage.write(EXPLORATION_FILE, encode_record(_Stored(tuple(raises)), RUN_FORMAT, indent=2))


def read_raises(storage: Storage, warn: Warn) -> list[Raise]:
    advice = "exploration is back at its configured level"
    return list(read_optional(storage, EXPLORATION_FILE, _Stored(()), warn, advice).raises)
