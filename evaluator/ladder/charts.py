"""The ladder page's charts, as SVG text."""

import io
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, PercentFormatter

from sparring.evaluator.ladder.alarms import COLLAPSED_VARIETY
from sparring.evaluator.ladder.analysis import Ladder
from sparring.evaluator.ladder.words import holding
from sparring.evaluator.pages.phrases import short_duration
from sparring.heartbeat import beat

# Okabe and Ito's colours, which stay apart for colour-blind readers.
BLUE, ORANGE, GREEN, PURPLE, RED = PALETTE = "#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00"
GREY = "#777777"
OVER_GRID = 1.6  # Matplotlib draws the grid at 1.5, and curves at 2
MAX_POINTS = 400
MAX_MARKERS = 40
LEAST_ROOM = 700  # Elo, above and below the league curve
WIDE, NARROW, SMALL = (9.6, 4.4), (3.6, 3.9), (3.9, 2.5)  # inches; a phone is about 3.6 across
FLATTER = 0.75  # of those heights, for a chart with one curve
LABELS_ACROSS_AN_INCH = 1.3
STYLE: Any = {
    "svg.fonttype": "none",
    "font.family": "sans-serif",
    "font.size": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#999999",
    "axes.grid": True,
    "axes.prop_cycle": cycler(color=[BLUE, ORANGE, GREEN, PURPLE]),
    "grid.color": "#e8e8e8",
    "legend.frameon": False,
}
CURVES = (
    ("league", "against the league", BLUE, "-"),
    ("direct", "between checkpoints", ORANGE, "-"),
    ("home", "the same, from the start position", PURPLE, "--"),
)


@dataclass
class Chart:
    title: str
    caption: str
    svg: str = ""


def elo_chart(ladder: Ladder, inches: tuple[float, float]) -> Chart | None:
    points = [point for point in ladder.checkpoints if not point.abandoned]
    if not any(point.league or point.direct for point in points):
        return None
    chart = Chart(
        "Elo",
        "Believe the league curve. The others add up each checkpoint's lead over earlier ones, so "
        "they drift, and usually overstate. What the league does not confirm is no gain against "
        "anyone else, and raises an alarm once it is beyond chance. Bands are 95%.",
    )
    with drawing(chart, inches, "checkpoint") as axes:
        for curve, label, colour, dashes in CURVES:
            rated = [(p.checkpoint, *vars(r).values()) for p in points if (r := getattr(p, curve))]
            if rated:
                x, elo, low, high = np.transpose(rated)
                axes.plot(x, elo, dashes, color=colour, label=label, **_marks(len(x)))
                axes.fill_between(x, low, high, color=colour, alpha=0.15, linewidth=0)
        elos = {point: point.league.elo for point in ladder.checkpoints if point.league}
        if left := [(point.checkpoint, elo) for point, elo in elos.items() if point.abandoned]:
            axes.plot(*np.transpose(left), "x", color=GREY, label="rolled back")
        for point, elo in elos.items():
            if point.checkpoint == ladder.best:
                axes.plot(ladder.best, elo, "*", color=BLUE, markersize=14, label="best")
        kinds = {alarm.kind for alarm in ladder.alarms}
        league = [point.league.elo for point in points if point.league]
        if league and "hollow_climb" not in kinds:
            # In a long run the other curves drift so far that they would flatten this one.
            # They are shown whole only when their gap from it has raised an alarm.
            room, (bottom, top) = max(LEAST_ROOM, np.ptp(league) / 2), axes.get_ylim()
            axes.set_ylim(max(bottom, min(league) - room), min(top, max(league) + room))
        _mark_alarms(axes, ladder, kinds)
        _label_times(axes, {p.checkpoint: p.seconds for p in points if p.seconds}, inches)
        columns = 5 if inches == WIDE else 1
        axes.figure.legend(loc="outside lower center", ncols=columns, columnspacing=1.2)
    return chart


def exploitability_chart(ladder: Ladder, inches: tuple[float, float]) -> Chart | None:
    found = {p.checkpoint: p.exploitability for p in ladder.checkpoints if p.exploitability}
    points = [p for p in ladder.checkpoints if p.checkpoint in found and not p.abandoned]
    if not points:
        return None
    numbers = [point.checkpoint for point in points]
    middle, low, high = np.transpose([found[number].as_counted() for number in numbers])
    unit = "in a game" if found[numbers[0]].mbb_per_game is None else "in mbb a game"
    gain = f"gains against each checkpoint {unit}, as the mean over the seats."
    chart = Chart("Exploitability", f"What a best response {gain} It is exact. Lower is better.")
    if not all(found[number].exact for number in numbers):
        caveat = "The band is 95% for that gain, and the true exploitability may be far higher."
        chart = Chart("Exploitability: a lower bound", f"What an exploiter {gain} {caveat}")
    with drawing(chart, (inches[0], FLATTER * inches[1]), "checkpoint") as axes:
        axes.plot(numbers, middle, color=GREEN, **_marks(len(numbers)))
        axes.fill_between(numbers, low, high, color=GREEN, alpha=0.15, linewidth=0)
        if ladder.best in numbers:
            best = middle[numbers.index(ladder.best)]
            axes.plot(ladder.best, best, "*", color=GREEN, markersize=14, label="best")
            axes.legend()
        if middle.max() > 10 * middle.min() and low.min() > 0:
            axes.set_yscale("log")
            axes.yaxis.set_major_locator(LogLocator(subs=(1, 3)))
            axes.yaxis.set_major_formatter("{x:g}")
            axes.minorticks_off()
        else:
            axes.set_ylim(bottom=0)
        _mark_alarms(axes, ladder, {"exploitable"})
        _label_times(axes, {p.checkpoint: p.seconds for p in points if p.seconds}, inches)
    return chart


