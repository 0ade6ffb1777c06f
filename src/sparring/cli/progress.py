"""Shows a run as it trains: a live panel on a terminal, and plain lines anywhere else."""

import contextlib
import math
from collections.abc import Iterator

from rich.console import Console, RenderableType
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Table

from sparring.cli.output import LINE_SECONDS, clock, listed, plain_console, printable
from sparring.run.events import (
    Alarmed,
    Evaluated,
    Event,
    Notice,
    Observer,
    Progress,
    Restarted,
    Saved,
    Started,
)


@contextlib.contextmanager
def watching(to_stderr: bool, *, self_play: bool = True) -> Iterator[Observer]:
    console = plain_console(stderr=to_stderr)
    if not console.is_interactive:
        yield Lines(console, self_play)
        return
    with Live("Starting...", console=console, auto_refresh=False, transient=True) as live:
        live.refresh()
        yield Panel(live, self_play)


def describe(
    event: Started | Saved | Evaluated | Alarmed | Restarted | Notice, self_play: bool = True
) -> str:
    match event:
        case Started():
            verb = f"Resuming {event.run} from checkpoint {event.checkpoint}"
            actors = _actors(event.actors, self_play)
            return (
                f"{verb if event.checkpoint else f'Training {event.run}'}: {actors}, "
                f"{event.parameters:,} parameters on {event.device} in {event.precision}. "
                "Ctrl-C saves and stops."
            )
        case Saved():
            return f"checkpoint {event.checkpoint} saved at step {event.step:,}"
        case Evaluated():
            elo = "" if event.league_elo is None else f"league Elo {event.league_elo:.0f}, "
            # The league is long, and lopsided scores are no news.
            closest = sorted(event.scores, key=lambda name: abs(event.scores[name] - 0.5))[:3]
            scores = listed({name: s for name, s in event.scores.items() if name in closest})
            return f"checkpoint {event.checkpoint}: {elo}variety {event.variety:.0%} | {scores}"
        case Alarmed():
            return f"ALARM ({event.kind}) at checkpoint {event.checkpoint}: {event.message}"
        case Restarted():
            return f"restarting: {event.message}"
        case Notice():
            return printable(f"note: {event.message}")


def _actors(count: int, self_play: bool) -> str:
    return f"{count} actor{'s' * (count != 1)}" if self_play else "no self-play"


class Lines:
    def __init__(self, console: Console, self_play: bool = True) -> None:
        self._file, self._self_play = console.file, self_play
        self._shown: float | None = None

    def __call__(self, event: Event) -> None:
        if not isinstance(event, Progress):
            self._print(describe(event, self._self_play))
        elif self._shown is None:
            self._shown = math.floor(event.seconds)
        elif event.seconds - self._shown >= LINE_SECONDS:
            self._shown = event.seconds
            parts = [
                f"{clock(event.seconds)}  {event.games:,} games ({event.games_per_second:.1f}/s)",
                _actors(event.actors, self._self_play),
                f"step {event.step:,}",
                f"loss: {listed(event.losses)}" if event.losses else "gathering games",
            ]
            if event.held_out_losses:
                parts.append(f"held out: {listed(event.held_out_losses)}")
            if event.seconds_left is not None:
                parts.append(f"{clock(event.seconds_left)} left")
            self._print(" | ".join(parts))

    def _print(self, line: str) -> None:
        with contextlib.suppress(OSError):  # a closed pipe is no reason to stop training
            print(line, file=self._file, flush=True)


class Panel:
    def __init__(self, live: Live, self_play: bool = True) -> None:
        self._live, self._self_play = live, self_play

    def __call__(self, event: Event) -> None:
        with contextlib.suppress(OSError):  # the terminal has closed, and the run is saving
            if isinstance(event, Progress):
                self._live.update(self._render(event), refresh=True)
            elif not isinstance(event, Saved):
                style = "bold red" if isinstance(event, Alarmed) else None
                self._live.console.print(describe(event, self._self_play), style=style)

    def _render(self, progress: Progress) -> RenderableType:
        table = Table.grid(padding=(0, 2))
        table.add_column(style="bold cyan", no_wrap=True)
        table.add_column()
        timing = Table.grid(padding=(0, 2))
        if progress.done is None or progress.seconds_left is None:
            timing.add_row(clock(progress.seconds))
        else:
            bar = ProgressBar(1, progress.done, width=30)
            timing.add_row(clock(progress.seconds), bar, f"{clock(progress.seconds_left)} left")
        table.add_row()
        table.add_row("time", timing)
        games = f"{progress.games:,} games, {progress.games_per_second:.1f} games/s"
        if self._self_play:
            search = f"{progress.evals_per_second:,.0f} evaluations/s"
            table.add_row("self-play", f"{games}, {search}, {_actors(progress.actors, True)}")
        else:
            table.add_row("replay", games)
        table.add_row(
            "learner",
            f"step {progress.step:,}, {progress.steps_per_second:.1f} steps/s, "
            f"window of {progress.window_positions:,} positions",
        )
        table.add_row("losses", listed(progress.losses) or "gathering games")
        if progress.held_out_losses:
            table.add_row("held out", listed(progress.held_out_losses))
        return table
