"""The `ladder` command."""

from pathlib import Path
from typing import Annotated

import typer

import sparring
from sparring.cli.arguments import Json
from sparring.cli.output import print_json, printable


def ladder(
    source: Annotated[
        str,
        typer.Argument(metavar="RUN|RESULTS.csv", help="A file's columns: a,b,wins,draws,losses."),
    ],
    html: Annotated[Path | None, typer.Option(metavar="FILE", help="Also write a page.")] = None,
    as_json: Json = False,
) -> None:
    """Rate a run, and say whether it is really getting stronger."""
    result = sparring.ladder(source, html=html)
    if as_json:
        print_json(result)
    else:
        _show(result)


def _show(result: "sparring.Ladder") -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table

    from sparring.evaluator.ladder.ratings import Rating
    from sparring.evaluator.ladder.words import headline, scale

    def table(first: str, *rest: str) -> Table:
        columns = (Column(name, justify="right", no_wrap=True) for name in rest)
        return Table(Column(first, overflow="fold"), *columns, box=box.SIMPLE_HEAD, pad_edge=False)

    def elo(rating: Rating | None) -> str:
        return f"{round(rating.elo)} ± {rating.high - rating.elo:3.0f}" if rating else ""

    def percent(share: float | None) -> str:
        return "" if share is None else f"{share:.0%}"

    console = Console(markup=False, emoji=False, highlight=False)
    if result.players:
        players = table("player", "Elo", "95%", "Nash", "games")
        for rung in result.players:
            if rung.elo is None or rung.low is None or rung.high is None:
                cells = ["", "unconnected"]
            else:
                interval = f"{round(rung.low)} to {round(rung.high)}"
                cells = [str(round(rung.elo)), "fixed" if rung.low == rung.high else interval]
            nash = percent(rung.nash if rung.nash >= 0.005 else None)
            players.add_row(printable(rung.name), *cells, nash, str(rung.games))
        console.print(players, printable(f"From all games. {scale(result)}"))
    if result.checkpoints:
        curves = table(
            "checkpoint", "league Elo", "between checkpoints", "variety", "endgame error"
        )
        for point in result.checkpoints:
            mark = " best" * (point.checkpoint == result.best) + " rolled back" * point.abandoned
            yardsticks = percent(point.variety), percent(point.endgame_error)
            curves.add_row(
                f"{point.checkpoint}{mark}", elo(point.league), elo(point.direct), *yardsticks
            )
        console.print(curves)
    for ring in result.cycles:
        console.print(printable(f"Cycle: {' beats '.join([*ring, ring[0]])}"))
    for alarm in result.alarms:
        through = f", through {alarm.until}" * (alarm.until != alarm.checkpoint)
        heading = f"ALARM ({alarm.kind}) at checkpoint {alarm.checkpoint}{through}"
        console.print(printable(f"{heading}: {alarm.message}"), style="red")
    quiet = " No alarms." * bool(result.checkpoints and not result.alarms)
    console.print(headline(result) + quiet, style="bold")
