"""The `book` command."""

from pathlib import Path
from typing import Annotated

import typer

import sparring
from sparring.cli.arguments import GameName, Json
from sparring.cli.output import print_json, reporting


def book(
    player: Annotated[
        str,
        typer.Argument(metavar="PLAYER", help="A run, a model or builtin; sims= sets its effort."),
    ],
    out: Annotated[Path, typer.Option(metavar="FILE", help="A new book, or one to add to.")],
    positions: Annotated[
        int | None, typer.Option(help="How many to add [default: 1000, without --minutes].")
    ] = None,
    minutes: Annotated[float | None, typer.Option(help="Stop after this long.")] = None,
    games: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="First add these games' openings; may be repeated."),
    ] = None,
    game: GameName = None,
    as_json: Json = False,
) -> None:
    """Build an opening book. Ctrl-C saves it, and the same command goes on."""
    with reporting("searching") as show:
        result = sparring.book(
            player,
            out,
            positions=positions,
            minutes=minutes,
            games=games or (),
            game=game,
            on_progress=lambda count: show(f"{count:,} positions"),
        )
    if as_json:
        print_json(result)
    else:
        print(f"{result.path} has {result.positions:,} positions; a player takes it as book=FILE")
