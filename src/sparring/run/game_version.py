"""game.json: the version of a user's game under which all the run's stored games hold.

A run has one only once its game's source has changed.
"""

from dataclasses import dataclass

from sparring.errors import DamagedError
from sparring.run.folder import GAME_FOLDER
from sparring.storage.records import encode_record, read_record
from sparring.storage.storage import Storage
from sparring.versions import RUN_FORMAT

VERSION_FILE = "game.json"


@dataclass(frozen=True)
class GameVersion:
    digest: str  # with which the name of its copy in game/ begins


def current_version(storage: Storage) -> str | None:
    """None if it is not known."""
    try:
        return read_record(storage, VERSION_FILE, GameVersion, RUN_FORMAT).digest
    except DamagedError:
        kept = {name.partition("-")[0] for name in storage.names(GAME_FOLDER)}
        return kept.pop() if len(kept) == 1 else None


def write_version(storage: Storage, digest: str) -> None:
    storage.write(VERSION_FILE, encode_record(GameVersion(digest), RUN_FORMAT))
