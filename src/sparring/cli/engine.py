"""The `engine` command."""

import sys
from typing import Annotated

import typer

import sparring
from sparring.cli.arguments import AnyPlayer, GameName
from sparring.cli.endings import showing_what_was_kept
from sparring.cli.output import answering, print_json
from sparring.errors import UsageError
from sparring.games.leagues import BUILTIN
from sparring.text import suggestion


def engine(
    player: AnyPlayer = BUILTIN,
    protocol: Annotated[
        str | None,
        typer.Option(metavar="gtp|nboard|uci|acpc", help="[default: as the first command shows]"),
    ] = None,
    dealer: Annotated[
        str | None, typer.Option(metavar="HOST:PORT", help="The ACPC dealer to play poker under.")
    ] = None,
    game: GameName = None,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print the result under a dealer as one JSON value.")
    ] = False,
) -> None:
    """Be an engine for an Othello, Go or chess program, or play poker under the ACPC's dealer."""
    from sparring.games import chosen_game
    from sparring.play.players.spec import is_frozen, is_model, open_player
    from sparring.play.protocols import PROTOCOLS, serve
    from sparring.play.protocols.acpc import ACPC

    known = [*PROTOCOLS, ACPC]
    if protocol and (protocol := protocol.lower()) not in known:
        raise UsageError(f"no protocol named {protocol!r}; {suggestion(protocol, known)}")
    if dealer is not None and protocol in (None, ACPC):
        names_its_game = is_model(player) and not is_frozen(player)
        return _under_dealer(
            player, dealer, game or (None if names_its_game else "holdem"), as_json
        )
    if protocol == ACPC:
        raise UsageError("give the dealer's address with --dealer HOST:PORT")
    if dealer is not None or as_json:
        raise UsageError("--dealer and --json are only for --protocol acpc")
    game = game or ("chess" if protocol == "uci" else None)
    with answering() as replies, open_player(player, chosen_game(game)) as opened:
        serve(opened, "Sparring", protocol, sys.stdin.buffer, replies.buffer)


def _under_dealer(player: str, dealer: str, game: str | None, as_json: bool) -> None:
    def show(result: "sparring.AcpcResult") -> None:
        if as_json:
            print_json(result)
        else:
            print(
                f"{result.chips:+,.10g} chips in {result.hands:,} hands, "
                f"or {result.mbb_per_game:+,.0f} mbb a game"
            )

    with showing_what_was_kept(show):
        result = sparring.play_acpc(player, dealer, game=game)
    show(result)
