"""The `analyze` command."""

import sys
from pathlib import Path
from typing import Annotated

import typer

import sparring
from sparring.cli.arguments import GameName, Json
from sparring.cli.endings import showing_what_was_kept
from sparring.cli.output import print_json, printable


def analyze(
    file: Annotated[
        Path,
        typer.Argument(
            metavar="FILE", help="Transcripts, links, PGN, GGF, SGF, WTHOR, PDN, PHH or .mat."
        ),
    ],
    player: Annotated[
        str | None,
        typer.Option(
            help="The model that judges, with its sims, depth or seconds [default: builtin]."
        ),
    ] = None,
    name: Annotated[
        str | None, typer.Option(help="Review only this player's games, and sum them all up.")
    ] = None,
    html: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write the review as a page.")
    ] = None,
    game: GameName = None,
    as_json: Json = False,
) -> None:
    """Review games: the best move at each turn, what was lost, and how each player did."""

    def show(review: "sparring.Review") -> None:
        if not as_json and (review.moves or not review.error):
            print(_described(review), flush=True)
        if review.error:
            hint = "; choose the game with --game" * ("is a game of" in review.error)
            print(f"error: {file}, {printable(review.error)}{hint}", file=sys.stderr, flush=True)

    def sum_up(reviews: "list[sparring.Review]") -> None:
        summary = sparring.player_summary(reviews, name) if name else None
        if as_json:
            print_json({"summary": summary, "reviews": reviews} if summary else reviews)
        elif summary and len(reviews) > 1:
            print(_summed_up(summary))
        elif len(reviews) > 1 and any(review.black for review in reviews):
            print("To sum up one player over all these games, add --name NAME.")

    with showing_what_was_kept(sum_up):
        reviews = sparring.analyze(
            file, player=player, game=game, name=name, html=html, on_reviewed=show
        )
    sum_up(reviews)
    if any(review.error for review in reviews):
        raise typer.Exit(2)


def _described(review: "sparring.Review") -> str:
    from sparring.evaluator.review import words
    from sparring.games import get_game

    game = get_game(review.game)
    lines = [f"Game {review.number}: {words.title(review)}, {words.outcome(game, review)}"]
    headings, rows = words.table(game, review)
    widths = [max(map(len, column)) for column in zip(headings, *rows, strict=True)]
    remarks = ["", *(words.remark(review, move) for move in words.listed(review))]
    for row, remark in zip([headings, *rows], remarks, strict=True):
        cells = (
            cell.ljust(width) if heading in words.TEXT_COLUMNS else cell.rjust(width)
            for cell, width, heading in zip(row, widths, headings, strict=True)
        )
        lines.append("  ".join(["", *cells, remark]).rstrip())
    lines += [
        words.turning_point(m, game.is_duel)
        for m in review.moves
        if m.number in review.turning_points
    ]
    return "\n".join([*map(printable, lines), *map(_summed_up, review.summaries), ""])


def _summed_up(summary: "sparring.PlayerSummary") -> str:
    from sparring.evaluator.review import words

    over = f", in {summary.games:,} games" * (summary.games > 1)
    lines = [f"{summary.name}{over}. {words.describe_player(summary)}"]
    lines += [f"  {words.mistake(summary, each)}" for each in summary.worst_moves]
    return "\n".join(map(printable, lines))
