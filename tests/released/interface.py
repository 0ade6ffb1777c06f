"""Lists the names that a user's program can depend on, one fact a line."""

import dataclasses
import inspect
import typing

import typer

import sparring
from sparring.browser.host import Host
from sparring.browser.server import open_server
from sparring.cli import app
from sparring.config.keys import KEYS
from sparring.config.loading import PRESETS
from sparring.games import GAMES
from sparring.leagues import frozen_networks
from sparring.monitoring.exporter import Exporter
from sparring.players.bots import bot_names
from sparring.run.events import ActorTally, Evaluated, Event
from support import progress


def interface():
    return sorted({*_python(), *_commands(), *_config(), *_metrics(), *_routes()})


def _python():
    for name in sparring.__all__:
        thing = getattr(sparring, name)
        yield f"python {name}"
        yield from _fields(f"field {name}", thing)
        if inspect.isfunction(thing):
            for place, each in enumerate(inspect.signature(thing).parameters.values()):
                where = "keyword" if each.kind is each.KEYWORD_ONLY else f"at {place}"
                yield f"python {name}({each.name}) {where}"
    for event in typing.get_args(Event):
        yield from _fields(f"event {event.__name__.lower()}", event)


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
        for each in command.params:
            flags = [flag for flag in (*each.opts, *each.secondary_opts) if flag.startswith("-")]
            yield from (f"command {name} {flag}" for flag in flags)


def _config():
    yield from (f"preset {name}" for name in PRESETS)
    for key, field in KEYS.items():
        yield f"config {key}"
        if typing.get_origin(field.annotation) is typing.Literal:
            yield from (f"config {key}={choice}" for choice in typing.get_args(field.annotation))
    for name, game in GAMES.items():
        yield from (f"player {name} {each}" for each in (*bot_names(game), *frozen_networks(name)))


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
