"""A comparison's curves as CSV."""

import csv
from pathlib import Path

from sparring.errors import UsageError
from sparring.evaluator.comparison.findings import Comparison

COLUMNS = ("group", "run", "seed", "checkpoint", "cpu_seconds", "elo", "low", "high", "gpu_seconds")
FORMULA_STARTS = ("=", "+", "-", "@")


def check_table_path(path: Path) -> None:
    """An earlier table is replaced, but a slip of the hand must not cost a run's file."""
    try:
        if path.is_dir():
            raise UsageError(f"cannot write {path}: it is a folder")
        if path.is_file() and path.suffix.lower() != ".csv" and path.stat().st_size:
            raise UsageError(f"the table would overwrite {path}; give --csv a name ending in .csv")
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise UsageError(f"cannot write {path}: {error.strerror}") from None


def write_table(path: Path, result: Comparison) -> None:
    try:
        with path.open("w", encoding="utf-8", errors="replace", newline="") as file:
            # Quoted, or a spreadsheet that splits at semicolons could find a formula after one.
            writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
            csv.writer(file).writerow(COLUMNS)
            for curve in result.curves:
                names = _as_text(curve.group), _as_text(curve.run), curve.seed
                for point in curve.points:
                    figures = point.cpu_seconds, point.elo, point.low, point.high, point.gpu_seconds
                    writer.writerow([*names, point.checkpoint, *(round(x, 1) for x in figures)])
    except OSError as error:
        raise UsageError(f"cannot write {path}: {error.strerror}") from None


def _as_text(cell: str) -> str:
    """A spreadsheet runs a cell that begins like a formula, unless an apostrophe comes first."""
    return f"'{cell}" if cell.lstrip().startswith(FORMULA_STARTS) else cell
