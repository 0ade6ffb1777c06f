"""The `imitate` command."""

from pathlib import Path
from typing import Annotated

import typer

import sparring
from sparring.cli.arguments import Assignments, GameName, Json, overrides_of
from sparring.cli.output import plain_console, print_json, printable, reporting, table


def imitate(
    records: Annotated[
        list[Path], typer.Argument(metavar="RECORDS...", help="Files of games, or folders of them.")
    ],
    out: Annotated[Path, typer.Option(metavar="FILE", help="A new file, such as me.onnx.")],
    test: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="RECORDS", help="Measure it on these; may be repeated [default: a tenth]."
        ),
    ] = None,
    name: Annotated[str | None, typer.Option(help="Imitate only the player of this name.")] = None,
    start: Annotated[
        str | None,
        typer.Option("--from", metavar="MODEL", help="Start from this [default: a shipped one]."),
    ] = None,
    minutes: Annotated[float, typer.Option(help="The longest that it learns.")] = 25,
    assignments: Assignments = None,
    game: GameName = None,
    as_json: Json = False,
) -> None:
    """Fit a player that moves as the people in recorded games do. Ctrl-C keeps its best."""
    with reporting("reading") as show:
        made = sparring.imitate(
            records,
            out,
            test=test or (),
            start=start,
            name=name,
            minutes=minutes,
            overrides=overrides_of(assignments),
            game=game,
            on_progress=show,
        )
    if as_json:
        print_json(made)
    else:
        _describe(made)


def _describe(made: "sparring.Imitation") -> None:
    print(f"wrote {made.path}, fitted to {made.positions:,} moves of {made.games:,} games")
    for each in made.skipped:
        print(printable(f"  skipped {each.records:,}: {each.reason} ({each.example})"))
    phases = ", ".join(f"{phase} {share:.1%}" for phase, share in made.move_match_by_phase.items())
    print(
        f"Its likeliest move was played in {made.move_match:.1%} of {made.held_out_positions:,} "
        f"positions from {made.held_out_games:,} held-out games: {phases}."
    )
    if made.move_match_before is not None:
        print(printable(f"It started from {made.started_from}, at {made.move_match_before:.1%}."))
    if len(made.levels) > 1:
        rows = table("level", "people", "their Elo", "moves matched")
        for level in made.levels:
            label = f"{level.level}{' (default)' * (level.level == made.default_level)}"
            matched = "" if level.move_match is None else f"{level.move_match:.1%}"
            figures = [] if level.elo is None else [f"{level.people:,}", f"{level.elo:+.0f}"]
            rows.add_row(label, *(figures or ["extrapolated", ""]), matched)
        plain_console().print(rows)
