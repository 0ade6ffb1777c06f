"""The `engine` command."""

import sys
from typing import Annotated

import typer

from sparring.cli.arguments import AnyPlayer, GameName
from sparring.cli.output import answering
from sparring.errors import UsageError
from sparring.games.leagues import BUILTIN
from sparring.text import suggestion


def engine(
    player: AnyPlayer = BUILTIN,
    protocol: Annotated[
        str | None,
        typer.Option(metavar="gtp|nboard|uci", help="[default: as the first command shows]"),
    ] = None,
    game: GameName = None,
) -> None:
    """Be an engine for an Othello, Go or chess program, on standard input and output."""
    from sparring.games import chosen_game
    from sparring.play.players.spec import open_player
    from sparring.play.protocols import PROTOCOLS, serve

    if protocol and (protocol := protocol.lower()) not in PROTOCOLS:
        raise UsageError(f"no protocol named {protocol!r}; {suggestion(protocol, PROTOCOLS)}")
    game = game or ("chess" if protocol == "uci" else None)
    with answering() as replies, open_player(player, chosen_game(game)) as opened:
        serve(opened, "Sparring", protocol, sys.stdin.buffer, replies.buffer)
