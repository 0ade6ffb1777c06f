"""Reads a History from a run's evaluations, or from anyone's results file."""

import csv
import io
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from sparring.errors import UsageError
from sparring.evaluator.ladder.results import ANCHOR, History, Pairing, name_of, number_of
from sparring.leagues import FROZEN
from sparring.run.arena import Evaluation
from sparring.text import read_text

COLUMNS = ("a", "b", "wins", "draws", "losses")
MAX_FILE_BYTES = 2**23
MAX_PLAYERS = 1000
MAX_COUNT = 10**9


def from_evaluations(
    evaluations: Sequence[Evaluation], ancestors: Sequence[int] | None = None
) -> History:
    """Only those at the newest one's simulations are used: the others would not compare.

    `ancestors` are all of the newest one's, nearest first, if they are known.
    """
    evaluations = [each for each in evaluations if each.simulations == evaluations[-1].simulations]
    newest = evaluations[-1].anchors if evaluations else {}
    anchors = dict(newest)

    def as_it_was(opponent: str, evaluation: Evaluation) -> str:
        """An upgrade may put a stronger network behind a name. The earlier one stays apart."""
        rating = evaluation.anchors.get(opponent)
        if rating is None:
            may_differ = (
                opponent.partition(":")[0].lower() in FROZEN and evaluation.anchors != newest
            )
            return f"{opponent} (before an upgrade)" if may_differ else opponent
        if anchors.setdefault(opponent, rating) != rating:
            anchors[opponent := f"{opponent} (when rated {rating:g})"] = rating
        return opponent

    def pairings(part: str) -> list[Pairing]:
        return [
            Pairing.of_pairs(name_of(each.checkpoint), as_it_was(opponent, each), games)
            for each in evaluations
            for opponent, games in getattr(each, part).items()
        ]

    # Back from the newest, which leaves out a branch abandoned by `resume --from`.
    by_number = {each.checkpoint: each for each in evaluations}
    line: list[Evaluation] = []
    at = evaluations[-1] if evaluations else None
    while at:
        line.append(at)
        earlier = ancestors or at.ancestors
        at = next((by_number[n] for n in earlier if n in by_number and n < at.checkpoint), None)
    return History(
        pairings=pairings("league") + pairings("direct"),
        line=[each.checkpoint for each in reversed(line)],
        anchors=anchors,
        home_pairings=pairings("home"),
        policy_pairings=pairings("policy_only"),
        variety={each.checkpoint: each.variety for each in evaluations},
        endgame_error={each.checkpoint: each.endgame_error for each in evaluations},
        rematches=[
            Pairing.of_pairs(rematch.a, as_it_was(rematch.b, each), rematch.games)
            for each in evaluations
            for rematch in each.rematches
        ],
    )


def from_file(path: Path) -> History:
    """Rows for the same two players add up, whichever way round they are written."""
    counts: dict[tuple[str, str], list[int]] = defaultdict(lambda: [0, 0, 0])
    spellings: dict[str, str] = {}
    for line, (*names, wins, draws, losses) in _rows(path):
        where = f"{path}, line {line}"
        a, b = (_player(name, spellings, where) for name in names)
        if a == b:
            raise UsageError(f"{where}: {a} plays itself")
        row = [
            _count(*cell, where) for cell in zip((wins, draws, losses), COLUMNS[2:], strict=True)
        ]
        key, row = ((b, a), row[::-1]) if (b, a) in counts else ((a, b), row)
        counts[key] = [old + new for old, new in zip(counts[key], row, strict=True)]
    pairings = [Pairing.of_counts(*key, *row) for key, row in counts.items() if any(row)]
    if not pairings:
        raise UsageError(f"{path} holds no games")
    numbers = {number_of(name) for pairing in pairings for name in (pairing.a, pairing.b)}
    order = sorted(number for number in numbers if number is not None)
    return History(pairings, order, {spellings.get(ANCHOR, ANCHOR): 0.0})


def _rows(path: Path) -> Iterator[tuple[int, list[str]]]:
    """Line numbers and cells in the order of COLUMNS. Anything above the header is a title."""
    text = read_text(path, MAX_FILE_BYTES)
    for delimiter in ",;\t":
        reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
        try:
            for header in reader:
                if set(COLUMNS) <= set(header := [cell.strip().lower() for cell in header]):
                    break
            else:
                continue
        except csv.Error:
            continue
        if repeated := [name for name in COLUMNS if header.count(name) > 1]:
            raise UsageError(f"{path}: the header has {repeated[0]} twice")
        try:
            for row in reader:
                cells = [cell.strip() for cell in row]
                if any(cells[len(header) :]):
                    raise csv.Error("more cells than the header has; quote a name that holds one")
                cells += [""] * (len(header) - len(cells))
                cells = [cells[header.index(name)] for name in COLUMNS]
                comment = row and row[0].startswith("#") and not cells[-1].isdigit()
                if any(cells) and not comment and tuple(map(str.lower, cells)) != COLUMNS:
                    yield reader.line_num, cells
        except csv.Error as error:
            raise UsageError(f"{path}, line {reader.line_num}: {error}") from None
        return
    raise UsageError(f"{path} has no header with the columns {','.join(COLUMNS)}")


def _player(text: str, spellings: dict[str, str], where: str) -> str:
    """Names that differ only in case or spacing are one player, spelled as it first was."""
    name = " ".join(unicodedata.normalize("NFKC", text).split())
    if not name:
        raise UsageError(f"{where}: a player has no name")
    if (number := number_of(name)) is not None:
        name = name_of(number)
    name = spellings.setdefault(name.casefold(), name)
    if len(spellings) > MAX_PLAYERS:
        raise UsageError(f"{where}: more players than the limit of {MAX_PLAYERS:,}")
    return name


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
