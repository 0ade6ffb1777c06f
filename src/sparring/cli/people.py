"""The commands for people who play: a board, an engine for their program, a review of games."""

import contextlib
import sys
from pathlib import Path
from typing import Annotated

import typer

import sparring
from sparring.cli.output import Json, print_json, printable
from sparring.cli.playing import PLAYER_HELP, GameName
from sparring.errors import UsageError
from sparring.leagues import BUILTIN
from sparring.text import suggestion

AnyPlayer = Annotated[str, typer.Argument(metavar="[PLAYER]", help=PLAYER_HELP)]


def play(
    player: AnyPlayer = BUILTIN,
    game: GameName = None,
    port: Annotated[int | None, typer.Option(help="[default: 8642, or any if it is busy]")] = None,
    browser: Annotated[bool, typer.Option(help="Open the page in your browser.")] = True,
) -> None:
    """Play on a board in your browser. Given a run, it offers every checkpoint."""
    import os
    import threading
    import webbrowser

    from sparring.browser.host import Host
    from sparring.browser.server import open_server

    with open_server(Host(player, game), port) as server, contextlib.suppress(KeyboardInterrupt):
        print(f"Play at {server.url} (Ctrl-C stops)", flush=True)
        # With no display, Python would start a text browser in this terminal.
        has_screen = sys.platform != "linux" or {"DISPLAY", "WAYLAND_DISPLAY", "BROWSER"} & {
            *os.environ
        }
        if browser and has_screen:
            threading.Thread(target=webbrowser.open, args=[server.url], daemon=True).start()
        server.serve_forever()


def engine(
    player: AnyPlayer = BUILTIN,
    protocol: Annotated[
        str | None, typer.Option(metavar="gtp|nboard", help="[default: as the first command shows]")
    ] = None,
    game: GameName = None,
) -> None:
    """Be an engine for an Othello program, on standard input and output."""
    from sparring.games import get_game
    from sparring.players.spelling import open_player
    from sparring.protocols import PROTOCOLS, serve

    if protocol and (protocol := protocol.lower()) not in PROTOCOLS:
        raise UsageError(f"no protocol named {protocol!r}; {suggestion(protocol, PROTOCOLS)}")
    with open_player(player, get_game(game.lower()) if game else None) as opened:
        if not opened.game.name.startswith("othello"):
            raise UsageError(
                f"the engine protocols are Othello's, and {player} plays {opened.game.name}"
            )
        serve(opened, "Sparring", protocol, sys.stdin.buffer, sys.stdout.buffer)


def analyze(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="Transcripts, PGN, GGF or WTHOR.")],
    player: Annotated[
        str | None,
        typer.Option(help="The network that judges, at `sims` a move [default: builtin:sims=100]."),
    ] = None,
    game: GameName = None,
    as_json: Json = False,
) -> None:
    """Review games: the best move at each turn, what was lost, and the turning points."""

    def show(review: "sparring.Review") -> None:
        if not as_json and review.moves:
            print(_described(review), flush=True)
        if review.error:
            print(f"error: {file}, {printable(review.error)}", file=sys.stderr, flush=True)

    reviews = sparring.analyze(file, player=player, game=game, on_reviewed=show)
    if as_json:
        print_json(reviews)
    if any(review.error for review in reviews):
        raise typer.Exit(2)


def _described(review: "sparring.Review") -> str:
    from sparring.games import get_game

    game = get_game(review.game)
    first, second = (side.capitalize() for side in game.sides)

    def outcome(margin: int) -> str:
        by = f" by {abs(margin)}" * game.counted
        return f"{first if margin > 0 else second} wins{by}" if margin else "a draw"

    names = f"{review.black or first} against {review.white or second}"
    ending = "unfinished" if review.result is None else outcome(review.result)
    if review.recorded_result not in (None, review.result):
        ending += f" (the file says: {outcome(review.recorded_result or 0)})"
    lines = [f"Game {review.number}: {printable(names)}, {ending}"]
    lines.append("   #  side    move  best  at best   lost")
    for move in review.moves:
        if move.margin is None or not game.counted:
            cost = f"{50 * move.loss:.0f} points" if move.loss >= 0.02 else ""
            outlook = f"{(1 + move.value) / 2:.0%}"
        else:
            cost, outlook = (
                f"{move.margin_loss} discs" if move.margin_loss else "",
                f"{move.margin:+d}",
            )
        best = move.best if cost else ""
        mark = "  turning point" * (move.number in review.turning_points)
        row = f"{move.number:4}  {move.colour:6}  {move.move:4}  {best:4}  {outlook:>7}   {cost}"
        lines.append((row + mark).rstrip())
    for move in (review.moves[number - 1] for number in review.turning_points):
        before, after = (1 + move.value) / 2, (1 + move.value - move.loss) / 2
        lines.append(
            f"Turning point: at move {move.number}, {move.move} instead of {move.best} took "
            f"{move.colour.capitalize()}'s chance from {before:.0%} to {after:.0%}."
        )
    return "\n".join(lines) + "\n"
