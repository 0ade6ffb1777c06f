"""Reads and writes the files that users name, and helps with the names they mistype."""

import difflib
import errno
import json
import logging
import os
import re
import secrets
import shutil
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from sparring.errors import UsageError

DRAFT = ".sparring-draft-"  # begins the name of what is still being written, which a kill leaves


def user_path(name: str | Path) -> Path:
    """With `~` expanded, and safe to ask about."""
    path = Path(os.path.expanduser(name))  # noqa: PTH111 - pathlib's raises on an unknown user
    try:
        path.exists()
    except OSError as error:
        raise UsageError(f"cannot use {str(name)[:80]}: {error.strerror}") from None
    return path


def new_path(name: str | Path, *, empty_folder: bool = False) -> Path:
    """Where something can be written without replacing anything. Its folder is made at once."""
    path = user_path(name)
    with writing(name):
        if empty_folder and path.is_dir():
            is_taken = any(not each.name.startswith(DRAFT) for each in path.iterdir())
        else:
            is_taken = os.path.lexists(path)
        if is_taken:
            raise UsageError(f"{name} exists; choose another name")
        with suppress(FileExistsError):  # a file is in the way, which the next step says better
            path.parent.mkdir(parents=True, exist_ok=True)
    with room_for(path, 1):
        return path


@contextmanager
def room_for(path: Path, size: int) -> Iterator[None]:
    """Holds so many bytes of that disk during long work, so that its result will fit."""
    with writing(path):
        held = tempfile.TemporaryFile(dir=_home(path), buffering=0)  # noqa: SIM115
    with held:
        with writing(path):
            while size > 0:
                size -= held.write(os.urandom(min(size, 2**20)))  # which no disk can compress
        yield


def write_new(path: Path, data: bytes) -> None:
    """All of it or none, even after a kill, and never over another file."""
    with _draft_of(path) as draft:
        write_synced(draft, data)
        with suppress(OSError):  # some file systems have no links
            return path.hardlink_to(draft)
        if os.path.lexists(path):
            raise FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST))
        draft.rename(path)


def write_over(path: Path, data: bytes) -> None:
    """The file is at all times either the old one or the new."""
    if path.exists() and not path.is_file():  # such as /dev/stdout
        return append_to(path, data)
    with _draft_of(path := path.resolve() if path.is_symlink() else path) as draft:
        write_synced(draft, data)
        with suppress(OSError):
            shutil.copymode(path, draft)
        draft.replace(path)


def write_new_folder(path: Path, files: Mapping[str, bytes]) -> None:
    """All of it or none. An empty folder is kept, and gets its folders before its files."""
    with _draft_of(path) as draft:
        for name, data in files.items():
            (draft / name).parent.mkdir(parents=True, exist_ok=True)
            write_synced(draft / name, data)
        if path.is_dir():  # it may be a mount point, or a shell's working directory
            for each in sorted(draft.iterdir(), key=Path.is_file):
                each.rename(path / each.name)
        else:
            draft.rename(path)


def append_to(path: Path, data: bytes) -> None:
    """A disk that fills leaves none of it."""
    with writing(path), path.open("ab", buffering=0) as file:
        size, rest = os.fstat(file.fileno()).st_size, memoryview(data)
        try:
            while rest:
                rest = rest[file.write(rest) :]
        except OSError:
            with suppress(OSError):
                file.truncate(size)
            raise


def write_synced(path: Path, data: bytes) -> None:
    with path.open("wb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


@contextmanager
def writing(name: str | Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise UsageError(f"cannot write {name}: {error.strerror}") from None


@contextmanager
def _draft_of(path: Path) -> Iterator[Path]:
    draft = _home(path) / f"{DRAFT}{secrets.token_hex(4)}"
    try:
        with writing(path):
            draft.parent.mkdir(exist_ok=True)
            yield draft
    finally:
        shutil.rmtree(draft, ignore_errors=True)
        with suppress(OSError):
            draft.unlink()


def _home(path: Path) -> Path:
    return path if path.is_dir() else path.parent


def read_text(path: Path, limit: int) -> str:
    """`limit` is in bytes."""
    return decode(read_bytes(path, limit))


def read_bytes(path: Path, limit: int) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}") from error
    if len(data) > limit:
        raise UsageError(f"{path} is larger than the limit of {limit / 2**20:g} MiB")
    return data


def decode(data: bytes) -> str:
    """From UTF-8, UTF-16 or a Western code page, with plain line ends."""
    from bs4.dammit import UnicodeDammit  # slow to load, and most commands read no file

    logging.getLogger("bs4.dammit").disabled = True  # it takes an empty file for a failure
    read = UnicodeDammit(data, user_encodings=[json.detect_encoding(data), "cp1252", "latin-1"])
    return re.sub("\r\n?", "\n", read.unicode_markup or "")


def as_utf8(text: str) -> bytes:
    """For the native core. A command line may hold bytes that are no letters."""
    return text.encode(errors="replace")


def suggestion(word: str, choices: Iterable[str]) -> str:
    """Ends an error message about `word` with the closest choice, or else with all of them."""
    choices = list(choices)
    if closest := difflib.get_close_matches(word.lower(), choices, n=1):
        return f"did you mean {closest[0]}?"
    return f"choose from: {', '.join(choices)}" if choices else "there are none"
