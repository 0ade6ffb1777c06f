"""The `distill` command."""

from pathlib import Path
from typing import Annotated

import typer

import sparring
from sparring.cli.arguments import PLAYER_HELP, Assignments, GameName, Json, overrides_of
from sparring.cli.match import describe_match, elo_interval
from sparring.cli.output import print_json, reporting


def distill(
    player: Annotated[str, typer.Argument(metavar="PLAYER", help=f"The teacher. {PLAYER_HELP}")],
    out: Annotated[Path, typer.Option(metavar="FILE", help="A new file, such as student.onnx.")],
    minutes: Annotated[float | None, typer.Option(help="How long it learns [default: 2].")] = None,
    positions: Annotated[int | None, typer.Option(help="Or from how many positions.")] = None,
    assignments: Assignments = None,
    games: Annotated[int, typer.Option(help="In its match against the teacher.")] = 200,
    move_seconds: Annotated[
        float | None,
        typer.Option(
            help="For each move of that match [default: 0.005, or more for a slow teacher]."
        ),
    ] = None,
    game: GameName = None,
    as_json: Json = False,
) -> None:
    """Train a small int8 network to imitate a player, and compare the two. Ctrl-C keeps it."""
    with reporting("starting") as show:
        made = sparring.distill(
            player,
            out,
            minutes=minutes,
            positions=positions,
            games=games,
            move_seconds=move_seconds,
            overrides=overrides_of(assignments),
            game=game,
            on_progress=show,
        )
    if as_json:
        print_json(made)
        return
    print(
        f"wrote {made.path} in {'int8' if made.int8 else 'float'}, after learning on "
        f"{made.device} from {made.replay_positions:,} replay and "
        f"{made.selfplay_positions:,} self-play positions"
    )
    for name, cost in (("teacher", made.teacher), ("student", made.student)):
        facts = f"{1000 * cost.seconds_per_move:.2f} ms a move"
        if cost.bytes:
            facts = (
                f"{cost.bytes / 1e6:.2f} MB, {cost.evals_per_second:,.0f} evaluations/s, {facts}"
            )
        print(f"  {name}  {facts}")
    error = "" if made.value_error is None else f"; their values differ by {made.value_error:.3f}"
    print(f"  They like the same move best in {made.move_agreement:.1%} of positions{error}.")
    print(f"student against teacher, at {1000 * made.move_seconds:.3g} ms a move")
    print(describe_match(made.match))
    outcome = f"the {made.winner} wins" if made.winner else "neither clearly wins"
    lead = f"{made.match.elo:+.0f} Elo {elo_interval(made.match)}"
    print(f"On equal time {outcome}: the student is at {lead}.")
