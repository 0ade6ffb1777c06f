"""One `train` or `resume`: what it is given, what it writes first, and how its end is recorded."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from threading import Event as Flag

from sparring.config.own_network import module_source
from sparring.config.schema import Config, LimitConfig
from sparring.errors import SparringError, TrainingError
from sparring.games import get_game
from sparring.run.events import Observer
from sparring.run.folder import NETWORK_FOLDER, RunFolder, State

League = dict[str, bytes | None]  # each opponent's model file, if it has one


@dataclass(frozen=True)
class Launch:
    run: RunFolder
    config: Config
    limit: LimitConfig
    league: League
    observer: Observer | None = None
    # Readies the folder, once nothing is left to refuse, and holds its lock.
    prepare: Callable[[ExitStack], None] = lambda _: None
    stop: Flag = field(default_factory=Flag)


@dataclass
class Ending:
    cause: str | None = None  # if a limit on strength ended the launch


@contextmanager
def launched(
    launch: Launch, after_failure: Callable[[], object] = lambda: None
) -> Iterator[Ending]:
    run, config, ending = launch.run, launch.config, Ending()
    try:
        run.write_config(config)
        if source := get_game(config.game).source:
            run.keep_source(source)
        if config.network.module:
            run.keep_source(module_source(config.network), NETWORK_FOLDER)
        yield ending
        run.write_state(State("stopped" if launch.stop.is_set() else "finished", ending.cause))
    except Exception as error:
        unwritable = isinstance(error, OSError)
        cause = f"cannot write to {run.location}: {error}" if unwritable else str(error)
        with suppress(OSError, SparringError):
            run.storage.make_room()
            run.write_state(State("failed", cause.partition("\n")[0]))
            after_failure()
        if unwritable:
            raise TrainingError(cause) from error
        raise
