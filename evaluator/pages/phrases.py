"""Figures and lists as every report writes them, on its page and in the terminal."""

from collections.abc import Sequence

MOST_NAMED = 3  # in a sentence
SHORT_UNITS = {"hours": "h", "minutes": "min", "seconds": "s"}


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def named(names: Sequence[str]) -> str:
    """Such as `a, b and c`, or `a, b, c and 2 more`."""
    *first, last = names
    if len(names) > MOST_NAMED + 1:
        first, last = first[:MOST_NAMED], f"{len(names) - MOST_NAMED} more"
    return f"{', '.join(first)} and {last}" if first else last


def percent(share: float) -> str:
    """Finer near the ends, so that only a clean sweep reads as 0% or 100%."""
    if share in (0, 1) or 0.1 <= round(share, 3) <= 0.9:
        return f"{share:.0%}"
    return f"{min(max(share, 0.001), 0.999):.1%}"


def interval(low: float, high: float) -> str:
    return f"{round(low)} to {round(high)}"


def elo_gap(elo: float, low: float, high: float) -> str:
    return f"{round(elo)} Elo (95%: {interval(low, high)})"


def in_unit(seconds: float) -> tuple[str, str]:
    for unit, size in (("hours", 3600), ("minutes", 60)):
        if seconds >= 2 * size:
            return f"{seconds / size:,.1f}", unit
    return f"{seconds:.3g}", "seconds"


def short_duration(seconds: float) -> str:
    """For a table's cell."""
    figure, unit = in_unit(seconds)
    return f"{figure} {SHORT_UNITS[unit]}" if seconds else "0"
