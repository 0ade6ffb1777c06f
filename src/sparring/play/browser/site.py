"""The page as a static site that thinks in the browser."""

import hashlib
import importlib.util
import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np

from sparring.errors import SparringError, UsageError
from sparring.games import Game
from sparring.games.leagues import BUILTIN, HUMAN, ships_network
from sparring.models.inference.model import Model
from sparring.play.browser.catalog import SLOW_MASTER, Opponent, catalog, human_opponents, levels_of
from sparring.play.browser.program import flatten, in_integers
from sparring.play.browser.server import page_files
from sparring.play.players.spec import read_model

MODEL = "model"  # the exported player's id
NATIVE = Path(__file__).parents[2] / "native"
SOURCES = ("wasm/module.cpp", "models/pattern/layer.cpp")
BUNDLED_SOURCES = ("wasm/bundled.cpp",)
FLAGS = (
    *("-target", "wasm32-wasi", "-mexec-model=reactor", "-msimd128", "-std=c++20", "-O2", "-s"),
    "-ffp-contract=off",  # as in CMakeLists.txt, so that both builds search alike
    "-Wl,-z,stack-size=1048576",
)


def site_files(model: Model, name: str) -> dict[str, bytes]:
    """All but index.html lie in a folder named after their content, so no cache mixes exports."""
    game, humans = model.game, human_opponents(model.game)
    own = [Opponent(MODEL, name, "", levels=True)]
    people = {HUMAN: Model(read_model(HUMAN, game))} if humans else {}
    if model.levels:
        own, people[MODEL] = levels_of(model, MODEL, name), model
        if ships_network(game.id, BUILTIN):  # for hints, as on a served page
            model = Model(read_model(BUILTIN, game))
    offered = catalog(game, [*own, *humans], thinks="browser")
    offered["sampled"] = {}
    if not (model := model.at_level()).kernel and not model.linear:
        offered["levels"][-1] |= SLOW_MASTER
    files = page_files(game) | {
        "network.bin": _network_file(model),
        "core.wasm": compile_core(game),
    }
    for stem, each in people.items():
        sampled, theirs = _level_files(each, stem)
        offered["sampled"] |= sampled
        files |= theirs
    files["catalog.json"] = json.dumps(offered).encode()
    folder = hashlib.sha256(b"".join(files[name] for name in sorted(files))).hexdigest()[:12]
    index = files.pop("index.html").replace(
        b'<base href="./">', f'<base href="{folder}/">'.encode()
    )
    return {"index.html": index} | {f"{folder}/{name}": data for name, data in files.items()}


def _network_file(model: Model) -> bytes:
    if classic := model.linear:
        shape = np.array([classic.stages, classic.hidden], "<i4")
        return shape.tobytes() + classic.weights.astype("<f4").tobytes()
    if kernel := model.kernel:
        return in_integers(kernel.packed, model.encoding)
    return flatten(model.data, model.encoding)


def _level_files(model: Model, stem: str) -> tuple[dict[str, Any], dict[str, bytes]]:
    """Levels differ only in their biases, so each is a patch: pairs of a word's place and value."""
    assert model.levels
    plain = [model.at_level(number) for number in model.levels.numbers]
    whole = [_network_file(each) for each in plain]
    if len({*map(len, whole)}) > 1:  # the integer kernel can run only some of them
        whole = [flatten(each.data, each.encoding) for each in plain]
    words, sampled, files = [np.frombuffer(each, "<i4") for each in whole], {}, {}
    files[network := f"{stem}.bin"] = whole[0]
    for number, own in zip(model.levels.numbers, words, strict=True):
        places = np.flatnonzero(own != words[0])
        patch, temperature = f"{stem}-{number}.patch", model.levels[number].temperature
        files[patch] = np.column_stack([places, own[places]]).astype("<i4").tobytes()
        entry = {"network": network, "patch": patch, "temperature": temperature}
        sampled[f"{stem}:level={number}"] = entry
    return sampled, files


def compile_core(game: Game) -> bytes:
    if importlib.util.find_spec("ziglang") is None:
        raise UsageError("--web needs a WebAssembly compiler: pip install ziglang")
    with tempfile.TemporaryDirectory(prefix="sparring-") as folder:
        out = Path(folder, "core.wasm")
        command = [sys.executable, "-m", "ziglang", "c++", *FLAGS, f"-DSPARRING_GAME={game.name}"]
        command += [
            "-I",
            str(NATIVE),
            *(str(NATIVE / source) for source in (SOURCES if game.has_stones else BUNDLED_SOURCES)),
            "-o",
            str(out),
        ]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        if done.returncode:
            raise SparringError(f"the WebAssembly build failed:\n{done.stderr[-2000:]}")
        return out.read_bytes()
