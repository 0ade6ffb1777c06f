"""The `compare` command."""

from pathlib import Path
from typing import Annotated

import typer

import sparring
from sparring.cli.arguments import Json, RunsGame
from sparring.cli.endings import showing_what_was_kept
from sparring.cli.output import (
    plain_console,
    print_json,
    print_summary,
    printable,
    reporting,
    say,
    table,
)

LONGEST_VALUE = 60


def compare(
    runs: Annotated[
        list[str],
        typer.Argument(metavar="RUN...", help="The first one's config is the baseline."),
    ],
    html: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write a page with a plot.")
    ] = None,
    csv: Annotated[Path | None, typer.Option(metavar="FILE", help="Also write the curves.")] = None,
    games: Annotated[int, typer.Option(help="For each run, at the compared time.")] = 400,
    sims: Annotated[
        int | None, typer.Option(help="Equal simulations a move, instead of equal time.")
    ] = None,
    seconds: Annotated[
        float | None,
        typer.Option(help="For each move [default: what the slowest needs for 16 simulations]."),
    ] = None,
    game: RunsGame = None,
    seed: Annotated[int, typer.Option(help="Chooses the openings.")] = 0,
    as_json: Json = False,
) -> None:
    """Rate runs on one scale at equal CPU or GPU time, and say which differences are real."""
    present = print_json if as_json else _show
    with showing_what_was_kept(present), reporting("reading the runs") as show:
        result = sparring.compare(
            *runs,
            html=html,
            csv=csv,
            games=games,
            simulations=sims,
            seconds=seconds,
            game=game,
            seed=seed,
            on_progress=show,
        )
    present(result)


def _show(result: "sparring.Comparison") -> None:
    from sparring.evaluator.comparison import words
    from sparring.evaluator.comparison.groups import ran_with
    from sparring.evaluator.pages.phrases import interval, short_duration

    costs = ["cores", "CPU time"] + ["GPU time"] * any(curve.gpus for curve in result.curves)
    rows = table("group, and its runs", *costs, "sims", "Elo", "95%")
    for group in result.groups:
        rating = str(round(group.elo)), interval(group.low, group.high)
        blank = [""] * (len(costs) + 1)
        rows.add_row(printable(group.name), *blank, *rating, style="bold")
        for curve in result.curves:
            if curve.run in group.runs:
                times = map(short_duration, (curve.cpu_seconds, curve.gpu_seconds))
                spent = [f"{curve.cores:g}", *times][: len(costs)]
                name = printable(f"  {curve.run}")
                rating = str(round(curve.elo)), interval(curve.low, curve.high)
                rows.add_row(name, *spent, words.search_of(curve), *rating)
    plain_console().print(rows)
    say(words.scale(result))
    print_summary(words.headline(result), words.summary(result))
    for group, difference in zip(result.groups[1:], result.differences, strict=True):
        say(f"  {words.describe_difference(difference)}")
        for key in difference.keys:
            values = (ran_with(each, key) for each in (group, result.groups[0]))
            own, base = (v[:LONGEST_VALUE] + "..." * (len(v) > LONGEST_VALUE) for v in values)
            say(f"    {key}: {own} instead of {base}")
    for curve in result.curves:
        for change in curve.changes:
            say(f"  In {curve.run}, {change}.")
    for note in result.notes:
        say(f"  Note: {note}")
