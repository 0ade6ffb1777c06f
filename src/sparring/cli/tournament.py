"""The `tournament` command."""

import sys
from pathlib import Path
from typing import Annotated

import typer

import sparring
from sparring.cli.arguments import PLAYER_HELP, GameName, Json, MatchSeed, Openings, TimeControl
from sparring.cli.ladder import show_ladder
from sparring.cli.output import printable, reporting


def tournament(
    players: Annotated[list[str], typer.Argument(metavar="PLAYER...", help=PLAYER_HELP)],
    game: GameName = None,
    games: Annotated[int, typer.Option(help="For every two players; two for each opening.")] = 100,
    openings: Openings = None,
    clock: TimeControl = None,
    save: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="For the games [default: a file in tournaments/]."),
    ] = None,
    seed: MatchSeed = 0,
    jobs: Annotated[
        int | None, typer.Option(help="Games at one time [default: one for each core].")
    ] = None,
    html: Annotated[Path | None, typer.Option(metavar="FILE", help="Also write a page.")] = None,
    as_json: Json = False,
) -> None:
    """Play a round robin and rate the players. Run it again to go on after Ctrl-C."""
    from sparring.evaluator.tournaments.report import Progress

    last: Progress | None = None

    def report(now: Progress) -> None:
        nonlocal last
        if last is None and now.played:
            _note(f"{now.played:,} of the games are already in {now.file}")
        show(f"{now.played:,} of {now.games:,} games")
        last = now

    try:
        with reporting("starting the players") as show:
            result = sparring.tournament(
                *players,
                game=game,
                games=games,
                openings=openings,
                clock=clock,
                save=save,
                seed=seed,
                jobs=jobs,
                html=html,
                on_progress=report,
            )
    finally:
        if last:
            late = f", {last.time_losses:,} of them lost on time" * bool(last.time_losses)
            rest = "; the same command plays the rest" * (last.played < last.games)
            _note(f"{last.played:,} games are in {last.file}{late}{rest}")
    show_ladder(result, as_json)


def _note(text: str) -> None:
    print(printable(text), file=sys.stderr)
