"""The errors that Sparring raises on purpose. Each message names its cause."""


class SparringError(Exception):
    """Something failed. The command line prints the message and exits 1."""


class UsageError(SparringError):
    """A mistake in a command, a config or an input file. The command line exits 2."""


class DamagedError(UsageError):
    """A stored file is incomplete, or differs from its checksum."""


class GameError(UsageError):
    """A user's game raised an exception, or broke the rules for games."""

    def __init__(self, message: str, moves: tuple[str, ...] = ()) -> None:
        super().__init__(message)
        self.moves = moves  # from the start, that show it


class EngineError(SparringError):
    """An outside engine crashed, hung or broke the rules."""


class TrainingError(SparringError):
    """A run stopped on a fault. It can be resumed."""


class StorageError(TrainingError):
    """The place where a run lives cannot be reached, or refuses."""


class LockLostError(TrainingError):
    """Another coordinator has taken the run, so this one must write nothing more."""


class DivergedError(TrainingError):
    """The loss or the weights stopped being finite."""


class ServerLostError(TrainingError):
    """An actor's inference server has died, or fallen silent."""
