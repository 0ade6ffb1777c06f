"""The `doctor` command."""

from typing import Annotated

import typer

import sparring
from sparring.cli.arguments import Assignments, Json, NewGame, overrides_of
from sparring.cli.output import print_json, printable
from sparring.cli.runs import Source


def doctor(
    source: Source = "laptop",
    run: Annotated[
        str,
        typer.Option(
            metavar="DIR", help="Where the run will be: a folder, or an s3:// or gs:// address."
        ),
    ] = "runs",
    game: NewGame = None,
    assignments: Assignments = None,
    as_json: Json = False,
) -> None:
    """Check that this machine has what a long run will need."""

    def show(check: "sparring.Check") -> None:
        print(
            f"{'ok' if check.ok else 'FAILED':8}{check.name:12}{printable(check.detail)}",
            flush=True,
        )

    result = sparring.doctor(
        source,
        run=run,
        game=game,
        overrides=overrides_of(assignments),
        on_checked=None if as_json else show,
    )
    if as_json:
        print_json(result)
    if not result.ok:
        raise typer.Exit(1)
