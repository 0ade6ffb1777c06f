"""The `ladder` and `evaluate` commands."""

from pathlib import Path
from typing import Annotated

import typer

import sparring
from sparring.cli.arguments import Json, Run, RunsGame
from sparring.cli.output import (
    plain_console,
    print_json,
    print_summary,
    printable,
    reporting,
    table,
)


def ladder(
    source: Annotated[
        str,
        typer.Argument(metavar="RUN|RESULTS.csv", help="A file's columns: a,b,wins,draws,losses."),
    ],
    html: Annotated[Path | None, typer.Option(metavar="FILE", help="Also write a page.")] = None,
    as_json: Json = False,
) -> None:
    """Rate a run, and say whether it is really getting stronger."""
    show_ladder(sparring.ladder(source, html=html), as_json)


def evaluate(
    run: Run,
    game: RunsGame = None,
    again: Annotated[
        bool, typer.Option("--all", help="Also rate again those that have a rating, replacing it.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Rate the checkpoints that a run skipped."""
    with reporting("reading the run") as show:
        result = sparring.evaluate(
            run,
            game=game,
            again=again,
            on_progress=lambda number, left: show(f"checkpoint {number}, {left} to go"),
        )
    show_ladder(result, as_json)


def show_ladder(result: "sparring.Ladder", as_json: bool) -> None:
    if as_json:
        print_json(result)
        return
    from sparring.evaluator.ladder.ratings import Rating
    from sparring.evaluator.ladder.words import headline, holding, scale, summary

    def elo(rating: Rating | None) -> str:
        return f"{round(rating.elo)} ± {rating.high - rating.elo:3.0f}" if rating else ""

    def percent(share: float | None) -> str:
        return "" if share is None else f"{share:.0%}"

    console = plain_console()
    if result.players:
        players = table("player", "Elo", "95%", "Nash", "games")
        for rung in result.players:
            if rung.elo is None or rung.low is None or rung.high is None:
                cells = ["", "unconnected"]
            else:
                interval = f"{round(rung.low)} to {round(rung.high)}"
                cells = [str(round(rung.elo)), "fixed" if rung.low == rung.high else interval]
            nash = "unknown" if rung.nash is None else percent(rung.nash) * (rung.nash >= 0.005)
            players.add_row(printable(rung.name), *cells, nash, str(rung.games))
        console.print(players, printable(f"From all games. {scale(result)}"))
        if result.players[0].nash is None:
            console.print("The solver could not find the Nash mixture, so the shares are unknown.")
    if result.checkpoints:
        is_solved = any(point.endgame_error is not None for point in result.checkpoints)
        columns = ["checkpoint", "league Elo", "between checkpoints", "variety"]
        curves = table(*columns, *["endgame error"] * is_solved)
        for point in result.checkpoints:
            mark = " best" * (point.checkpoint == result.best) + " rolled back" * point.abandoned
            diagnostics = [percent(point.variety), *[percent(point.endgame_error)] * is_solved]
            curves.add_row(
                f"{point.checkpoint}{mark}", elo(point.league), elo(point.direct), *diagnostics
            )
        console.print(curves)
    for ring in result.cycles:
        console.print(printable(f"Cycle: {' beats '.join([*ring, ring[0]])}"))
    for alarm in result.alarms:
        through = f", through {alarm.until}" * (alarm.until != alarm.checkpoint)
        heading = f"ALARM ({alarm.kind}) at checkpoint {alarm.checkpoint}{through}"
        holds = alarm in holding(result)
        text = f"{heading}{'' if holds else ', since cleared'}: {alarm.message}"
        console.print(printable(text), style="red" if holds else None)
    quiet = " No alarms." * bool(result.checkpoints and not result.alarms)
    print_summary(headline(result) + quiet, summary(result))
