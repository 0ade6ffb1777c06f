"""What the commands' output has in common."""

import contextlib
import json
import time
from collections.abc import Callable, Iterator
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from rich.console import Console
    from rich.table import Table

LINE_SECONDS = 10.0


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


def print_json(result: Any) -> None:
    print(json.dumps(result, default=asdict, allow_nan=False))


def table(first: str, *rest: str) -> "Table":
    """Names, and then columns of figures."""
    from rich import box
    from rich.table import Column, Table

    columns = (Column(name, justify="right", no_wrap=True) for name in rest)
    return Table(Column(first, overflow="fold"), *columns, box=box.SIMPLE_HEAD, pad_edge=False)


def print_summary(headline: str, parts: dict[str, str]) -> None:
    console = plain_console()
    console.print(printable(headline), style="bold", soft_wrap=True)
    for heading, text in parts.items():
        console.print(printable(f"  {heading}: {text}"), soft_wrap=True)


def clock(seconds: float) -> str:
    minutes, seconds = divmod(round(seconds), 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}:{minutes:02}:{seconds:02}" if hours else f"{minutes}:{seconds:02}"


def listed(values: dict[str, float]) -> str:
    return ", ".join(f"{name} {value:.2f}" for name, value in values.items())


def printable(text: str) -> str:
    """Without the control characters by which a name in someone's file could drive a terminal."""
    return "".join(letter if letter.isprintable() else "?" for letter in text)
