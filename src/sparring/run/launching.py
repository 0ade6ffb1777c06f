"""What every launch of a run writes first, and what it leaves behind if it fails."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from sparring.config.own_network import module_source
from sparring.config.schema import Config
from sparring.errors import SparringError, TrainingError
from sparring.games import get_game
from sparring.run.folder import NETWORK_FOLDER, RunFolder, State


@contextmanager
def launched(
    run: RunFolder, config: Config, after_failure: Callable[[], object] = lambda: None
) -> Iterator[None]:
    try:
        run.write_config(config)
        if source := get_game(config.game).source:
            run.keep_source(source)
        if config.network.module:
            run.keep_source(module_source(config.network), NETWORK_FOLDER)
        yield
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
