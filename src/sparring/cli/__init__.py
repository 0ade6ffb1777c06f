"""The `sparring` command. Each command imports what it needs when it runs, to start quickly."""

import logging
import sys
from typing import Annotated

import typer

import sparring
from sparring.cli import (
    analyze,
    audit,
    bench,
    distill,
    engine,
    equilibrium,
    export,
    ladder,
    match,
    monitor,
    play,
    runs,
    solve,
)
from sparring.errors import SparringError, UsageError

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
for command in (
    runs.train,
    runs.resume,
    runs.status,
    runs.config,
    ladder.ladder,
    ladder.evaluate,
    audit.audit,
    monitor.monitor,
    match.match,
    solve.solve,
    play.play,
    engine.engine,
    analyze.analyze,
    export.export,
    distill.distill,
    bench.bench,
    equilibrium.equilibrium,
):
    app.command()(command)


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
    logging.getLogger("sparring").addHandler(logging.StreamHandler())
    logging.getLogger("sparring").propagate = False
    try:
        app(prog_name="sparring")
    except SparringError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2 if isinstance(error, UsageError) else 1)
