"""What the commands' output has in common."""

import atexit
import contextlib
import ctypes
import json
import os
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import asdict
from typing import TYPE_CHECKING, Any, TextIO

from sparring.run.blinds import written_mbb

if TYPE_CHECKING:
    from rich.console import Console
    from rich.table import Table

LINE_SECONDS = 10.0

_answers: list[TextIO] = []


def plain_console(*, stderr: bool = False) -> "Console":
    """It prints users' text as it is, where rich would read markup in it."""
    from rich.console import Console

    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


@contextlib.contextmanager
def reporting(first: str) -> Iterator[Callable[[str], None]]:
    """Long work's progress, on stderr: a spinner on a terminal, and else a line now and then."""
    from rich.text import Text

    console, shown = plain_console(stderr=True), time.monotonic()

    def show(text: str) -> None:
        nonlocal shown
        if console.is_interactive:
            spinner.update(Text(printable(text)))
        elif time.monotonic() - shown >= LINE_SECONDS:
            shown = time.monotonic()
            with contextlib.suppress(OSError):  # a closed pipe is no reason to stop
                print(printable(text), file=console.file, flush=True)

    with console.status(first) as spinner:
        yield show


@contextlib.contextmanager
def answering() -> Iterator[TextIO]:
    """Keeps standard output for what a program is to read, which goes to the stream yielded.

    Anything else that is written there, as by a game's print or printf, goes to standard error.
    """
    with contextlib.ExitStack() as stack:
        (answers := sys.stdout).flush()
        kept = stack.enter_context(os.fdopen(os.dup(1), "w", encoding="utf-8"))
        os.dup2(2, 1)
        stack.callback(os.dup2, kept.fileno(), 1)
        stack.callback(ctypes.CDLL(None).fflush, None)
        stack.callback(answers.flush)
        stack.callback(atexit.register, os.dup2, 2, 1)  # a game may also print as Python ends
        stack.enter_context(contextlib.redirect_stdout(sys.stderr))
        _answers.append(kept if answers is sys.__stdout__ else answers)
        stack.callback(_answers.pop)
        yield _answers[-1]


def print_json(result: Any) -> None:
    text = json.dumps(result, default=asdict, allow_nan=False)
    print(text, file=_answers[-1] if _answers else sys.stdout, flush=True)


def table(first: str, *rest: str) -> "Table":
    """Names, and then columns of figures."""
    from rich import box
    from rich.table import Column, Table

    columns = (Column(name, justify="right", no_wrap=True) for name in rest)
    return Table(Column(first, overflow="fold"), *columns, box=box.SIMPLE_HEAD, pad_edge=False)


def say(text: str, style: str | None = None) -> None:
    plain_console().print(printable(text), style=style, soft_wrap=True)


def print_summary(headline: str, parts: dict[str, str]) -> None:
    say(headline, "bold")
    for heading, text in parts.items():
        say(f"  {heading}: {text}")


def clock(seconds: float) -> str:
    minutes, seconds = divmod(round(seconds), 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}:{minutes:02}:{seconds:02}" if hours else f"{minutes}:{seconds:02}"


def listed(values: dict[str, float]) -> str:
    return ", ".join(
        f"{name} {value:{'.2f' if value >= 0.1 else '.2g'}}" for name, value in values.items()
    )


def exploitable_by(figure: float, exact: bool | None, mbb: float | None = None) -> str:
    """A checkpoint's exploitability, which is a lower bound unless it is exact."""
    size = f"{figure:.3g}" if mbb is None else f"{written_mbb(mbb)} mbb"
    return size if exact else f"at least {size}"


def printable(text: str) -> str:
    """Without the control characters by which a name in someone's file could drive a terminal."""
    return "".join(letter if letter.isprintable() else "?" for letter in text)
