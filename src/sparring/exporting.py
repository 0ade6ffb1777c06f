"""Writes a player's network to a file of its own."""

from contextlib import suppress
from pathlib import Path

from sparring.errors import UsageError
from sparring.games import DEFAULT_GAME, get_game
from sparring.inference.model import Model
from sparring.players.spelling import is_model, read_model
from sparring.text import user_path


def export(player: str | Path, out: str | Path) -> Path:
    """One ONNX file that carries its game and format version. It never replaces a file."""
    if not is_model(str(player)):
        raise UsageError(f"{player} has no network to export; name a run or a checkpoint")
    data, path = read_model(str(player), get_game(DEFAULT_GAME)), user_path(out)
    Model(data, str(player))
    if path.exists():
        raise UsageError(f"{out} exists; choose another --out")
    try:
        path.write_bytes(data)
    except OSError as error:
        with suppress(OSError):
            path.unlink()
        raise UsageError(f"cannot write {out}: {error.strerror}") from None
    return path
