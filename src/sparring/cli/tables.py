"""The `tables` command."""

from pathlib import Path
from typing import Annotated

import typer

import sparring
from sparring.cli.arguments import Json
from sparring.cli.output import print_json, reporting


def tables(
    game: Annotated[str, typer.Argument(metavar="GAME", help="checkers")],
    pieces: Annotated[int, typer.Option(help="The most on the board: 5 take 156 MB, 6 2.7 GB.")],
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="A new folder, or one to add to [default: tables/GAME]."),
    ] = None,
    as_json: Json = False,
) -> None:
    """Build endgame tables. After Ctrl-C or a kill, the same command goes on."""
    with reporting("solving") as show:
        built = sparring.tables(
            game,
            out or Path("tables", game.lower()),
            pieces=pieces,
            on_progress=lambda done, total: show(f"{done:,} of {total:,} positions solved"),
        )
    if as_json:
        print_json(built)
        return
    for count, positions in built.positions_by_pieces.items():
        print(f"{count} pieces: {positions:,} positions")
    print(f"A player takes them as tables={built.path}")
