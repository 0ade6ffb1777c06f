"""The ladder of a run or of a results file, and the files that a live run keeps it in."""

import logging
from dataclasses import replace
from pathlib import Path

from sparring.errors import UsageError
from sparring.evaluator.ladder.analysis import Ladder, analyse
from sparring.evaluator.ladder.results import History
from sparring.evaluator.ladder.sources import from_evaluations, from_file
from sparring.run.arena import read_evaluations
from sparring.run.checkpoints import Warn
from sparring.run.exploration import read_raises
from sparring.run.folder import RunFolder
from sparring.run.metrics import read_metrics
from sparring.run.verdict import Verdict, write_verdict
from sparring.storage import is_remote
from sparring.text import user_path

PAGE_FILE = "ladder.html"


def ladder(source: str | Path, *, html: str | Path | None = None) -> Ladder:
    """Ratings, cycles and alarms for a run or a results file; `html` is a page to write."""
    path = user_path(source)
    if not (is_remote(source) or path.exists()):
        raise UsageError(f"no run or results file named {source}")
    run = RunFolder.existing(source) if is_remote(source) or path.is_dir() else None
    history = _history(run, logging.getLogger("sparring").warning) if run else from_file(path)
    result = _among_kept(analyse(history), run) if run else analyse(history)
    if html is not None:
        if user_path(html).resolve() == path.resolve():
            raise UsageError(f"the page would overwrite {source}; give --html another name")
        _replace_page(user_path(html), _page(path.resolve().name, history, result, run))
    return result


def review(run: RunFolder, *, live: bool) -> Verdict:
    """Brings the run's verdict and page up to date. Only its coordinator may ask for this."""
    history = _history(run, lambda _: None)  # the coordinator has already named damaged files
    result = _among_kept(analyse(history), run)
    verdict = Verdict(
        preference=result.preference,
        league_elo={p.checkpoint: p.league.elo for p in result.checkpoints if p.league},
        alarms=result.alarms,
        league_outgrown=result.league_outgrown,
    )
    write_verdict(run.storage, verdict)
    page = _page(run.name, history, result, run, live=live)
    run.storage.write(PAGE_FILE, page.encode())
    return verdict


def _replace_page(path: Path, page: str) -> None:
    """An earlier page is replaced, but a slip of the hand must not cost a run's file."""
    try:
        if path.is_file() and path.suffix.lower() not in (".html", ".htm") and path.stat().st_size:
            raise UsageError(f"the page would overwrite {path}; give --html a name ending in .html")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(page, encoding="utf-8")
    except OSError as error:
        raise UsageError(f"cannot write {path}: {error.strerror}") from None


def _among_kept(result: Ladder, run: RunFolder) -> Ladder:
    """Later games may favour a checkpoint that thinning has deleted, but it cannot be the best."""
    kept = set(run.checkpoints.numbers())
    preference = tuple(number for number in result.preference if number in kept)
    return replace(result, preference=preference, best=preference[0]) if preference else result


def _history(run: RunFolder, warn: Warn) -> History:
    return from_evaluations(read_evaluations(run.storage, warn))


def _page(
    title: str, history: History, result: Ladder, run: RunFolder | None, live: bool = False
) -> str:
    from sparring.evaluator.ladder.page import render_page  # Matplotlib is slow to load

    if run is None:
        return render_page(title, history, result)
    progress = list(read_metrics(run.storage, "progress"))
    return render_page(
        title, history, result, progress, read_raises(run.storage, lambda _: None), live
    )
