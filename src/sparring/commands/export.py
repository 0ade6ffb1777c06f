"""Writes a player's network to a file of its own, or as a site to play it on."""

from pathlib import Path

from sparring.errors import UsageError
from sparring.games import DEFAULT_GAME, GameSpec, named_game
from sparring.models.inference.model import Model
from sparring.play.players.spec import bare, is_model, pinned, read_model
from sparring.signals import keeping, nothing_written
from sparring.text import new_path, room_for, write_new, write_new_folder


def export(
    player: str | Path, out: str | Path, *, web: bool = False, game: GameSpec | None = None
) -> Path:
    """One ONNX file that carries its game and format version, or with `web` a folder.

    It never replaces anything.
    """
    if not is_model(spec := str(player)):
        raise UsageError(f"{player} has no network to export; name a run or a checkpoint")
    if bare(spec) != spec.strip():
        raise UsageError(f"an export keeps no options; name {bare(spec)} alone")
    if not web and str(out).endswith("/"):
        raise UsageError(f"{out} names a folder; give a file's name, or add --web")
    rules = named_game(game or DEFAULT_GAME)
    data = read_model(spec := pinned(spec), rules)
    model = Model(data, spec, rules if game else None)
    if web:
        model.game.require_duel("a site")
    path = new_path(out, empty_folder=web)
    if not web:
        write_new(path, model.data)
        return path

    from sparring.play.browser.site import site_files

    # Its name is for others to see, so the folders that led to it are left out.
    with keeping(nothing_written), room_for(path, len(data)):
        files = site_files(model, Path(spec).name.removesuffix(".onnx"))
    write_new_folder(path, files)
    return path
