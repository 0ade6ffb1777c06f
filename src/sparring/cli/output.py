"""What the commands' output has in common."""

import json
from dataclasses import asdict
from typing import Any


def print_json(result: Any) -> None:
    print(json.dumps(result, default=asdict, allow_nan=False))


def clock(seconds: float) -> str:
    minutes, seconds = divmod(round(seconds), 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}:{minutes:02}:{seconds:02}" if hours else f"{minutes}:{seconds:02}"


def listed(values: dict[str, float]) -> str:
    return ", ".join(f"{name} {value:.2f}" for name, value in values.items())


def printable(text: str) -> str:
    """Without the control characters by which a name in someone's file could drive a terminal."""
    return "".join(letter if letter.isprintable() else "?" for letter in text)
