"""The `solve` command."""

import itertools
from pathlib import Path
from typing import Annotated

import typer

import sparring
from sparring.cli.arguments import Json
from sparring.cli.endings import showing_what_was_kept
from sparring.cli.output import print_json


def solve(
    file: Annotated[
        Path,
        typer.Argument(
            metavar="FILE", help="One position a line: OBF, FEN or Connect Four's columns."
        ),
    ],
    game: Annotated[str, typer.Option(help="The game that they are from.")] = "othello",
    tables: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Endgame tables, which checkers needs.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Print each position's best move and the mover's exact final lead."""
    numbers = itertools.count(1)

    def show(solution: "sparring.Solution") -> None:
        line = f"{next(numbers):4}  {solution.move or 'over':4}  {solution.score:+d}"
        distance = getattr(solution, "distance", None)
        print(line + f"  distance {distance}" * bool(distance), flush=True)

    if as_json:
        with showing_what_was_kept(print_json):
            print_json(sparring.solve(file, game=game, tables=tables))
    else:
        sparring.solve(file, game=game, tables=tables, on_solved=show)
