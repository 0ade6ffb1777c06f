"""What the learner says of itself. The coordinator reads these without importing torch."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Hardware:
    device: str
    precision: str
    parameters: int
    gpu: str | None = None  # its name
    network: str = ""


@dataclass(frozen=True)
class LearnerReport:
    """What one call of train() did."""

    steps: int
    losses: dict[str, float]  # by head, the mean over those steps
    window: int = 0  # positions being sampled
    held_out_losses: dict[str, float] = field(default_factory=dict)  # the latest measured
    notices: tuple[str, ...] = ()  # for the user
    catching_up: bool = False  # then `steps` says nothing of its speed
    set_up: bool = False  # whether it also warmed up or grew, which is no part of its speed
    batch_size: int | None = None  # of an update
    games: int = 0  # that it played by itself
    window_room: int | None = None  # in positions, if the window has had to shrink
