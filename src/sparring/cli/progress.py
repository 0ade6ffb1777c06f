"""Shows a run as it trains: a live panel on a terminal, and plain lines anywhere else."""

import contextlib
import math
from collections.abc import Iterator, Sequence

from rich.console import Console, RenderableType
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Table

from sparring.cli.output import (
    LINE_SECONDS,
    clock,
    exploitable_by,
    listed,
    plain_console,
    printable,
)
from sparring.run.events import (
    Alarmed,
    Evaluated,
    Event,
    GpuUse,
    Notice,
    Observer,
    Progress,
    Restarted,
    Saved,
    Started,
)

GPUS_IN_LINE, GPUS_IN_PANEL = 2, 4  # more than these are summarised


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
            return _plan(event, self_play)
        case Saved():
            return f"checkpoint {event.checkpoint} saved at step {event.step:,}"
        case Evaluated():
            elo = "" if event.league_elo is None else f"league Elo {event.league_elo:z.0f}, "
            if event.exploitability is not None:
                figure = exploitable_by(
                    event.exploitability, event.exploitability_exact, event.exploitability_mbb
                )
                elo = f"exploitability {figure}, {elo}"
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


def _plan(event: Started, self_play: bool) -> str:
    """What the launch found, and what it chose for self-play and for the learner."""
    opening = f"Training {event.run}"
    if event.checkpoint:
        opening = f"Resuming {event.run} from checkpoint {event.checkpoint}"
    if found := _joined(" and ", event.cpus and _counted(event.cpus, "CPU"), event.gpu):
        opening += f" on {found}"
    playing = _joined(
        ", ",
        _counted(event.actors, "actor")
        + (" with an inference server" if event.inference == "server" else ""),
        event.simulations and f"{event.simulations:,} simulations",
        event.games_in_flight and f"up to {_counted(event.games_in_flight, 'game')} in flight each",
    )
    size = f"{event.parameters:,} parameters"
    learning = _joined(
        " ",
        f"{event.network} ({size})" if event.network else size,
        f"on {event.device} in {event.precision}",
        event.learner_threads > 1 and f"with {event.learner_threads} threads",
    )
    if event.is_own_actor:
        return f"{opening}: {learning}. Ctrl-C saves and stops."
    return (
        f"{opening}: {playing if self_play else 'no self-play'}; {learning}. "
        "Ctrl-C saves and stops."
    )


def _joined(separator: str, *parts: str | int | None) -> str:
    """Without the parts that a run does not have, which are None, 0 or empty."""
    return separator.join(str(part) for part in parts if part)


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def _compact(rate: float) -> str:
    """As in 870, 4.9k, 335k and 4.9M."""
    for suffix, size in (("M", 1e6), ("k", 1e3)):
        if (scaled := rate / size) >= 0.9995:
            return f"{scaled:.{int(scaled < 99.95)}f}{suffix}"
    return f"{rate:.0f}"


def _gpu_use(gpus: Sequence[GpuUse]) -> str:
    """Of one GPU, or of several together: their mean load and all their memory."""
    loads = [gpu.load for gpu in gpus if gpu.load is not None]
    used = sum(gpu.memory_bytes for gpu in gpus) / 2**30
    total = sum(gpu.total_memory_bytes for gpu in gpus) / 2**30
    busy = f"{sum(loads) / len(loads):.0%} busy, " if loads else ""
    return f"{busy}{used:.1f}/{total:.0f} GiB"


def _gpus(gpus: Sequence[GpuUse], most: int) -> list[tuple[str, Sequence[GpuUse]]]:
    """A heading for each GPU, or one for them all if there are over `most`."""
    if len(gpus) > most:
        return [(f"{len(gpus)} GPUs", gpus)]
    return [(f"GPU {gpu.slot}" if len(gpus) > 1 else "GPU", [gpu]) for gpu in gpus]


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
            self._print(self._line(event))

    def _line(self, event: Progress) -> str:
        playing = _joined(
            ", ",
            _counted(event.actors, "actor"),
            f"{_compact(event.evals_per_second)} evals/s",
            event.simulations and _counted(event.simulations, "sim"),
        )
        return _joined(
            " | ",
            f"{clock(event.seconds)}  {event.games:,} games ({event.games_per_second:.1f}/s)",
            None if event.is_own_actor else playing if self._self_play else "no self-play",
            f"step {event.step:,}, {_compact(event.samples_per_second)} samples/s",
            *(f"{heading} {_gpu_use(gpus)}" for heading, gpus in _gpus(event.gpus, GPUS_IN_LINE)),
            event.bottleneck and f"bottleneck: {event.bottleneck}",
            f"loss: {listed(event.losses)}" if event.losses else "gathering games",
            f"held out: {listed(event.held_out_losses)}" if event.held_out_losses else None,
            None if event.seconds_left is None else f"{clock(event.seconds_left)} left",
        )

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
        if progress.is_own_actor:
            table.add_row("self-play", games)
        elif self._self_play:
            served = f" ({progress.served_actors:,} served)" if progress.served_actors else ""
            table.add_row("self-play", f"{games}, {_counted(progress.actors, 'actor')}{served}")
            depth = (
                progress.simulations and f"{_counted(progress.simulations, 'simulation')} a move"
            )
            rate = f"{_compact(progress.evals_per_second)} evals/s"
            table.add_row("search", _joined(", ", rate, depth))
        else:
            table.add_row("replay", games)
        learning = _joined(
            ", ",
            f"step {progress.step:,}",
            f"{progress.steps_per_second:.1f} steps/s",
            f"{_compact(progress.samples_per_second)} samples/s",
            progress.batch_size and f"batch of {progress.batch_size:,}",
        )
        table.add_row("learner", learning)
        if not progress.is_own_actor:
            table.add_row("window", f"{progress.window_positions:,} positions")
        for heading, gpus in _gpus(progress.gpus, GPUS_IN_PANEL):
            names = ", ".join(sorted({gpu.name for gpu in gpus}))
            table.add_row(heading, f"{_gpu_use(gpus)}, {names}")
        if progress.bottleneck:
            table.add_row("bottleneck", progress.bottleneck)
        table.add_row("losses", listed(progress.losses) or "gathering games")
        if progress.held_out_losses:
            table.add_row("held out", listed(progress.held_out_losses))
        return table
