"""The commands that set players against each other."""

from pathlib import Path
from typing import Annotated

import typer

import sparring
from sparring.cli.output import Json, print_json

PLAYER_HELP = (
    "random, greedy, positional, alphabeta:depth=4, RUN, RUN@12:sims=400, FILE.onnx, "
    "'gtp:COMMAND' or 'nboard:COMMAND:depth=4'."
)


def match(
    a: Annotated[str, typer.Argument(metavar="A", help=PLAYER_HELP)],
    b: Annotated[str, typer.Argument(metavar="B", help="The opponent, spelled the same way.")],
    game: Annotated[str | None, typer.Option(help="[default: a model's own, or othello]")] = None,
    games: Annotated[int, typer.Option(help="An even number: two for each opening.")] = 100,
    openings: Annotated[
        Path | None, typer.Option(metavar="FILE", help="One opening a line, such as f5d6c3.")
    ] = None,
    seed: Annotated[int, typer.Option(help="Seeds the choice of openings and the bots.")] = 0,
    as_json: Json = False,
) -> None:
    """Play A against B, each opening from both sides, and report A's result."""
    from rich.console import Console

    with Console(stderr=True).status(f"playing {games} games") as spinner:
        result = sparring.match(
            a,
            b,
            game=game,
            games=games,
            openings=openings,
            seed=seed,
            on_progress=lambda so_far: spinner.update(
                f"{so_far.games} of {games} games, score {so_far.score:.2f}"
            ),
        )
    if as_json:
        print_json(result)
        return
    print(f"{a} against {b}")
    print(f"  games  {result.games} ({result.distinct_games} distinct)")
    print(f"  won {result.wins}, drew {result.draws}, lost {result.losses}")
    print(f"  score  {result.score:.3f} (95%: {result.score_low:.3f} to {result.score_high:.3f})")
    print(f"  Elo    {result.elo:+.0f} (95%: {result.low:+.0f} to {result.high:+.0f})")
