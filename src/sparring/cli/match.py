"""The `match` command."""

import math
from pathlib import Path
from typing import Annotated

import typer

import sparring
from sparring.cli.arguments import PLAYER_HELP, GameName, Json, MatchSeed, Openings, TimeControl
from sparring.cli.endings import showing_what_was_kept
from sparring.cli.output import print_json, reporting
from sparring.errors import EngineError, UsageError
from sparring.run.blinds import written_mbb
from sparring.signals import Stopped, keeping


def match(
    a: Annotated[str, typer.Argument(metavar="A", help=PLAYER_HELP)],
    b: Annotated[str, typer.Argument(metavar="B", help="The opponent, written the same way.")],
    game: GameName = None,
    games: Annotated[
        int | None,
        typer.Option(
            help="A's: one in each seat for each opening [default: 100, or all with --sprt]."
        ),
    ] = None,
    openings: Openings = None,
    sprt: Annotated[
        str | None,
        typer.Option(
            metavar="LO,HI", help="Stop once A is shown to be LO or HI Elo ahead, as in 0,20."
        ),
    ] = None,
    clock: TimeControl = None,
    save: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A new file for the games: GGF in Othello.")
    ] = None,
    seed: MatchSeed = 0,
    as_json: Json = False,
) -> None:
    """Play A against B, each opening or deal from every seat, and report A's result."""

    def present(result: "sparring.MatchResult") -> None:
        if as_json:
            print_json(result)
        else:
            print(f"{a} against {b}\n{describe_match(result)}")

    last: sparring.MatchResult | None = None

    def report(so_far: "sparring.MatchResult") -> None:
        nonlocal last
        last = so_far
        standing = f"score {so_far.score:.2f}" if so_far.mbb_per_game is None else _mbb(so_far)
        show(f"{so_far.games} games, {standing}")

    def stopped() -> Stopped:
        counted = f"the result is of the first {last.games:,} games" if last else "no result yet"
        saved = f"; the finished games are in {save}" * bool(save and save.exists())
        return Stopped(counted + saved, last)

    with showing_what_was_kept(present), keeping(stopped), reporting("playing") as show:
        try:
            result = sparring.match(
                a,
                b,
                game=game,
                games=games,
                openings=openings,
                sprt=None if sprt is None else _two_numbers(sprt),
                seed=seed,
                clock=clock,
                save=save,
                on_progress=report,
            )
        except EngineError as error:
            if last is None:
                raise
            before = f"{a} had won {last.wins}, drawn {last.draws} and lost {last.losses}"
            raise EngineError(f"{error}; until then {before}") from None
    present(result)


def elo_interval(result: "sparring.MatchResult") -> str:
    interval = f"{result.low:+.0f} to {result.high:+.0f}"
    if result.score in (0, 1):
        interval = f"{result.low:+.0f} or more" if result.score else f"{result.high:+.0f} or less"
    return f"(95%: {interval})"


def describe_match(result: "sparring.MatchResult") -> str:
    # Where B makes nothing among its copies, as in poker, the lead is the points again.
    points, lead = result.points or 0, result.lead
    compares = lead is not None and not math.isclose(points, lead, abs_tol=1e-6)
    counts = "ahead in {}, level in {}, behind in {}" if compares else "won {}, drew {}, lost {}"
    lines = [
        f"games  {result.games} ({result.distinct_games} distinct)",
        counts.format(result.wins, result.draws, result.losses),
        f"score  {result.score:.3f} (95%: {result.score_low:.3f} to {result.score_high:.3f})",
        f"Elo    {result.elo:+z.0f} {elo_interval(result)}",
    ]
    if result.points is not None:
        interval = f"{result.points_low:+.3f} to {result.points_high:+.3f}"
        lines.append(f"points {result.points:+.3f} a game (95%: {interval})")
    if result.mbb_per_game is not None:
        lines.append(f"       {_mbb(result)}")
    if compares and lead is not None:
        interval = f"{result.lead_low:+.3f} to {result.lead_high:+.3f}"
        lines.append(
            f"lead   {lead:+.3f} (95%: {interval}) over B's {points - lead:+.3f} in its place"
        )
    if result.efforts:
        a, b = (1000 * each.cpu_seconds / max(1, each.moves) for each in result.efforts)
        lines.append(f"CPU    {a:.1f} ms a move, against {b:.1f}")
    if result.time_losses:
        own, other = (each.time_losses for each in result.efforts)
        lines.append(f"time   lost {own} on time, and won {other}")
    if test := result.sprt:
        verdicts = {
            "H1": f"H1 accepted: the lead is nearer {test.elo1:g} Elo than {test.elo0:g}, or more",
            "H0": f"H0 accepted: the lead is nearer {test.elo0:g} Elo than {test.elo1:g}, or less",
            None: "undecided when the games ran out",
        }
        bounds = f"LLR {test.llr:.2f}, bounds ±{test.bound:.2f}"
        lines.append(f"SPRT   {verdicts[test.accepted]} ({bounds})")
    return "\n".join(f"  {line}" for line in lines)


def _mbb(result: "sparring.MatchResult") -> str:
    figures = result.mbb_per_game, result.mbb_low, result.mbb_high
    mean, low, high = (written_mbb(each or 0, "+") for each in figures)
    return f"{mean} mbb a game (95%: {low} to {high})"


def _two_numbers(text: str) -> tuple[float, float]:
    try:
        low, high = map(float, text.split(","))
    except ValueError:
        raise UsageError(f"--sprt takes two Elo differences, as in 0,20, not {text!r}") from None
    return low, high
