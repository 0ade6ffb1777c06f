"""The page as a static site that thinks in the browser."""

import hashlib
import json
from dataclasses import asdict
from typing import Any

import numpy as np

from sparring.errors import UsageError
from sparring.games.leagues import BUILTIN, HUMAN, ships_network
from sparring.models.inference.model import Model
from sparring.models.inference.packing import pack
from sparring.models.inference.sparse import SPARSE
from sparring.models.inference.steps import RESNET
from sparring.play.browser.catalog import (
    JUDGE_SECONDS,
    Opponent,
    catalog,
    human_opponents,
    levels,
    levels_of,
)
from sparring.play.browser.compiler import compile_core
from sparring.play.browser.files import page_files
from sparring.play.players.classic import VARIED_LOSS
from sparring.play.players.judge import SIMULATIONS
from sparring.play.players.network import playing
from sparring.play.players.spec import read_model

MODEL = "model"  # the exported player's id


def site_files(model: Model, name: str) -> dict[str, bytes]:
    """All but index.html lie in a folder named after their content, so no cache mixes exports."""
    game, humans = model.game, human_opponents(model.game)
    own = [Opponent(MODEL, name, "", levels=True)]
    people = {HUMAN: Model(read_model(HUMAN, game))} if humans else {}
    if model.levels:
        own, people[MODEL] = levels_of(model, MODEL, name), model
        if ships_network(game.id, BUILTIN):  # for hints, as on a served page
            model = Model(read_model(BUILTIN, game))
    runs, network = network_file(model := model.at_level())
    files = {"network.bin": network, "core.wasm": compile_core(game)} | page_files(game)
    offered = catalog(game, [*own, *humans], thinks="browser") | _thinking(model, runs)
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


def network_file(model: Model) -> tuple[str, bytes]:
    """Which of the load_ calls in native/wasm/module.cpp takes it, and what that is given."""
    if classic := model.linear:
        words = [classic.stages, classic.hidden, model.encoding.table_size, len(classic.groups)]
        for offset, cells in zip(classic.offsets, classic.groups, strict=True):
            words += [offset, len(cells), *cells]
        return "classic", np.array(words, "<i4").tobytes() + classic.weights.astype("<f4").tobytes()
    if packed := pack(model):
        return {RESNET: "resnet", SPARSE: "sparse"}.get(packed[: len(RESNET)], "kernel"), packed
    raise UsageError("a browser cannot run a network of your own; `distill` makes one that it can")


def _thinking(model: Model, runs: str) -> dict[str, Any]:
    """What web/core.js needs beyond a served page's catalog."""
    game = model.game
    return {
        "parameters": [] if game.id == game.name else game.layout(game.start(1)),
        "network": {"file": "network.bin", "runs": runs},
        "levels": [asdict(level) for level in levels(model, is_slow=runs == "resnet")],
        "search": playing(1).model_dump(include={"c_puct", "fpu_reduction", "prior_floor"}),
        "judge": {
            "sims": SIMULATIONS,
            "solve": game.solver.quick_empties if game.solver else 0,
            "depth": game.judging_depth,
            "seconds": JUDGE_SECONDS,
            "varied_loss": VARIED_LOSS,
            "unit": game.max_return if game.in_points else 1,
        },
        "sampled": {},
    }


def _level_files(model: Model, stem: str) -> tuple[dict[str, Any], dict[str, bytes]]:
    """Levels differ only in their biases, so each is a patch: pairs of a word's place and value."""
    assert model.levels
    kinds, whole = zip(
        *(network_file(model.at_level(n)) for n in model.levels.numbers), strict=True
    )
    words, sampled = [np.frombuffer(each, "<i4") for each in whole], {}
    files = {(network := f"{stem}.bin"): whole[0]}
    for number, own in zip(model.levels.numbers, words, strict=True):
        places = np.flatnonzero(own != words[0])
        patch, temperature = f"{stem}-{number}.patch", model.levels[number].temperature
        files[patch] = np.column_stack([places, own[places]]).astype("<i4").tobytes()
        entry = {"file": network, "runs": kinds[0], "patch": patch, "temperature": temperature}
        sampled[f"{stem}:level={number}"] = entry
    return sampled, files
