"""The `export` command."""

import shlex
from typing import Annotated

import typer

import sparring
from sparring.cli.arguments import GameName, Json
from sparring.cli.output import print_json, reporting


def export(
    player: Annotated[str, typer.Argument(metavar="PLAYER", help="RUN, RUN@12 or builtin.")],
    out: Annotated[str, typer.Option(metavar="PATH", help="A new file, or with --web a folder.")],
    web: Annotated[bool, typer.Option("--web", help="A site that plays in the browser.")] = False,
    game: GameName = None,
    as_json: Json = False,
) -> None:
    """Write a player's network as one ONNX file, or as a static site."""
    with reporting("building; the first site takes a minute"):
        path = sparring.export(player, out, web=web, game=game)
    size = sum(file.stat().st_size for file in (path.rglob("*.*") if web else [path]))
    if as_json:
        print_json({"path": str(path), "bytes": size})
        return
    print(f"wrote {path} ({size / 1e6:.1f} MB)")
    if web:
        print(
            f"try it: python -m http.server --bind 127.0.0.1 --directory {shlex.quote(str(path))}"
        )
