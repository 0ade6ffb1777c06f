"""The `sparring` command. Each command imports what it needs when it runs, to start quickly."""

import contextlib
import io
import itertools
import logging
import os
import sys
from collections.abc import Callable
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperGroup

import sparring
from sparring.cli import (
    analyze,
    audit,
    bench,
    book,
    check,
    compare,
    distill,
    doctor,
    engine,
    equilibrium,
    exploitability,
    export,
    imitate,
    ladder,
    match,
    monitor,
    play,
    runs,
    solve,
    strategy,
    tables,
    tournament,
)
from sparring.cli.endings import explained
from sparring.cli.output import answering
from sparring.errors import SparringError, UsageError
from sparring.heartbeat import if_lost

JOBS: dict[str, tuple[Callable[..., None], ...]] = {
    "Train": (runs.train, runs.resume, runs.status, runs.config, doctor.doctor, monitor.monitor),
    "Measure": (
        ladder.ladder,
        ladder.evaluate,
        compare.compare,
        audit.audit,
        strategy.strategy,
        exploitability.exploitability,
        match.match,
        tournament.tournament,
        bench.bench,
    ),
    "Play": (play.play, engine.engine, analyze.analyze, solve.solve),
    "Build": (
        check.check,
        export.export,
        distill.distill,
        imitate.imitate,
        book.book,
        tables.tables,
        equilibrium.equilibrium,
    ),
}


class ByJob(TyperGroup):
    """Typer itself groups commands only in its rich help, which is slow to load."""

    def invoke(self, ctx: Any) -> Any:
        with explained():
            return super().invoke(ctx)

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        for job, commands in JOBS.items():
            names = [command.__name__ for command in commands]
            with formatter.section(job):
                formatter.write_dl(
                    [(name, self.commands[name].get_short_help_str(80)) for name in names]
                )


class Command(TyperCommand):
    def invoke(self, ctx: Any) -> Any:
        with answering() if ctx.params.get("as_json") else contextlib.nullcontext():
            return super().invoke(ctx)


app = typer.Typer(
    cls=ByJob,
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
for command in itertools.chain(*JOBS.values()):
    app.command(cls=Command)(command)


def _show_version(asked: bool) -> None:
    if asked:
        print(sparring.__version__)
        raise typer.Exit


@app.callback()
def _top(
    _: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """Train board-game players by self-play, and measure how strong they really are."""


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # an ASCII locale has no ± and no accents
    logging.getLogger("sparring").addHandler(logging.StreamHandler())
    logging.getLogger("sparring").propagate = False
    if_lost(lambda error: os._exit(_report(error)))
    try:
        app(prog_name="sparring")
    except SparringError as error:
        sys.exit(_report(error))


def _report(error: Exception) -> int:
    """Returns the exit status."""
    print(f"error: {error}", file=sys.stderr, flush=True)
    return 2 if isinstance(error, UsageError) else 1
