"""What a run tells whoever is watching. Each event is also a row of metrics.jsonl."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Started:
    run: str
    actors: int
    device: str
    precision: str
    parameters: int
    checkpoint: int | None  # resumed from


@dataclass(frozen=True)
class Progress:
    """Totals are over the whole run. Rates and means are over the last few seconds."""

    seconds: float
    games: int
    positions: int
    step: int
    version: int
    games_per_second: float
    evaluations_per_second: float
    steps_per_second: float
    losses: dict[str, float]
    reuse: float | None  # samples trained for each position played, since this launch
    staleness: float | None  # versions between the weights that played a move and the newest
    lag_steps: int  # that the learner owes
    window: int
    games_in_flight: int
    int8_error: float | None
    evaluator_share: float  # of the CPU time that this launch has had
    done: float | None  # the share of this launch's limit, if it has one
    seconds_left: float | None


@dataclass(frozen=True)
class Saved:
    checkpoint: int
    step: int
    games: int


@dataclass(frozen=True)
class Evaluated:
    checkpoint: int
    league_elo: float | None
    scores: dict[str, float]  # by opponent, from 0 to 1
    variety: float
    endgame_error: float


@dataclass(frozen=True)
class Alarmed:
    kind: str
    checkpoint: int
    opponent: str
    message: str


@dataclass(frozen=True)
class Notice:
    message: str


Event = Started | Progress | Saved | Evaluated | Alarmed | Notice
Observer = Callable[[Event], None]
