"""What a comparison finds. Every interval is 95%."""

from dataclasses import dataclass
from typing import Any, Literal

from sparring.evaluator.ladder.leads import Lead
from sparring.run.changes import Change

Resource = Literal["CPU", "GPU"]


@dataclass(frozen=True)
class Group:
    """Runs of one config, and their mean rating at the compared time."""

    name: str
    runs: tuple[str, ...]
    elo: float
    low: float  # with the variation between seeds, if there are two runs or more
    high: float
    keys: dict[str, Any]  # its config's values of those that differ between groups
    reached: dict[str, tuple[Any, ...]]  # of those that its runs changed: each run's own value


@dataclass(frozen=True)
class Difference:
    """A group's lead over the first group."""

    group: str
    baseline: str
    keys: tuple[str, ...]  # in which the two differ, by their configs or by what the runs changed
    elo: float
    low: float
    high: float
    between_seeds: bool  # whether the interval includes that variation, which takes two runs each
    beyond_noise: bool | None  # None if the players differ, but the config may not be why
    leader_had_more: Resource | None = None  # of the time that the comparison does not hold equal


@dataclass(frozen=True)
class CurvePoint:
    checkpoint: int
    cpu_seconds: float
    elo: float
    low: float
    high: float
    gpu_seconds: float
    search: str  # the options that it played with, such as `sims=16`

    def seconds(self, resource: Resource) -> float:
        return self.gpu_seconds if resource == "GPU" else self.cpu_seconds


@dataclass(frozen=True)
class Curve:
    run: str
    group: str
    seed: int | None
    cores: float  # on average
    elo: float  # at the compared time
    points: tuple[CurvePoint, ...]
    gpus: float  # on average
    cpu_seconds: float  # that it had spent where it is rated
    gpu_seconds: float
    search: str  # that of the checkpoint nearest to the compared time
    changes: tuple[Change, ...]  # that the run made by itself, up to its end
    low: float  # the ends of `elo`'s interval, from the luck of the games alone
    high: float


@dataclass(frozen=True)
class Comparison:
    groups: tuple[Group, ...]  # in the order in which their runs were named
    differences: tuple[Difference, ...]
    curves: tuple[Curve, ...]
    game: str
    cpu_seconds: float  # the least that a run had spent where it is rated
    search: str  # what is equal for a move, such as `seconds=0.002` or `sims=16`
    notes: tuple[str, ...]  # what may make the comparison unfair
    gpu_seconds: float  # likewise the least
    equal: Resource  # the time that is held equal, at the shortest run's
    lead: Lead | None = None  # of the strongest run's player, whatever its config or seed

    @property
    def seconds(self) -> float:
        """The compared time."""
        return self.gpu_seconds if self.equal == "GPU" else self.cpu_seconds
