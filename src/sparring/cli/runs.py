"""The commands that make and inspect runs."""

import re
import shlex
from typing import Annotated

import typer

import sparring
from sparring.cli.arguments import Assignments, Json, NewGame, Run, RunsGame, overrides_of
from sparring.cli.output import clock, exploitable_by, listed, print_json

LIMIT = r"limit\.\w+"  # as the cause of a finished run names it

Source = Annotated[
    str,
    typer.Argument(
        metavar="[PRESET|FILE]",
        help="A YAML file, or a preset such as smoke, gpu, connect4, hex or td-lambda.",
    ),
]
Minutes = Annotated[float | None, typer.Option(help="Stop after this many minutes of training.")]
Games = Annotated[int | None, typer.Option(help="Stop after this many games.")]
Address = Annotated[
    str | None, typer.Option(help="A Ray cluster to use, such as auto, instead of a private one.")
]


def train(
    source: Source = "laptop",
    game: NewGame = None,
    run: Annotated[
        str | None,
        typer.Option(
            metavar="DIR",
            help="A new folder, or an s3:// or gs:// address [default: runs/PRESET-TIME].",
        ),
    ] = None,
    from_weights: Annotated[
        str | None,
        typer.Option(
            "--from",
            metavar="RUN|MODEL",
            help="Start from this player's network, such as builtin, instead of from nothing.",
        ),
    ] = None,
    replay: Annotated[
        list[str] | None,
        typer.Option(
            metavar="RUN|RECORDS",
            help="Learn from these stored games, with no self-play; may be repeated. "
            "Without a limit, it goes over them once.",
        ),
    ] = None,
    assignments: Assignments = None,
    minutes: Minutes = None,
    games: Games = None,
    address: Address = None,
    as_json: Json = False,
) -> None:
    """Train a new player. Without a limit, it goes on until Ctrl-C."""
    from sparring.cli.progress import watching

    with watching(as_json, self_play=not replay) as display:
        result = sparring.train(
            source,
            game=game,
            run=run,
            from_weights=from_weights,
            replay=replay or None,
            overrides=overrides_of(assignments),
            minutes=minutes,
            games=games,
            address=address,
            on_event=display,
        )
    _show(result, as_json, advice=True, game=game)


def resume(
    run: Run,
    game: RunsGame = None,
    from_checkpoint: Annotated[
        str | None,
        typer.Option(
            "--from",
            metavar="CHECKPOINT",
            help="Go back to this number, or to best. Later ones are kept.",
        ),
    ] = None,
    assignments: Assignments = None,
    minutes: Minutes = None,
    games: Games = None,
    address: Address = None,
    as_json: Json = False,
) -> None:
    """Train a run further, from its last checkpoint. Limits count from now."""
    from sparring.cli.progress import watching

    with watching(as_json) as display:
        result = sparring.resume(
            run,
            game=game,
            from_checkpoint=from_checkpoint,
            overrides=overrides_of(assignments),
            minutes=minutes,
            games=games,
            address=address,
            on_event=display,
        )
    _show(result, as_json, advice=True, game=game)


def status(run: Run, as_json: Json = False) -> None:
    """Show a run's state, committed games and checkpoints."""
    _show(sparring.status(run), as_json, advice=False)


def config(
    source: Source = "laptop",
    game: NewGame = None,
    assignments: Assignments = None,
    as_json: Json = False,
) -> None:
    """Print a config with every key explained, as YAML that `train` reads."""
    from sparring.config.manual import commented_yaml

    loaded = sparring.load_config(source, overrides_of(assignments), game=game)
    if as_json:
        print_json(loaded.model_dump())
    else:
        print(commented_yaml(loaded))


def _show(
    result: "sparring.Status", as_json: bool, *, advice: bool, game: str | None = None
) -> None:
    if as_json:
        print_json(result)
        return
    print(f"{result.run}: {result.state}" + (f" ({result.cause})" if result.cause else ""))
    stored = f", {result.positions:,} positions" * bool(result.positions or not result.games)
    print(f"  played      {result.games:,} games of {result.game}{stored}")
    if result.checkpoint is not None:
        when = f"at step {result.step:,}, after {clock(result.seconds)} of training"
        print(f"  checkpoint  {result.checkpoint}, {when}")
    if result.losses:
        print(f"  losses      {listed(result.losses)}")
    if result.held_out_losses:
        print(f"  held out    {listed(result.held_out_losses)}")
    if result.best is not None:
        elo = result.best_league_elo
        rated = "" if elo is None else f", league Elo {elo:z.0f}"
        if found := result.best_exploitability:
            figure = exploitable_by(found.exploitability, found.exact, found.mbb_per_game)
            rated += f", exploitability {figure}"
        print(f"  best        checkpoint {result.best}{rated}")
        unknown = "What the last doubling of training bought has not been measured."
        print(f"  gain        {result.doubling or unknown}")
    for change in result.changes:
        print(f"  changed     {change}")
    if result.found_patterns:
        print(f"  patterns    {', '.join(result.found_patterns)}")
    if result.metrics_url:
        print(f"  metrics     {result.metrics_url}")
    for alarm in result.alarms:
        if alarm.until == result.newest_rated:
            print(f"  ALARM       {alarm.message}")
        else:
            which = f"the {alarm.kind} alarm of checkpoint {alarm.checkpoint}"
            print(f"  cleared     {which} ({alarm.opponent}), after checkpoint {alarm.until}")
    for note in result.notes:
        print(f"  note        {note}")
    for warning in result.warnings:
        print(f"  warning     {warning}")
    if advice:
        from sparring.games import get_game
        from sparring.games.leagues import unmet_bot
        from sparring.games.source import names_a_file
        from sparring.run.folder import RunFolder

        run = shlex.quote(result.run)
        named = f" --game {shlex.quote(game)}" if game and names_a_file(game) else ""
        rules = get_game(RunFolder.existing(result.run).config().game)
        bot = unmet_bot(rules)
        why = "a good bot" if bot in rules.strategies else "a bot that it has not met"
        print("\nWhat to try next:")
        print(f"  sparring ladder {run}    # is it really getting stronger? Also in ladder.html")
        print(f"  sparring audit {run}{named}    # how can it be beaten?")
        print(f"  sparring match {run} {bot}{named}    # {why}")
        back = " --from best" * any(alarm.until > (result.best or 0) for alarm in result.alarms)
        lifted = "".join(f" --set {key}=null" for key in re.findall(LIMIT, result.cause or "")[:1])
        print(f"  sparring resume {run}{named}{back}{lifted} --minutes 10")
