"""A run's status, read from its folder. It is safe to ask while the run trains."""

import shlex
from dataclasses import dataclass, field
from pathlib import Path

from sparring.cluster.pacing import why_no_step
from sparring.games.registry import title
from sparring.replay.segments import Segments
from sparring.run.best import best_checkpoint
from sparring.run.changes import Change, changes
from sparring.run.checkpoints import Counters, found_patterns
from sparring.run.evaluations import Exploitability
from sparring.run.folder import RunFolder
from sparring.run.metrics import read_metrics
from sparring.run.stopping import Doubling
from sparring.run.verdict import Alarm, read_verdict


@dataclass(frozen=True)
class Status:
    run: str
    state: str  # running, finished, stopped, failed or killed
    cause: str | None  # of a failure, or the limit on strength that finished it
    metrics_url: str | None  # its Prometheus endpoint, on its own machine
    game: str
    games: int  # committed, counted once whatever the orientations, evicted ones included
    positions: int
    step: int  # at the newest intact checkpoint
    seconds: float
    checkpoint: int | None
    best: int | None
    best_league_elo: float | None
    alarms: tuple[Alarm, ...]
    warnings: tuple[str, ...]  # one for each damaged file that was met
    notes: tuple[str, ...] = ()  # what a finished run has left undone
    losses: dict[str, float] = field(default_factory=dict)  # the latest logged, by head
    held_out_losses: dict[str, float] = field(default_factory=dict)
    newest_rated: int | None = None  # an alarm still holds if this is its `until`
    changes: tuple[Change, ...] = ()  # that the run has made to its config by itself
    doubling: Doubling | None = None  # what the last doubling of training bought, if it is known
    found_patterns: tuple[str, ...] = ()  # by the time of the newest checkpoint
    best_exploitability: Exploitability | None = None


def status(run: str | Path) -> Status:
    """The state, committed totals and checkpoints of the run in this folder."""
    folder = RunFolder.existing(run)
    warnings: list[str] = []
    state = folder.state(warnings.append)
    newest, files = next(folder.checkpoints.intact(warnings.append), (None, None))
    counters = newest.counters if newest else Counters()
    totals = Segments(folder.storage).totals(warnings.append)
    best = best_checkpoint(folder, warnings.append)
    verdict = read_verdict(folder.storage, warnings.append)
    rows = read_metrics(folder.storage, "progress", newest_first=True)
    latest = next((row for row in rows if row.get("losses")), {})
    changed = changes(folder, warnings.append)
    notes, game = [], folder.config().game
    if state.state != "running":
        if not (counters.step or warnings) and state.state in ("finished", "stopped"):
            notes.append(why_no_step(folder.config(), totals.positions))
        if newest and newest.number not in verdict.league_elo:
            command = f"sparring evaluate {shlex.quote(folder.location)}" + " --game FILE" * (
                title(game) != game
            )
            notes.append(f"the last checkpoint, {newest.number}, is unrated; `{command}` rates it")
    return Status(
        run=folder.location,
        state=state.state,
        cause=state.cause,
        metrics_url=state.metrics_address and f"http://{state.metrics_address}/metrics",
        game=title(game),
        games=totals.games if folder.config().recipe.actor else counters.games,
        positions=totals.positions,
        step=counters.step,
        seconds=counters.seconds,
        checkpoint=newest.number if newest else None,
        best=best,
        best_league_elo=verdict.league_elo.get(best or 0),
        alarms=verdict.alarms,
        warnings=tuple(dict.fromkeys(warnings)),
        notes=tuple(notes),
        losses=latest.get("losses", {}),
        held_out_losses=latest.get("held_out_losses", {}),
        found_patterns=found_patterns(files) if files else (),
        newest_rated=max([*verdict.league_elo, *(a.until for a in verdict.alarms)], default=None),
        changes=changed,
        doubling=verdict.doubling,
        best_exploitability=verdict.exploitability.get(best or 0),
    )
