"""What a run tells whoever is watching. Each event is also a row of metrics.jsonl."""

import functools
from collections.abc import Callable
from dataclasses import dataclass, field

ROLES = ("actor", "learner", "server", "store", "evaluator")
BOTTLENECKS = ("actors", "server", "learner", "store")
CAUSES = ("died", "hung", "failed", "diverged")


class _Named:
    @property
    def event(self) -> str:
        """By which a program tells them apart, since the classes are not public."""
        return type(self).__name__.lower()


@dataclass(frozen=True)
class Started(_Named):
    run: str
    actors: int
    device: str
    precision: str
    parameters: int
    checkpoint: int | None  # resumed from
    learner_node: str  # its IP address
    # What the launch found, and what it chose.
    cpus: int = 0
    gpu: str | None = None  # the name of the card that it uses
    learner_threads: int = 1
    network: str = ""  # as in "resnet 6x96"
    simulations: int | None = None  # the fewest; a linear run and one with no self-play have none
    games_in_flight: int | None = None  # the most, for each actor
    inference: str = "local"  # or "server"
    is_own_actor: bool = False  # whether the learner plays its own games, as a table's does


@dataclass(frozen=True)
class ActorTally:
    """What one slot has done on its present machine, over any number of restarts."""

    slot: int
    node: str
    games: int
    positions: int
    evaluations: int


@dataclass(frozen=True)
class GpuUse:
    """One GPU that the run holds."""

    slot: int  # the learner's is 0, and each further server's has its own
    node: str
    name: str
    load: float | None  # the share of the last moment in which it was busy, if its driver says
    memory_bytes: int  # in use, by all processes
    total_memory_bytes: int


@dataclass(frozen=True, kw_only=True)
class Progress(_Named):
    """Totals are over the whole run. Rates and means are over the last few seconds.

    The defaults are those of a run with no self-play.
    """

    seconds: float
    games: int
    positions: int
    step: int
    weights_version: int
    games_per_second: float
    evals_per_second: float = 0.0
    steps_per_second: float
    losses: dict[str, float]
    sample_reuse: float | None  # samples trained for each position played, since this launch
    staleness_versions: float | None = None  # between the weights that played a move and the newest
    learner_lag_steps: int  # that it owes
    window_positions: int
    games_in_flight: int = 0
    int8_error: float | None = None
    evaluator_share: float = 0.0  # of the CPU time that this launch has had
    done: float | None  # the share of this launch's limit, if it has one
    seconds_left: float | None
    committed_games: int
    replay_bytes: int
    steps_taken: int  # since this launch, those lost to a restart included
    learner_wait_seconds: float = 0.0  # for games, since this launch
    weights_age_seconds: float = 0.0  # since the last broadcast
    actors: int = 0  # that are playing
    node_games: dict[str, int] = field(default_factory=dict)  # by IP address, since this launch
    by_actor: tuple[ActorTally, ...] = ()
    held_out_losses: dict[str, float] = field(default_factory=dict)  # on games not trained on
    simulations: int | None = None  # for each move, now; a linear run has none
    actor_idle_share: float = 0.0  # of the actors' time, waiting for any other role
    staleness_steps: float | None = None  # since the weights that played a move, when it arrives
    samples_per_second: float = 0.0  # trained
    batch_size: int | None = None  # samples in one update, now
    window_room: int | None = None  # in positions, where a GPU has too little for the config's
    served_actors: int = 0  # those whose leaves an inference server evaluates
    bottleneck: str | None = None  # one of BOTTLENECKS: the role that limits the games a second
    gpus: tuple[GpuUse, ...] = ()
    is_own_actor: bool = False  # as in Started


@dataclass(frozen=True)
class Saved(_Named):
    checkpoint: int
    step: int
    games: int


@dataclass(frozen=True)
class Evaluated(_Named):
    checkpoint: int
    league_elo: float | None
    scores: dict[str, float]  # by opponent, from 0 to 1
    variety: float
    endgame_error: float | None
    alarms: tuple[str, ...]  # the kinds that hold at this checkpoint
    best: int | None
    best_league_elo: float | None
    exploitability: float | None = None
    exploitability_exact: bool | None = None  # or else it is a lower bound
    exploitability_mbb: float | None = None  # in a game that has blinds


@dataclass(frozen=True)
class Alarmed(_Named):
    kind: str
    checkpoint: int
    opponent: str
    message: str


@dataclass(frozen=True)
class Restarted(_Named):
    role: str  # one of ROLES
    slot: int
    cause: str  # one of CAUSES
    message: str


@dataclass(frozen=True)
class Notice(_Named):
    message: str


Event = Started | Progress | Saved | Evaluated | Alarmed | Restarted | Notice
Observer = Callable[[Event], None]


def warning_once(emit: Observer | None) -> Callable[[str], None]:
    """Makes a Notice of each message, the first time that it comes."""
    return functools.cache(lambda message: emit(Notice(message)) if emit else None)
