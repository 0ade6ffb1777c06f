"""Lists the names that a user's program can depend on, one fact a line."""

import dataclasses
import inspect
import json
import tempfile
import typing
from pathlib import Path

import typer
from typer.testing import CliRunner

import sparring
from sparring.cli import app
from sparring.config.keys import KEYS
from sparring.config.loading import PRESETS
from sparring.games import BUNDLED, GAMES, get_game
from sparring.games.leagues import frozen_networks
from sparring.monitoring.exporter import Exporter
from sparring.play.browser.host import Host
from sparring.play.browser.server import open_server
from sparring.play.players.bots import bot_names
from sparring.run.events import ActorTally, Evaluated, Event
from support import progress

RUN = Path(__file__).parent / "0.1.0" / "pattern"


def interface():
    return sorted({*_python(), *_commands(), *_config(), *_metrics(), *_routes(), *_json()})


def _python():
    for name in sparring.__all__:
        thing = getattr(sparring, name)
        yield f"python {name}"
        yield from _fields(f"field {name}", thing)
        if inspect.isfunction(thing):
            yield from _parameters(f"python {name}", thing)
    for kind in (sparring.LoadedGame, sparring.LoadedPlayer, sparring.State):
        for name, member in vars(kind).items():
            if not name.startswith("_"):
                yield f"python {kind.__name__}.{name}"
                if inspect.isfunction(member):
                    yield from _parameters(f"python {kind.__name__}.{name}", member)
    for event in typing.get_args(Event):
        yield from _fields(f"event {event.__name__.lower()}", event)


def _parameters(prefix, function):
    parameters = inspect.signature(function).parameters.values()
    yield f"{prefix} needs {[each.name for each in parameters if each.default is each.empty]}"
    for place, each in enumerate(parameters):
        where = "keyword" if each.kind is each.KEYWORD_ONLY else f"at {place}"
        yield f"{prefix}({each.name}) {where}"
        if each.default is not each.empty:
            yield f"{prefix}({each.name}) default {each.default!r}"


def _fields(prefix, kind):
    """A result's fields, which are also its JSON keys, and theirs in turn."""
    if dataclasses.is_dataclass(kind):
        for name, inner in typing.get_type_hints(kind).items():
            yield f"{prefix}.{name}"
            yield from _fields(f"{prefix}.{name}", inner)
    for inner in typing.get_args(kind):
        yield from _fields(prefix, inner)


def _commands():
    for name, command in typer.main.get_command(app).commands.items():
        yield f"command {name} needs {[each.opts[0] for each in command.params if each.required]}"
        arguments = [each for each in command.params if each.param_type_name == "argument"]
        for each in command.params:
            if each in arguments:
                specs = [f"{each.name} at {arguments.index(each)}"]
            else:
                specs = [*each.opts, *each.secondary_opts]
            yield from (f"command {name} {spec}" for spec in specs)
            if not each.required:
                yield f"command {name} {specs[0]} default {each.default!r}"


def _config():
    yield from (f"preset {name}" for name in PRESETS)
    for key, field in KEYS.items():
        yield f"config {key}"
        yield f"config {key} default {field.default!r}"
        if typing.get_origin(field.annotation) is typing.Literal:
            yield from (f"config {key}={choice}" for choice in typing.get_args(field.annotation))
    for name in (*GAMES, *BUNDLED):
        players = (*bot_names(get_game(name)), *frozen_networks(name))
        yield from (f"player {name} {each}" for each in players)


def _metrics():
    exporter = Exporter(None)
    exporter(progress(losses={"value": 1}, by_actor=(ActorTally(0, "", 1, 1, 1),)))
    exporter(Evaluated(1, 1, {"random": 1}, 1, 1, (), 1, 1))
    for family in exporter.collect():
        for sample in family.samples:
            yield f"metric {sample.name}"
            yield from (f"metric {sample.name} {label}" for label in sample.labels)


def _routes():
    with open_server(Host("random", None), 0) as server:
        for route, call in server.calls.items():
            yield from (f"route {route} {name}" for name in inspect.signature(call).parameters)
        host = server.host
        yield from _keys("route /catalog.json gives ", host.catalog())
        yield from _keys("route /api/position gives ", host.position([]))
        yield from _keys("route /api/appraise gives ", host.appraise([], "random"))


def _json():
    """What the commands really print. `train` and `resume` print what `status` does."""
    with tempfile.TemporaryDirectory() as folder:
        (game := Path(folder, "game.txt")).write_text("f5d6")
        (problem := Path(folder, "problem.obf")).write_text("X" * 62 + "O- X")
        tiny = ["--set", "network.width=8"]
        for command in (
            ["analyze", game, "--player", RUN],
            ["bench", RUN, "--seconds", 0.05],
            ["check", "hex", "--perft", 1],
            ["config"],
            ["distill", RUN, "--out", f"{folder}/a.onnx", "--positions", 1, "--games", 2, *tiny],
            ["equilibrium", "coin-toss", "--iterations", 2],
            ["export", RUN, "--out", f"{folder}/b.onnx"],
            ["ladder", RUN],
            ["match", "random", "greedy", "--games", 2, "--sprt", "0,20"],
            ["solve", problem],
            ["status", RUN],
        ):
            done = CliRunner().invoke(app, [*map(str, command), "--json"], catch_exceptions=False)
            yield from _keys(f"json {command[0]} ", json.loads(done.stdout))


def _keys(path, value):
    if isinstance(value, dict):
        for key, inner in value.items():
            yield f"{path}.{key}"
            yield from _keys(f"{path}.{key}", inner)
    elif isinstance(value, list | tuple):
        for inner in value:
            yield from _keys(f"{path}[]", inner)
