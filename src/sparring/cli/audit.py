"""The `audit` command."""

from pathlib import Path
from typing import Annotated

import typer

import sparring
from sparring.cli.arguments import PLAYER_HELP, GameName, Json
from sparring.cli.endings import showing_what_was_kept
from sparring.cli.output import plain_console, print_json, print_summary, reporting, say, table

GAMES_SHOWN = 5


def audit(
    player: Annotated[str, typer.Argument(metavar="PLAYER", help=PLAYER_HELP)],
    game: GameName = None,
    minutes: Annotated[float, typer.Option(help="For training the exploiter.")] = 1.0,
    games: Annotated[
        int | None,
        typer.Option(
            help="Against the league and generated styles [default: as many as fit in half of "
            "those minutes, or in 35 seconds if that is longer]."
        ),
    ] = None,
    seed: Annotated[int, typer.Option(help="Seeds the openings, the styles and the bots.")] = 0,
    html: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write a page, with the lost games.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Find out how a player can be beaten by weaker ones."""
    present = print_json if as_json else show_audit
    with showing_what_was_kept(present), reporting("starting") as show:
        result = sparring.audit(
            player,
            game=game,
            minutes=minutes,
            games=games,
            seed=seed,
            html=html,
            on_progress=show,
        )
    present(result)


def show_audit(result: "sparring.Audit") -> None:
    from sparring.evaluator.audit.words import (
        about_scores,
        describe_loss,
        headline,
        subject,
        summary,
        with_what,
    )
    from sparring.evaluator.pages.phrases import percent

    results = ["lead"] if result.by_points else ["won", "drawn", "lost"]
    rows = table("opponent", "Elo", *results, "score", "expected", "")
    for each in result.opponents:
        name = f"{each.opponent} ({each.style})" if each.style else each.opponent
        name += with_what(each)
        counts = map(str, (each.wins, each.draws, each.losses))
        shown = counts if each.lead is None else [each.written_lead()]
        scores = map(percent, (each.score, each.expected_score))
        rows.add_row(name, str(round(each.elo)), *shown, *scores, "UPSET" * (each in result.upsets))
    plain_console().print(rows)
    say(f"The results are the player's. {about_scores(result)}")
    for lost in result.lost_games[:GAMES_SHOWN]:
        print(f"Lost as {lost.side} to {lost.opponent}{with_what(lost)}. {describe_loss(lost)}")
        print(f"  {lost.moves}")
    if (more := len(result.lost_games) - GAMES_SHOWN) > 0:
        print(f"--html and --json have {more} more lost games.")
    print()
    say(subject(result))
    print_summary(headline(result), summary(result))
