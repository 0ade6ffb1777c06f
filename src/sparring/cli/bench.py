"""The `bench` command."""

from typing import Annotated

import typer

import sparring
from sparring.cli.arguments import Assignments, Json, NewGame, overrides_of
from sparring.cli.output import print_json


def bench(
    source: Annotated[
        str, typer.Argument(metavar="[PRESET|FILE|RUN]", help="A run brings its trained weights.")
    ] = "laptop",
    game: NewGame = None,
    assignments: Assignments = None,
    seconds: Annotated[float, typer.Option(help="How long to measure for.")] = 10,
    as_json: Json = False,
) -> None:
    """Time self-play on one core, beside the bare network and search, and the learner."""
    speed = sparring.bench(source, overrides=overrides_of(assignments), seconds=seconds, game=game)
    if as_json:
        print_json(speed)
        return
    how = f" in {'int8' if speed.int8 else 'float'}, batch {speed.batch_size}"
    print(f"{source}, on one core{'' if speed.ratio is None else how}")
    if speed.ratio is not None:
        print(f"  network    {speed.network_evals_per_second:,.0f} evaluations/s")
        print(f"  search     {speed.search_leaves_per_second:,.0f} leaves/s")
        playing = f"{speed.selfplay_evals_per_second:,.0f} evaluations/s ({speed.ratio:.0%})"
        print(f"  self-play  {playing}")
    print(f"  games      {speed.games_per_second:,.1f} a second")
    print(
        f"  learner    {speed.learner_samples_per_second:,.0f} samples/s on {speed.learner_device}"
    )
