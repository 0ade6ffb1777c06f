"""Digests of what a player is made of, which show whether it has changed since an earlier day."""

import hashlib
import itertools
import os
import secrets
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from sparring.play.players.loaded import Borrowed, Function
from sparring.play.players.player import Player
from sparring.play.players.wrappers import unwrapped

MOST_FILES = 20_000  # of one folder, which may be a whole home
LOG_SUFFIXES = (".log", ".pyc")  # of what an engine writes as it plays


def parts_of(player: Player, is_output: Callable[[Path], bool]) -> str:
    """Of all but a model that its spec names. Empty if there is nothing else.

    `is_output` tells the tournament's own files, which may lie in an engine's folder.
    """
    inner, parts = unwrapped(player), list[object]()
    if isinstance(inner, Function):  # nothing shows what it reads or calls
        parts.append(secrets.token_hex())
    if isinstance(player, Borrowed) and (model := getattr(inner, "model", None)):
        parts.append(hashlib.sha256(model.data).hexdigest())

    def counts(path: Path) -> bool:
        return path.suffix.lower() not in LOG_SUFFIXES and not is_output(path)

    for path in sorted({Path(os.path.realpath(each)) for each in player.files()}):
        with suppress(OSError):
            if path.is_dir():
                parts += _listing(path, counts)
            elif path.is_file() and counts(path):
                with path.open("rb") as file:
                    parts.append(hashlib.file_digest(file, "sha256").hexdigest())
    return digest(parts) if parts else ""


def _listing(folder: Path, counts: Callable[[Path], bool]) -> Iterator[tuple[str, int, int]]:
    """Sizes and dates, since a folder may hold gigabytes of tables."""
    for path in filter(counts, itertools.islice(_files_in(folder), MOST_FILES)):
        with suppress(OSError):
            about = path.stat()
            yield str(path.relative_to(folder)), about.st_size, about.st_mtime_ns


def _files_in(folder: Path) -> Iterator[Path]:
    for place, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        yield from (Path(place, name) for name in sorted(names) if not name.startswith("."))


def digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode(errors="replace")).hexdigest()
