"""The comparison as a page."""

from dataclasses import dataclass

import numpy as np
from matplotlib.ticker import LogLocator, NullFormatter, StrMethodFormatter

from sparring.evaluator.comparison import words
from sparring.evaluator.comparison.findings import Comparison
from sparring.evaluator.comparison.groups import ran_with
from sparring.evaluator.ladder.charts import GREY, NARROW, OVER_GRID, PALETTE, WIDE, Chart, drawing
from sparring.evaluator.pages import render
from sparring.evaluator.pages.phrases import counted

COLOURS = (*PALETTE, "#56b4e9", "#333333")
MARKERS = {"o": "●", "s": "■", "^": "▲", "D": "◆", "v": "▼"}  # Matplotlib's, and the key's
DASHES = ((), (4, 2), (1, 1.5), (6, 2, 1, 2))  # lengths of line and gap, in line widths
SPREAD = 0.03  # of the time, by which the outermost runs are drawn aside


@dataclass(frozen=True)
class Look:
    colour: str
    marker: str
    dashes: tuple[float, ...]


def looks_of(result: Comparison) -> dict[str, Look]:
    """By run. Groups differ in colour, and their seeds in dashes and marker.

    With only one group, the colours are free to tell its seeds apart too.
    """
    looks = {}
    for i, group in enumerate(result.groups):
        for j, run in enumerate(group.runs):
            colour = COLOURS[(i if result.differences else j) % len(COLOURS)]
            looks[run] = Look(colour, [*MARKERS][(i + j) % len(MARKERS)], DASHES[j % len(DASHES)])
    return looks


def render_page(result: Comparison) -> str:
    """The key is in the page, since long names would not fit in a chart on a phone."""
    looks = looks_of(result)
    return render(
        "compare.html",
        title=f"{counted(len(result.curves), 'run')} of {result.game}",
        headline=words.headline(result),
        summary=words.summary(result),
        result=result,
        words=words,
        looks=looks,
        markers=MARKERS,
        charts={"roomy": _chart(result, looks, WIDE), "narrow": _chart(result, looks, NARROW)},
        ran_with=ran_with,
    )


def _chart(result: Comparison, looks: dict[str, Look], inches: tuple[float, float]) -> Chart:
    chart = Chart(f"Elo against {result.equal} time", "")
    unit, size = ("minutes", 60) if result.seconds >= 120 else ("seconds", 1)
    # Seeds save at the same times, so their error bars would lie on top of each other.
    shifts = 1 + SPREAD * (len(looks) > 1) * np.linspace(-1, 1, len(looks))
    with drawing(chart, inches, f"{result.equal} {unit}") as axes:
        for curve, shift in zip(result.curves, shifts, strict=True):
            look = looks[curve.run]
            points = [(p.seconds(result.equal) / size, p.elo, p.high - p.elo) for p in curve.points]
            x, elo, half = np.transpose(points)
            style = (0, look.dashes) if look.dashes else "-"
            axes.plot(x * shift, elo, c=look.colour, marker=look.marker, ms=5, lw=1.5, ls=style)
            axes.errorbar(x * shift, elo, half, fmt="none", color=look.colour, alpha=0.35)
        axes.axvline(result.seconds / size, color=GREY, linewidth=0.8, zorder=OVER_GRID)
        axes.set_xscale("log")
        left, right = axes.get_xlim()
        axes.set_xlim(left / 1.3, right * 1.3)  # room for a labelled tick, however short the runs
        axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if right < 300 * left else (1,)))
        axes.xaxis.set_major_formatter(StrMethodFormatter("{x:g}"))
        axes.xaxis.set_minor_formatter(NullFormatter())
    return chart
