"""The `ladder` and `evaluate` commands."""

from pathlib import Path
from typing import Annotated

import typer

import sparring
from sparring.cli.arguments import Json, Run, RunsGame
from sparring.cli.output import (
    exploitable_by,
    plain_console,
    print_json,
    print_summary,
    printable,
    reporting,
    say,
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
    from sparring.evaluator.ladder import words

    if result.players:
        _show_players(result)
    if result.checkpoints:
        _show_checkpoints(result)
    for ring in result.cycles:
        say(f"Cycle: {' beats '.join([*ring, ring[0]])}")
    holding = words.holding(result)
    # Those that hold come last, where no number of cleared ones can push them off the screen.
    for alarm in sorted(result.alarms, key=holding.__contains__):
        label, style = ("ALARM", "red") if alarm in holding else ("Past alarm", None)
        say(f"{label} ({alarm.kind}) {words.alarm_span(result, alarm)}: {alarm.message}", style)
    say(words.subject(result))
    quiet = " No alarm holds now." if result.alarms else " No alarms."
    headline = words.headline(result) + quiet * bool(result.checkpoints and not holding)
    print_summary(headline, words.summary(result))


def _show_players(result: "sparring.Ladder") -> None:
    from sparring.evaluator.ladder import words
    from sparring.evaluator.pages.phrases import interval, percent

    elo, has_scores = "league Elo" if result.preference else "Elo", bool(result.lead)
    players = table("player", elo, "95%", *["score"] * has_scores, "Nash", "games")
    for rung in words.standings(result):
        if rung.elo is None or rung.low is None or rung.high is None:
            cells = ["", words.why_unrated(result, rung)]
        else:
            spread = "fixed" if rung.low == rung.high else interval(rung.low, rung.high)
            cells = [str(round(rung.elo)), spread]
        cells += [percent(rung.score)] * has_scores
        nash = "unknown" if rung.nash is None else _share(rung.nash) * (rung.nash >= 0.005)
        players.add_row(printable(rung.name), *cells, nash, str(rung.games))
    plain_console().print(players)
    say(words.scale(result))
    if result.players[0].nash is None:
        say("The solver could not find the Nash mixture, so the shares are unknown.")


def _show_checkpoints(result: "sparring.Ladder") -> None:
    from sparring.evaluator.ladder.ratings import Rating
    from sparring.evaluator.pages.phrases import short_duration

    points = result.checkpoints
    start = next((p.direct.elo for p in points if p.direct and not p.abandoned), 0.0)

    def elo(rating: Rating | None, above: float = 0, sign: str = "") -> str:
        if rating is None:
            return ""
        return f"{round(rating.elo - above):{sign}d} ± {rating.high - rating.elo:3.0f}"

    columns = {
        "trained": [short_duration(p.seconds) if p.seconds else "" for p in points],
        "exploitability": [
            exploitable_by(found.exploitability, found.exact, found.mbb_per_game) if found else ""
            for found in (p.exploitability for p in points)
        ],
        "league Elo": [elo(p.league) for p in points],
        "gain between\ncheckpoints": [elo(p.direct, start, "+") for p in points],
        "variety": [_share(p.variety) for p in points],
        "endgame\nerror": [_share(p.endgame_error) for p in points],
    }
    columns = {name: cells for name, cells in columns.items() if any(cells)}
    curves = table("checkpoint", *columns)
    for i, point in enumerate(points):
        mark = " best" * (point.checkpoint == result.best) + " rolled back" * point.abandoned
        curves.add_row(f"{point.checkpoint}{mark}", *(cells[i] for cells in columns.values()))
    plain_console().print(curves)


def _share(share: float | None) -> str:
    return "" if share is None else f"{share:.0%}"