def checkpoint_charts(ladder: Ladder) -> Iterator[Chart]:
    points = [p for p in ladder.checkpoints if not p.abandoned and p.variety is not None]
    if not points:
        return
    numbers = [point.checkpoint for point in points]
    chart = Chart("Variety", "Games by the policy alone: the share that differ after the opening.")
    with drawing(chart, SMALL, "checkpoint") as axes:
        axes.plot(numbers, np.array([point.variety for point in points]), **_marks(len(points)))
        axes.axhline(COLLAPSED_VARIETY, color=GREY, linestyle=":")
        axes.set_ylim(0, 1.05)
        axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        _mark_alarms(axes, ladder, {"collapse"})
    yield chart
    if points[-1].endgame_error is None:
        return
    chart = Chart("Endgame error", "Solved endgames in which its first instinct spoils the result.")
    with drawing(chart, SMALL, "checkpoint") as axes:
        axes.plot(numbers, np.array([p.endgame_error for p in points]), **_marks(len(points)))
        axes.set_ylim(bottom=0)
        axes.yaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
        axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    yield chart


def progress_charts(rows: Sequence[dict[str, Any]]) -> Iterator[Chart]:
    rows = [row for row in rows[:: len(rows) // MAX_POINTS + 1] if row["losses"]]
    if not rows:
        return
    minutes = [row["seconds"] / 60 for row in rows]
    held_out = [row.get("held_out_losses", {}) for row in rows]
    chart = Chart("Losses", "On the run's own games, so they say little about strength.")
    if any(held_out):
        chart.caption += " Dotted lines are on held-out games, which it never trains on."
    with drawing(chart, SMALL, "minutes") as axes:
        for head in rows[-1]["losses"]:
            (line,) = axes.plot(minutes, [row["losses"].get(head) for row in rows], label=head)
            if any(held_out):
                axes.plot(minutes, [each.get(head) for each in held_out], ":", c=line.get_color())
        axes.set_ylim(bottom=0)
        axes.legend(ncols=2)
    yield chart
    chart = Chart("Throughput", "Games a second.")
    with drawing(chart, SMALL, "minutes") as axes:
        axes.plot(minutes, [row["games_per_second"] for row in rows])
        axes.set_ylim(bottom=0)
    yield chart


def _marks(points: int) -> dict[str, Any]:
    return {"marker": "o", "markersize": 3} if points <= MAX_MARKERS else {"linewidth": 0.9}


def _label_times(axes: Axes, seconds: dict[int, float], inches: tuple[float, float]) -> None:
    """Under each checkpoint's number, the time that it had trained."""
    if not seconds:
        return
    numbers, times = list(seconds), list(seconds.values())

    def label(number: float, _: object) -> str:
        time = short_duration(float(np.interp(number, numbers, times)))
        return f"{number:.0f}" + f"\n{time}" * bool(numbers[0] <= number <= numbers[-1])

    axes.locator_params("x", nbins=int(LABELS_ACROSS_AN_INCH * inches[0]))
    axes.xaxis.set_major_formatter(FuncFormatter(label))
    axes.set_xlabel("checkpoint, and time in training")


def _mark_alarms(axes: Axes, ladder: Ladder, kinds: set[str]) -> None:
    """Each at the checkpoint that raised it, with its number in the page's list.

    Alarms that are too close for a label each share one. Those that have cleared are grey.
    """
    left, right = axes.get_xlim()
    room = (right - left) / (LABELS_ACROSS_AN_INCH * axes.figure.bbox.width / axes.figure.dpi)
    numbers: dict[int, list[int]] = {}
    live = {ladder.alarms.index(alarm) + 1 for alarm in holding(ladder)}
    for i, alarm in enumerate(ladder.alarms, start=1):
        if alarm.kind in kinds:
            colour = RED if i in live else GREY
            axes.axvline(alarm.checkpoint, color=colour, linewidth=1, alpha=0.6, zorder=OVER_GRID)
            close = numbers and alarm.checkpoint - max(numbers) < room
            numbers.setdefault(max(numbers) if close else alarm.checkpoint, []).append(i)
    for checkpoint, (first, *more) in numbers.items():
        label, top = f"!{first}-{more[-1]}" if more else f"!{first}", axes.get_xaxis_transform()
        colour = RED if live & {first, *more} else GREY
        axes.text(checkpoint, 1.01, label, transform=top, color=colour, ha="center", weight="bold")


@contextmanager
def drawing(chart: Chart, inches: tuple[float, float], across: str) -> Iterator[Axes]:
    with matplotlib.rc_context(STYLE | {"svg.hashsalt": f"{chart.title} {inches}"}):
        figure = Figure(inches, layout="constrained")
        axes = figure.subplots()
        axes.set_xlabel(across)
        if across == "checkpoint":
            ticks = MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10], min_n_ticks=1)
            axes.xaxis.set_major_locator(ticks)
        yield axes
        text, no_metadata = io.StringIO(), dict.fromkeys(("Creator", "Date", "Format", "Type"))
        figure.savefig(text, format="svg", metadata=no_metadata)
    beat()
    chart.svg = text.getvalue()[text.getvalue().index("<svg") :]
