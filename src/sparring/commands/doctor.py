"""Tries on this machine, in about a minute, each thing that a long run will need."""

import os
import secrets
import shlex
import shutil
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import psutil
import torch

from sparring.cluster.footprint import check_memory
from sparring.cluster.placement import require_gpu
from sparring.cluster.ray.limits import allow_open_files
from sparring.config.loading import DEFAULT_PRESET, Overrides, load_config, override, resolve
from sparring.config.schema import Config
from sparring.cpus import usable_cpus
from sparring.errors import SparringError
from sparring.games import GameSpec, get_game
from sparring.gpu.device import choose_device, driver_version, why_no_gpu
from sparring.learner.dry_run import dry_run, gist
from sparring.models.inference.weights import load_checked
from sparring.serving.timing import try_server
from sparring.storage import is_remote, open_storage
from sparring.text import user_path

TABLES_ON_DISK = 6  # about ten checkpoints, of 0.6 times the table each
PROGRAM_SECONDS = 25
CPP20 = "#include <bit>\n#include <span>\ntemplate <class T> concept Any = true;"


@dataclass(frozen=True)
class Check:
    name: str
    ok: bool
    detail: str


@dataclass(frozen=True)
class Checkup:
    ok: bool
    checks: tuple[Check, ...]


def doctor(
    source: str | Path = DEFAULT_PRESET,
    *,
    run: str | Path = "runs",
    overrides: Overrides | None = None,
    game: GameSpec | None = None,
    on_checked: Callable[[Check], None] | None = None,
) -> Checkup:
    """`run` is where the run will be kept: a folder, or s3://BUCKET/NAME."""
    config = resolve(load_config(source, overrides, game=game))
    tries: dict[str, Callable[[], str]] = {
        "compiler": _compiler,
        "open files": lambda: f"{allow_open_files():,} are allowed",
        "memory": partial(_memory, config),
    }
    if is_remote(run):
        tries["bucket"] = partial(_bucket, run)
    else:
        tries["disk"] = partial(_disk, config, run)
    tries["wandb"] = partial(_wandb, config)
    attempts = {"gpu": _gpu, "int8": _int8, "training": _training, "server": _server}
    for name in attempts if config.recipe.uses_gpu else ["training"]:
        tries[name] = partial(attempts[name], config)
    checks = []
    for name, tried in tries.items():
        try:
            checks.append(Check(name, True, tried()))
        except Exception as error:  # whatever it is, the run would meet it too
            checks.append(Check(name, False, gist(error)))
        if on_checked:
            on_checked(checks[-1])
    return Checkup(all(check.ok for check in checks), tuple(checks))


def _compiler() -> str:
    command = shlex.split(os.environ.get("CXX") or "c++")
    if not shutil.which(command[0]):
        raise SparringError(f"there is no {command[0]}, which installing needs; install g++")
    _output([*command, "-std=c++20", "-fsyntax-only", "-x", "c++", "-"], CPP20)
    return f"{command[0]} compiles C++20"


def _memory(config: Config) -> str:
    free, actors = psutil.virtual_memory().available, usable_cpus()
    on_gpu = config.learner.device != "cpu" and choose_device("auto").type == "cuda"
    needed = check_memory(config, free, actors, on_gpu=on_gpu)
    parts = "window, network and trees" if config.recipe.actor else "table and its buckets"
    return f"{free / 1e9:,.1f} GB are free, and the {parts} take {needed / 1e9:,.1f}"


def _disk(config: Config, run: str | Path) -> str:
    path, budget = user_path(run).absolute(), config.replay.disk_budget_gb
    folder = next(each for each in (path, *path.parents) if each.exists())
    if not (folder.is_dir() and os.access(folder, os.W_OK)):
        raise SparringError(f"cannot write in {folder}; choose another --run")
    free = shutil.disk_usage(folder).free / 1e9
    need, remedy = f"the replay grows to {budget:g}", "lower replay.disk_budget_gb"
    if table := config.recipe.table_bytes(config, get_game(config.game)):
        budget = TABLES_ON_DISK * table / 1e9
        need, remedy = f"the checkpoints grow to about {budget:.1f}", "shrink the abstraction"
    detail = f"{free:,.1f} GB are free in {folder}, and {need}"
    if free < budget:
        raise SparringError(f"{detail}; {remedy}, or choose another --run")
    return detail


def _bucket(run: str | Path) -> str:
    storage, key = open_storage(run), f"doctor-{secrets.token_hex(4)}"
    storage.write_folder(key, {"probe": b"probe"}, "probe")
    try:
        storage.read(f"{key}/probe")
    finally:
        storage.remove_folder(key, "probe")
    return f"{storage.location} can be listed, written, read and deleted from"


def _wandb(config: Config) -> str:
    if not config.wandb.enabled:
        return "not used"
    if (mode := os.environ.get("WANDB_MODE")) in ("offline", "disabled"):
        return f"WANDB_MODE is {mode}"
    try:
        account = _output([sys.executable, "-P", "-m", "sparring.monitoring.wandb_run"])
    except SparringError as error:
        raise SparringError(f"run `wandb login`, or set WANDB_API_KEY: {error}") from None
    return f"logged in as {account}"


def _gpu(config: Config) -> str:
    if not (problem := why_no_gpu()):
        return f"torch can use the {torch.cuda.get_device_name()}"
    require_gpu(config, problem)
    if driver_version() and config.learner.device != "cpu":
        raise SparringError(f"a run will do without this machine's GPU: {problem}")
    return "none is used, so a run will train on the CPU"


def _server(config: Config) -> str:
    device, actors = choose_device("auto"), config.actors
    may_pay = device.type == "cuda" and config.learner.device != "cpu"
    if not (actors.wants_server or (actors.inference == "auto" and may_pay)):
        return "not used"
    return "; ".join([f"it answers an actor rightly on {device.type}", *try_server(config, device)])


def _int8(config: Config) -> str:
    if not config.actors.int8 or config.actors.device == "cuda":
        return "not used"
    learner = dry_run(override(config, {"learner.device": "cpu", "learner.batch_size": 16}))
    loaded = load_checked(learner.weights(0), config.actors.int8_tolerance)
    if loaded.fallback:
        raise SparringError(f"{loaded.fallback}, so actors here will play slowly, in float")
    return f"it agrees with float on this CPU, to {loaded.int8_error:.3f}"


def _training(config: Config) -> str:
    device = choose_device(config.learner.device).type if config.recipe.uses_gpu else "cpu"
    try:
        (learner := dry_run(config)).weights(0)
    except Exception as error:
        fallback = ", so a run will do without graphs or the GPU" * (
            config.learner.device != device == "cuda"
        )
        raise SparringError(f"a step on {device} failed{fallback}: {gist(error)}") from None
    eager, hardware = learner.why_eager, learner.hardware()
    eager = f", without CUDA graphs: {eager}" if eager else ""
    return f"one step and an export on {hardware.device}, in {hardware.precision}{eager}"


def _output(command: list[str], text: str = "") -> str:
    try:
        done = subprocess.run(
            command,
            input=text,
            capture_output=True,
            text=True,
            timeout=PROGRAM_SECONDS,
            check=False,
        )
    except subprocess.TimeoutExpired:
        raise SparringError(f"there was no answer in {PROGRAM_SECONDS} s") from None
    if done.returncode:
        raise SparringError(done.stderr.strip().rpartition("\n")[2])
    return done.stdout.strip()
