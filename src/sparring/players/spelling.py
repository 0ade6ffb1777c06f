"""Turns a player's one spelling, such as `runs/demo@12:sims=400`, into the player."""

import logging
import re
from pathlib import Path

from sparring.config.schema import MAX_SIMULATIONS
from sparring.errors import UsageError
from sparring.games import Game
from sparring.inference.model import Model
from sparring.players.bots import BOTS, Bot
from sparring.players.engines import PROTOCOLS
from sparring.players.network import DEFAULT_SIMULATIONS, NetworkPlayer
from sparring.players.options import Options
from sparring.players.player import Player
from sparring.run.best import best_checkpoint
from sparring.run.checkpoints import MODEL_FILE
from sparring.run.folder import RunFolder
from sparring.text import suggestion

MAX_MODEL_BYTES = 2**30

_WITH_OPTIONS = re.compile(r"(.*):(\s*\w+\s*=[^:]*)", re.DOTALL)
_log = logging.getLogger("sparring")


def open_player(spelling: str, game: Game | None, default: Game | None = None) -> Player:
    """A model must be for `game` if that is given. Other players play `game` or else `default`."""
    name, options = _split(spelling)
    if is_model(spelling):
        simulations = options.integer("sims", DEFAULT_SIMULATIONS, 1, MAX_SIMULATIONS)
        model = load_model(name)
        options.finish()
        if game is not None and model.game is not game:
            raise UsageError(f"{name} plays {model.game.name}, not {game.name}")
        return NetworkPlayer(model, simulations)
    game = game or default
    assert game is not None
    if name.lower() in BOTS:
        chooser = BOTS[name.lower()](game, options)
        options.finish()
        return Bot(game, chooser)
    protocol, _, command = name.partition(":")
    return PROTOCOLS[protocol.lower()](game, command, options)


def is_model(spelling: str) -> bool:
    """Models say which game they play; bots and engines have to be told."""
    name = _split(spelling)[0].lower()
    return name not in BOTS and name.partition(":")[0] not in PROTOCOLS


def load_model(name: str) -> Model:
    """From an ONNX file, a run (its best checkpoint) or RUN@CHECKPOINT."""
    path = Path(name).expanduser()
    if path.is_file():
        if path.stat().st_size > MAX_MODEL_BYTES:
            raise UsageError(f"{name} is larger than the limit of 1 GiB for a model")
        return Model(path.read_bytes(), name)
    folder, which = name, "best"
    if not path.is_dir() and "@" in name:
        folder, _, which = name.rpartition("@")
    if not folder or not Path(folder).expanduser().is_dir():
        hint = suggestion(name.partition(":")[0], [*BOTS, "gtp:COMMAND", "nboard:COMMAND"])
        if name.partition(":")[0].lower() in BOTS:
            hint = "options are written key=value, as in alphabeta:depth=4"
        raise UsageError(f"no bot, run or model file named {name!r}; {hint}")
    run = RunFolder.existing(folder)
    return Model(run.checkpoints.read(find_checkpoint(run, which), MODEL_FILE), name)


def find_checkpoint(run: RunFolder, which: str) -> int:
    """`which` is a number, `best` or `latest`."""
    numbers = run.checkpoints.numbers()
    number: int | None = None
    if which.lower() == "best":
        number = best_checkpoint(run, _log.warning)
    elif which.lower() == "latest":
        number = next((found.number for found, _ in run.checkpoints.intact(_log.warning)), None)
    elif which.isdecimal() and len(which) < 10 and int(which) in numbers:
        number = int(which)
    elif numbers:
        raise UsageError(
            f"{run.path} has no checkpoint {which!r}; "
            f"choose from {numbers[0]} to {numbers[-1]}, best or latest"
        )
    if number is None:
        raise UsageError(f"{run.path} has no usable checkpoint yet")
    return number


def _split(spelling: str) -> tuple[str, Options]:
    found = _WITH_OPTIONS.fullmatch(spelling.strip())
    name, options = found.groups() if found else (spelling.strip(), "")
    return name, Options(spelling, options)
