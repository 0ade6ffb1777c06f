"""The `play` command."""

import contextlib
import os
import sys
import threading
from typing import Annotated

import typer

from sparring.cli.arguments import AnyPlayer, GameName
from sparring.games.leagues import BUILTIN


def play(
    player: AnyPlayer = BUILTIN,
    game: GameName = None,
    port: Annotated[int | None, typer.Option(help="[default: 8642, or any if it is busy]")] = None,
    browser: Annotated[bool, typer.Option(help="Open the page in your browser.")] = True,
) -> None:
    """Play on a board in your browser. Given a run, it offers every checkpoint."""
    import webbrowser

    from sparring.play.browser.host import Host
    from sparring.play.browser.server import open_server

    with open_server(Host(player, game), port) as server, contextlib.suppress(KeyboardInterrupt):
        print(f"Play at {server.url} (Ctrl-C stops)", flush=True)
        # With no display, Python would start a text browser in this terminal.
        has_screen = os.environ.keys() & {"DISPLAY", "WAYLAND_DISPLAY", "BROWSER"}
        if browser and (has_screen or sys.platform != "linux"):
            threading.Thread(target=webbrowser.open, args=[server.url], daemon=True).start()
        server.serve_forever()
