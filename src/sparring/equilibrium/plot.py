"""Exploitability against iterations, as a picture."""

import io
from collections.abc import Sequence


def plot_curve(points: Sequence[tuple[int, float]], title: str) -> bytes:
    """A PNG file. A scale that spans a wide range is logarithmic."""
    from matplotlib.figure import Figure

    iterations, exploitability = zip(*points, strict=True)
    figure = Figure(figsize=(7, 3.8), layout="constrained")
    axes = figure.subplots()
    axes.plot(iterations, exploitability, marker="o", markersize=3, clip_on=False)
    axes.set(xlabel="iterations", ylabel="exploitability")
    axes.set_title(title, parse_math=False)
    if iterations[-1] > 100:
        axes.set_xscale("log")
    if max(exploitability) > 10 * min(exploitability) > 0:
        axes.set_yscale("log")
    else:
        axes.set_ylim(bottom=0)
    axes.grid(alpha=0.3)
    figure.savefig(picture := io.BytesIO(), format="png", dpi=110)
    return picture.getvalue()
