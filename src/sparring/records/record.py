"""One game as a file gives it, before any move is checked."""

from dataclasses import dataclass

from sparring.games import States


@dataclass(frozen=True)
class Record:
    moves: tuple[str, ...] = ()  # as written, with or without passes
    start: States | None = None  # [1, words]; None is the usual start
    black: str | None = None
    white: str | None = None
    margin: int | None = None  # Black's lead, as the file has it
    problem: str | None = None  # why it cannot be played at all
