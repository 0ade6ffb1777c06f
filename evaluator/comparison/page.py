"""The comparison as a page."""

import itertools

import numpy as np
from matplotlib.ticker import LogLocator, NullFormatter, StrMethodFormatter

from sparring.evaluator.comparison import words
from sparring.evaluator.comparison.findings import Comparison
from sparring.evaluator.comparison.groups import ran_with
from sparring.evaluator.ladder.charts import NARROW, PALETTE, WIDE, Chart, drawing
from sparring.evaluator.pages import render

COLOURS = (*PALETTE, "#56b4e9", "#333333")
MARKERS = {"o": "●", "s": "■", "^": "▲", "D": "◆", "v": "▼"}  # Matplotlib's, and the key's


def render_page(result: Comparison) -> str:
    """The key is in the page's table, since long names would not fit in a chart on a phone."""
    looks = zip(itertools.cycle(COLOURS), itertools.cycle(MARKERS))
    styles = {group.name: look for group, look in zip(result.groups, looks, strict=False)}
    return render(
        "compare.html",
        title=f"{len(result.curves)} run{'s' * (len(result.curves) > 1)} of {result.game}",
        headline=words.headline(result),
        summary={},
        result=result,
        words=words,
        marks={name: (colour, MARKERS[marker]) for name, (colour, marker) in styles.items()},
        charts={"roomy": _chart(result, styles, WIDE), "narrow": _chart(result, styles, NARROW)},
        ran_with=ran_with,
    )


def _chart(
    result: Comparison, styles: dict[str, tuple[str, str]], inches: tuple[float, float]
) -> Chart:
    chart = Chart(f"Elo against {result.equal} time", "")
    unit, size = ("minutes", 60) if result.seconds >= 120 else ("seconds", 1)
    with drawing(chart, inches, f"{result.equal} {unit}") as axes:
        for curve in result.curves:
            colour, marker = styles[curve.group]
            points = [(p.seconds(result.equal) / size, p.elo, p.high - p.elo) for p in curve.points]
            x, elo, half = np.transpose(points)
            axes.plot(x, elo, color=colour, marker=marker, markersize=5, linewidth=1.3)
            axes.errorbar(x, elo, half, fmt="none", color=colour, alpha=0.35)
        axes.axvline(result.seconds / size, color="#777777", linestyle=":", zorder=1)
        axes.set_xscale("log")
        left, right = axes.get_xlim()
        axes.set_xlim(left / 1.3, right * 1.3)  # room for a labelled tick, however short the runs
        axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if right < 300 * left else (1,)))
        axes.xaxis.set_major_formatter(StrMethodFormatter("{x:g}"))
        axes.xaxis.set_minor_formatter(NullFormatter())
    return chart
