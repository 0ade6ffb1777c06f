"""Lists this version's names, as pairs of a subject and a name. See interface.yaml."""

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
from sparring.games import get_game
from sparring.games.leagues import frozen_networks
from sparring.monitoring.exporter import Exporter
from sparring.play.players.bots import bot_names
from sparring.run.events import ActorTally, Evaluated, Event
from support import progress

RUN = Path(__file__).parent / "0.2.0" / "pattern"


def interface(games):
    return {*_python(), *_commands(), *_config(), *_players(games), *_metrics(), *_json()}


def _python():
    for name in sparring.__all__:
        yield "python sparring", name
        thing = getattr(sparring, name)
        yield from ((f"members {name}", each) for each in _fields(thing))
        yield from _arguments(name, thing)
        for member, value in vars(thing).items():
            yield f"members {name}", member
            yield from _arguments(f"{name}.{member}", value)
    for event in typing.get_args(Event):
        yield from ((f"event {event.__name__.lower()}", each) for each in _fields(event))


def _arguments(name, function):
    if inspect.isfunction(function):
        parameters = inspect.signature(function).parameters.values()
        for place, each in enumerate((each for each in parameters if each.name != "self"), 1):
            yield f"arguments {name}", each.name
            if each.kind is not each.KEYWORD_ONLY:
                yield f"arguments {name}", str(place)


def _fields(kind, prefix="", outer=()):
    """A result's fields, which are also its JSON keys, and theirs in turn."""
    if dataclasses.is_dataclass(kind) and kind not in outer:
        for name, inner in typing.get_type_hints(kind).items():
            yield prefix + name
            yield from _fields(inner, f"{prefix}{name}.", (*outer, kind))
    for inner in typing.get_args(kind):
        yield from _fields(inner, prefix, outer)


def _commands():
    for name, command in typer.main.get_command(app).commands.items():
        places = [each for each in command.params if each.param_type_name == "argument"]
        options = [word for each in command.params for word in (*each.opts, *each.secondary_opts)]
        yield from (
            (f"command {name}", str(each)) for each in (*options, *range(1, len(places) + 1))
        )


def _config():
    yield from (("presets", name) for name in PRESETS)
    for key, field in KEYS.items():
        section, _, name = key.rpartition(".")
        is_choice = typing.get_origin(field.annotation) is typing.Literal
        choices = [f"{name}={each}" for each in typing.get_args(field.annotation) if is_choice]
        yield from ((f"config {section}".strip(), each) for each in (name, *choices))


def _players(games):
    for name in games:
        players = (*bot_names(get_game(name)), *frozen_networks(name))
        yield from ((f"players {name}", each) for each in players)


def _metrics():
    exporter = Exporter(None)
    exporter(progress(losses={"value": 1}, by_actor=(ActorTally(0, "", 1, 1, 1),)))
    exporter(Evaluated(1, 1, {"random": 1}, 1, 1, (), 1, 1))
    for family in exporter.collect():
        for sample in family.samples:
            yield "metrics", sample.name
            yield from (("metrics", f"{sample.name}.{label}") for label in sample.labels)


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
            ["distill", RUN, "--out", f"{folder}/a.onnx", "--positions", 1, "--games", 2, *tiny],
            ["equilibrium", "coin-toss", "--iterations", 2],
            ["export", RUN, "--out", f"{folder}/b.onnx"],
            ["ladder", RUN],
            ["match", "random", "greedy", "--games", 2, "--sprt", "0,20"],
            ["solve", problem],
            ["status", RUN],
        ):
            done = CliRunner().invoke(app, [*map(str, command), "--json"], catch_exceptions=False)
            yield from ((f"json {command[0]}", key) for key in _keys(json.loads(done.stdout)))


def _keys(value, prefix=""):
    if isinstance(value, dict):
        for key, inner in value.items():
            yield prefix + key
            yield from _keys(inner, f"{prefix}{key}.")
    elif isinstance(value, list):
        for inner in value:
            yield from _keys(inner, prefix)
