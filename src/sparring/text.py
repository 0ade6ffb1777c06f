"""Reads the text files that users write, and helps with the names they mistype."""

import codecs
import difflib
import os
from collections.abc import Iterable
from pathlib import Path

from sparring.errors import UsageError


def user_path(name: str | Path) -> Path:
    """With `~` expanded, and safe to ask about."""
    path = Path(os.path.expanduser(name))  # noqa: PTH111 - pathlib's raises on an unknown user
    try:
        path.exists()
    except OSError as error:
        raise UsageError(f"cannot use {str(name)[:80]}: {error.strerror}") from None
    return path


def read_text(path: Path, limit: int) -> str:
    """The file's text with plain line ends. `limit` is in bytes."""
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}") from error
    if len(data) > limit:
        raise UsageError(f"{path} is larger than the limit of {limit / 2**20:g} MiB")
    utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        text = data.decode("utf-16" if utf16 else "utf-8-sig")
    except UnicodeDecodeError:
        text = data.decode("latin-1")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def suggestion(word: str, choices: Iterable[str]) -> str:
    """Ends an error message about `word` with the closest choice, or else with all of them."""
    choices = list(choices)
    if closest := difflib.get_close_matches(word.lower(), choices, n=1):
        return f"did you mean {closest[0]}?"
    return f"choose from: {', '.join(choices)}" if choices else "there are none"
