"""Models that were trained on inputs of version 1, to which some games have added planes."""

import numpy as np
import onnx
from onnx import helper, numpy_helper

from sparring.games import Game
from sparring.migrations.models import Arrays

PLANES_IN_VERSION_1 = {"connect4": 5, "hex": 5}
STEM = "stem.weight"


def added_planes(game: Game, version: int) -> int:
    """They come after those that a model of this version reads."""
    return game.planes - PLANES_IN_VERSION_1.get(game.id, game.planes) if version == 1 else 0


def ignoring_planes(stored: Arrays, game: Game, added: int) -> Arrays:
    """A built-in network's tensors, with weights of zero from those planes to its first layer."""
    name = STEM if STEM in stored else f"{STEM}_quantized"
    if name not in stored:  # a classic model, which reads only the stones
        return stored
    rows, _, *kernel = (stem := stored[name]).shape
    zeros = np.zeros((rows, added * (1 if kernel else game.cells), *kernel), stem.dtype)
    if name != STEM:
        zeros += stored[f"{STEM}_zero_point"].reshape(-1, *[1] * (stem.ndim - 1))
    return {**stored, name: np.concatenate([stem, zeros], axis=1)}


def dropping_planes(data: bytes, game: Game, added: int, metadata: dict[str, str]) -> bytes:
    """A custom network's file, whose graph first cuts those planes off the observation."""
    graph = (model := onnx.load_from_string(data)).graph
    for node in graph.node:
        node.input[:] = ["first_planes" if each == "observation" else each for each in node.input]
    kept = numpy_helper.from_array(np.arange(game.planes - added), "first_plane_numbers")
    graph.initializer.append(kept)
    cut = helper.make_node("Gather", ["observation", kept.name], ["first_planes"], axis=1)
    graph.node.insert(0, cut)
    graph.input[0].type.tensor_type.shape.dim[1].dim_value = game.planes
    helper.set_model_props(model, metadata)
    return bytes(model.SerializeToString())
