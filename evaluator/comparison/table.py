"""A comparison's curves as CSV."""

import csv
import io
from pathlib import Path

from sparring.evaluator.comparison.findings import Comparison
from sparring.text import write_over

COLUMNS = ("group", "run", "seed", "checkpoint", "cpu_seconds", "elo", "low", "high", "gpu_seconds")
FORMULA_STARTS = ("=", "+", "-", "@")


def write_table(path: Path, result: Comparison) -> None:
    text = io.StringIO(newline="")
    # Quoted, or a spreadsheet that splits at semicolons could find a formula after one.
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    csv.writer(text).writerow(COLUMNS)
    for curve in result.curves:
        names = _as_text(curve.group), _as_text(curve.run), curve.seed
        for point in curve.points:
            figures = point.cpu_seconds, point.elo, point.low, point.high, point.gpu_seconds
            writer.writerow([*names, point.checkpoint, *(round(x, 1) for x in figures)])
    write_over(path, text.getvalue().encode(errors="replace"))


def _as_text(cell: str) -> str:
    """A spreadsheet runs a cell that begins like a formula, unless an apostrophe comes first."""
    return f"'{cell}" if cell.lstrip().startswith(FORMULA_STARTS) else cell
