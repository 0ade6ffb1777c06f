"""What the commands' output has in common."""

import json
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from rich.table import Table


def print_json(result: Any) -> None:
    print(json.dumps(result, default=asdict, allow_nan=False))


def table(first: str, *rest: str) -> "Table":
    """Names, and then columns of figures."""
    from rich import box
    from rich.table import Column, Table

    columns = (Column(name, justify="right", no_wrap=True) for name in rest)
    return Table(Column(first, overflow="fold"), *columns, box=box.SIMPLE_HEAD, pad_edge=False)


def print_summary(headline: str, parts: dict[str, str]) -> None:
    from rich.console import Console

    console = Console(markup=False, emoji=False, highlight=False, soft_wrap=True)
    console.print(printable(headline), style="bold")
    for heading, text in parts.items():
        console.print(printable(f"  {heading}: {text}"))


def clock(seconds: float) -> str:
    minutes, seconds = divmod(round(seconds), 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}:{minutes:02}:{seconds:02}" if hours else f"{minutes}:{seconds:02}"


def listed(values: dict[str, float]) -> str:
    return ", ".join(f"{name} {value:.2f}" for name, value in values.items())


def printable(text: str) -> str:
    """Without the control characters by which a name in someone's file could drive a terminal."""
    return "".join(letter if letter.isprintable() else "?" for letter in text)
