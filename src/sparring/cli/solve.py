"""The `solve` command."""

import itertools
from pathlib import Path
from typing import Annotated

import typer

import sparring
from sparring.cli.arguments import Json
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

    solutions = sparring.solve(file, game=game, tables=tables, on_solved=None if as_json else show)
    if as_json:
        print_json(solutions)
