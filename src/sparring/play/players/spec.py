"""Turns a player spec, such as `runs/demo@12:sims=400`, into the player."""

import re
from collections.abc import Iterable
from pathlib import Path

from sparring.errors import UsageError
from sparring.games import BUILT_IN, DEFAULT_GAME, Game, get_game
from sparring.games.leagues import BUILTIN, DEEP_BLUE, FROZEN, league_file, ships_network
from sparring.games.registry import title
from sparring.games.tables import open_tables
from sparring.models.inference.model import Model
from sparring.models.textbook import textbook_model
from sparring.play.players.bots import bot_names, make_bot
from sparring.play.players.classic import model_player
from sparring.play.players.engines import Engine, GtpEngine, NBoardEngine
from sparring.play.players.options import Options
from sparring.play.players.player import Player
from sparring.play.players.sampled import SEARCHES
from sparring.play.players.uci import UciEngine
from sparring.play.players.wrappers import WithBlunders, WithBook, WithSolver, WithTables
from sparring.run.best import find_checkpoint
from sparring.run.checkpoints import MODEL_FILE
from sparring.run.folder import RunFolder
from sparring.storage import is_remote
from sparring.text import suggestion, user_path

MAX_MODEL_BYTES = 2**30
PROTOCOLS: dict[str, type[Engine]] = {"gtp": GtpEngine, "nboard": NBoardEngine, "uci": UciEngine}
CHOOSING_OPTIONS = ("blunders", "book", "vary")  # which change a move, and not what it is worth

_WITH_OPTIONS = re.compile(r"(.*):(\s*\w+\s*=[^:]*)", re.DOTALL)


def open_player(spec: str, game: Game | None, model: bytes | Model | None = None) -> Player:
    """If no game is given, a model plays its own and other players the default one.

    `model` stands in for the file that the spec names, on a machine that does not have it.
    """
    name, options = _split(spec)
    protocol, _, command = name.partition(":")
    played = game or get_game("chess" if protocol.lower() == "uci" else DEFAULT_GAME)
    if is_engine(name):
        return PROTOCOLS[protocol.lower()](played, command, options)
    player: Player
    folder = options.text("tables")
    if name.lower() in bot_names(played):
        player = make_bot(played, name.lower(), options)
    elif name.lower() in SEARCHES:
        raise UsageError(f"{name} is for games that hide something; in {played.name}, use uct")
    elif not is_model(name):
        *first, last = _games_with_bot(name.lower())
        others = f"{', '.join(first)} and {last}" if first else last
        own = ", ".join(bot_names(played))
        raise UsageError(f"{name} is a bot for {others}, not for {played.name}, which has {own}")
    else:
        stored = model or read_model(spec, played)
        loaded = stored if isinstance(stored, Model) else Model(stored, name, game)
        if folder is not None:
            loaded = loaded.informed_by(open_tables(loaded.game, folder))
        player = model_player(loaded, options)
    if folder is not None:
        player = WithTables(player, user_path(folder))
    if (book := options.text("book")) is not None:
        player = WithBook(player, _book_file(player.game, book))
    if empties := options.integer("solve", 0, 0, _most_empties(player.game, options)):
        player = WithSolver(player, empties)
    if share := options.number("blunders", 0, 0, 1):
        player = WithBlunders(player, share)
    game = player.game
    able = {"book": game.packs_states, "solve": game.solver, "tables": game.most_table_pieces}
    options.finish([key for key, can in able.items() if not can])
    return player


def _games_with_bot(name: str) -> list[str]:
    return [each for each in BUILT_IN if name in bot_names(get_game(each))]


def _book_file(game: Game, name: str) -> Path:
    if name.lower() != BUILTIN:
        return user_path(name)
    if not (path := league_file(game.id, "book.json")).is_file():
        raise UsageError(f"no opening book ships for {game.name}; build one with `sparring book`")
    return path


def _most_empties(game: Game, options: Options) -> int:
    if not game.solver and "solve" in options:
        raise options.error(f"solve needs an endgame solver, and {game.name} has none")
    return game.solver.most_empties if game.solver else 0


def is_engine(spec: str) -> bool:
    return spec.strip().lower().partition(":")[0] in PROTOCOLS


