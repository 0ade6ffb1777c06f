"""Reads a History from anyone's results file."""

import csv
import io
import math
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from sparring.errors import UsageError
from sparring.evaluator.ladder.results import ANCHOR, History, Pairing, name_of, number_of
from sparring.run.evaluations import Exploitability
from sparring.text import read_text

COLUMNS = ("a", "b", "wins", "draws", "losses")
DRAWS = ("draw", "drawn", "ties", "tie")
MAX_FILE_BYTES = 2**23
MAX_PLAYERS = 1000
MAX_COUNT = 10**9


def from_file(path: Path) -> History:
    """Rows for the same two players add up, whichever way round they are written."""
    counts: dict[tuple[str, str], list[int]] = defaultdict(lambda: [0, 0, 0])
    spellings: dict[str, str] = {}
    figures: dict[int, Exploitability] = {}
    for line, cells in _rows(path):
        where = f"{path}, line {line}"
        a, b = (_player(cells[column], spellings, where) for column in COLUMNS[:2])
        if a == b:
            raise UsageError(f"{where}: {a} plays itself")
        for side, name in zip("ab", (a, b), strict=True):
            text = cells.get(column := f"{side}_exploitability")
            if text and (number := number_of(name)) is not None:
                figures[number] = _exploitability(text, column, where)
        row = [_count(cells.get(column, "0"), column, where) for column in COLUMNS[2:]]
        key, row = ((b, a), row[::-1]) if (b, a) in counts else ((a, b), row)
        counts[key] = [old + new for old, new in zip(counts[key], row, strict=True)]
    pairings = [Pairing.of_counts(*key, *row) for key, row in counts.items() if any(row)]
    if not pairings:
        raise UsageError(f"{path} holds no games")
    numbers = {number_of(name) for pairing in pairings for name in (pairing.a, pairing.b)}
    order = sorted(number for number in numbers if number is not None)
    return History(pairings, order, {spellings.get(ANCHOR, ANCHOR): 0.0}, exploitability=figures)


def _rows(path: Path) -> Iterator[tuple[int, dict[str, str]]]:
    """Line numbers, and cells by their column. Anything above the header is a title."""
    text = read_text(path, MAX_FILE_BYTES)
    for delimiter in ",;\t":
        reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
        try:
            for header in reader:
                header = [cell.strip().lower() for cell in header]
                if set(COLUMNS) - {"draws"} <= set(header):
                    break
            else:
                continue
        except csv.Error:
            continue
        if "draws" not in header:
            header = ["draws" if name in DRAWS else name for name in header]
        if "draws" not in header and (others := [n for n in header if n and n not in COLUMNS]):
            raise UsageError(
                f"{path} has no column named draws, and {others[0][:20]!r} may hold them; "
                "rename that column, or add one for the draws"
            )
        if repeated := [name for name in COLUMNS if header.count(name) > 1]:
            raise UsageError(f"{path}: the header has {repeated[0]} twice")
        try:
            for row in reader:
                cells = [cell.strip() for cell in row]
                if any(cells[len(header) :]):
                    raise csv.Error("more cells than the header has; quote a name that holds one")
                cells += [""] * (len(header) - len(cells))
                named = dict(zip(header, cells, strict=False))
                cells = [named.get(name, "") for name in COLUMNS]
                comment = row and row[0].startswith("#") and not cells[-1].isdigit()
                is_header = all(named[name].lower() == name for name in COLUMNS if name != "draws")
                if any(cells) and not comment and not is_header:
                    yield reader.line_num, named
        except csv.Error as error:
            raise UsageError(f"{path}, line {reader.line_num}: {error}") from None
        return
    raise UsageError(
        f"{path} has no header with the columns {','.join(COLUMNS)}; draws may be left out"
    )


def _player(text: str, spellings: dict[str, str], where: str) -> str:
    """Names that differ only in case or spacing are one player, spelled as it first was."""
    name = " ".join(unicodedata.normalize("NFKC", text).split())
    if not name:
        raise UsageError(f"{where}: a player has no name; remove any row of totals or notes")
    if (number := number_of(name)) is not None:
        name = name_of(number)
    name = spellings.setdefault(name.casefold(), name)
    if len(spellings) > MAX_PLAYERS:
        raise UsageError(f"{where}: more players than the limit of {MAX_PLAYERS:,}")
    return name


def _exploitability(text: str, column: str, where: str) -> Exploitability:
    with suppress(ValueError):
        if 0 <= (figure := float(text.replace(",", "."))) < math.inf:
            return Exploitability(figure, True, figure, figure)
    raise UsageError(f"{where}: {column} must be a number from 0 up, not {text[:20]!r}")


def _count(text: str, column: str, where: str) -> int:
    # 12.0 and 1.2E+01 are 12, but 1.000 and 1,000 could be one or a thousand.
    written = re.fullmatch(r"\+?[0-9]{1,10}([.,]00?|(\.[0-9]+)?[eE]\+?[0-9]{1,2})?", text)
    count = float(text.replace(",", ".")) if written else -1.0
    if not (count.is_integer() and 0 <= count <= MAX_COUNT):
        raise UsageError(
            f"{where}: {column} must be a whole number from 0 to {MAX_COUNT}, "
            f"without separators, not {text[:20]!r}"
        )
    return int(count)
