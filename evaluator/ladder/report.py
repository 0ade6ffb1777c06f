"""The ladder of a run or of a results file, and the files that a live run keeps it in."""

import logging
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from sparring.errors import DamagedError, UsageError
from sparring.evaluator.ladder.analysis import Ladder, analyse
from sparring.evaluator.ladder.evaluations import Scored, from_scored
from sparring.evaluator.ladder.results import History
from sparring.evaluator.ladder.sources import from_file
from sparring.evaluator.pages import write_page
from sparring.games import registry
from sparring.run.checkpoints import Warn
from sparring.run.evaluations import each_evaluation, evaluated_numbers
from sparring.run.folder import RunFolder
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
    result = analyse(history, run.checkpoints.numbers(), _game(run)) if run else analyse(history)
    if html is not None:
        if user_path(html).resolve() == path.resolve():
            raise UsageError(f"the page would overwrite {source}; give --html another name")
        write_page(user_path(html), draw_page(path.resolve().name, history, result, run))
    return result


def review(run: RunFolder, *, live: bool, known: dict[int, Scored] | None = None) -> Verdict:
    """Brings the run's verdict and page up to date. The caller must hold the run's lock.

    `known` keeps what has been read, from one call to the next.
    """
    history = _history(run, lambda _: None, known)  # `ladder` names damaged files
    result = analyse(history, run.checkpoints.numbers(), _game(run))
    verdict = Verdict(
        preference=result.preference,
        league_elo={p.checkpoint: p.league.elo for p in result.checkpoints if p.league},
        alarms=result.alarms,
        league_outgrown=result.league_outgrown,
        doubling=result.doubling,
        standing=result.standing,
        exploitability={
            p.checkpoint: p.exploitability for p in result.checkpoints if p.exploitability
        },
    )
    write_verdict(run.storage, verdict)
    page = draw_page(run.name, history, result, run, live=live)
    run.storage.write(PAGE_FILE, page.encode())
    return verdict


def _game(run: RunFolder) -> str | None:
    try:
        return registry.title(run.config().game)
    except DamagedError:  # the evaluations can be rated without it
        return None


def _history(run: RunFolder, warn: Warn, known: dict[int, Scored] | None = None) -> History:
    known = {} if known is None else known
    new = [number for number in evaluated_numbers(run.storage) if number not in known]
    for each in each_evaluation(run.storage, new, warn):
        known[each.checkpoint] = scored = Scored.of(each)
        if each.seconds is None:
            with suppress(DamagedError):  # as it is for a checkpoint that has been thinned out
                seconds = run.checkpoints.manifest(each.checkpoint).seconds_trained
                known[each.checkpoint] = replace(scored, seconds=seconds)
    evaluations, ancestors = [known[number] for number in sorted(known)], None
    if evaluations:
        with suppress(DamagedError):  # `evaluate` may have rated some since the newest was
            ancestors = run.checkpoints.manifest(evaluations[-1].checkpoint).ancestors()
    return from_scored(evaluations, ancestors)


def draw_page(
    title: str, history: History, result: Ladder, run: RunFolder | None, live: bool = False
) -> str:
    from sparring.evaluator.ladder.page import render_page  # Matplotlib is slow to load

    return render_page(title, history, result, run, live)