def is_frozen(spec: str) -> bool:
    """Such a name stands for another network in each game."""
    return bare(spec).lower() in FROZEN


def is_model(spec: str) -> bool:
    """Models say which game they play; bots and engines have to be told."""
    name = bare(spec).lower()
    return not (name in SEARCHES or _games_with_bot(name) or is_engine(spec))


def read_model(spec: str, game: Game) -> bytes:
    """From a frozen network, an ONNX file, a run (its best) or RUN@CHECKPOINT."""
    name = bare(spec)
    if name.lower() == DEEP_BLUE and game.textbook_weights:
        return textbook_model(game)
    path = league_file(game.id, f"{name.lower()}.onnx") if is_frozen(name) else user_path(name)
    if is_frozen(name) and not path.is_file():
        raise UsageError(
            f"no {name} network ships for {title(game.id)}; name a run, a model or a bot"
        )
    if path.is_file():
        if path.stat().st_size > MAX_MODEL_BYTES:
            raise UsageError(f"{name} is larger than the limit of 1 GiB for a model")
        try:
            return path.read_bytes()
        except OSError as error:
            raise UsageError(f"cannot read {name}: {error.strerror}") from None
    folder, which = run_and_checkpoint(name)
    if not _may_be_run(folder):
        stem, known = name.partition(":")[0], [*bot_names(game)]
        known += [each for each in FROZEN if ships_network(game.id, each)]
        hint = suggestion(stem, [*known, *(f"{each}:COMMAND" for each in PROTOCOLS)])
        if stem.lower() in known:
            hint = "options are written key=value, as in alphabeta:depth=4"
        elif "=" in stem:
            hint = "in a YAML list, put quotes round a player that has a comma"
        raise UsageError(f"no bot, run or model file named {name!r}; {hint}")
    run = RunFolder.existing(folder)
    return run.checkpoints.read(find_checkpoint(run, which), MODEL_FILE)


def pinned(spec: str) -> str:
    """With a run's `best` or `latest` replaced by the number that it stands for now."""
    if (run := run_of(spec)) is None:
        return spec
    folder, which = run_and_checkpoint(name := bare(spec))
    return spec.replace(name, f"{folder}@{find_checkpoint(run, which)}", 1)


def run_of(spec: str) -> RunFolder | None:
    """The run that this player is a checkpoint of."""
    name = bare(spec)
    folder = run_and_checkpoint(name)[0]
    is_run = is_model(spec) and not is_frozen(name) and _may_be_run(folder)
    return RunFolder.existing(folder) if is_run else None


def bare(spec: str) -> str:
    """Without its options."""
    return _split(spec)[0]


def with_effort(spec: str, simulations: int) -> str:
    """With those simulations, unless it has its own or a time."""
    name, options = _split(spec)
    if "sims" in options or "seconds" in options:
        return spec
    return f"{spec}{':' if name == spec.strip() else ','}sims={simulations}"


def refuse_options(spec: str, keys: Iterable[str], why: str) -> None:
    """For a command that would not obey these."""
    options = _split(spec)[1]
    for key in (key for key in keys if key in options):
        raise options.error(f"{why}, so leave out {key}=")


def pinned_in(run: RunFolder, specs: Iterable[str]) -> set[int]:
    """The checkpoints of this run that these pinned players stand for."""
    named = (run_and_checkpoint(bare(each)) for each in specs if is_model(each))
    here = user_path(run.location).resolve()
    return {int(n) for folder, n in named if n.isdecimal() and user_path(folder).resolve() == here}


def _may_be_run(folder: str) -> bool:
    return bool(folder) and (is_remote(folder) or user_path(folder).is_dir())


def run_and_checkpoint(name: str) -> tuple[str, str]:
    folder, at, which = name.rpartition("@")
    if not at or user_path(name).exists():
        folder, which = name, "best"
    return folder.rstrip("/") or folder, which


def _split(spec: str) -> tuple[str, Options]:
    found = _WITH_OPTIONS.fullmatch(spec.strip())
    name, options = found.groups() if found else (spec.strip(), "")
    return name, Options(spec, options)
