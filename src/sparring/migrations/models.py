"""Model format 1, of releases 0.1.0 and 0.2.0: an ONNX graph whose constants had only numbers."""

import json
import re
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import helper, numpy_helper

from sparring.games import Game

Arrays = Mapping[str, NDArray[Any]]
HEADS = ["policy", "value", "ownership", "margin"]
FEWER_FEATURES = {"backgammon": 197}  # that a classic model had in 0.2.0, where it has more today


def upgraded(
    model: onnx.ModelProto, metadata: dict[str, str], stored: Arrays, game: Game
) -> tuple[dict[str, Any], Arrays]:
    """The fields of its spec, and its tensors by name, still in the types that they had."""
    network: dict[str, Any] = {"patterns": json.loads(metadata["sparring.patterns"]) or None}
    levels = json.loads(metadata.get("sparring.levels", "null"))
    spec = {"game": game.id, "network": network, "inputs": 1, "levels": levels}
    if stages := metadata.get("sparring.stages"):
        hidden = int(metadata.get("sparring.hidden") or 0)
        network |= {"kind": "value", "width": hidden} if hidden else {"kind": "linear"}
        network["stages"] = stages
        weights = stored["constant0"].ravel()
        return spec, {"classic.weight": with_later_features(weights, game, int(stages), hidden)}
    if model.graph.name != "sparring":  # torch's exporter wrote it
        network["kind"] = "custom"
        return spec, stored
    found = (re.fullmatch(r"constant(\d+)(_quantized)?", name) for name in stored)
    numbered = {int(each[1]): stored[each[0]] for each in found if each}
    constants = {n: numbered[n] for n in sorted(numbered) if numbered[n].ndim}
    numbers = _numbers(model, constants, bool(network["patterns"]), bool(levels))
    tensors = {}
    for name, number in numbers.items():
        for part in ("", "_quantized", "_scale", "_zero_point"):
            if (x := stored.get(f"constant{number}{part}")) is not None:
                tensors[name + part] = x.T if name in ("ramps.weight", "incidence.weight") else x
    if places := [x for n, x in constants.items() if x.dtype == np.int64]:
        tensors["policy.places"] = np.stack(places)
    bias, is_resnet = constants[numbers["stem.bias"]], "neck.weight" in numbers
    network["width"] = len(bias)
    network["blocks"] = len({name.split(".")[1] for name in numbers if name.startswith("blocks")})
    network["kind"] = "resnet" if is_resnet else "pattern" if network["patterns"] else "mlp"
    if network["patterns"]:
        network["embedding"] = constants[numbers["table.weight"]].shape[1]
    # Tied units come in sets, a unit for each symmetry, which share their bias.
    sets = bias[: len(bias) // game.symmetries]
    network["symmetric"] = is_resnet or np.array_equal(np.tile(sets, game.symmetries), bias)
    return spec, tensors


def with_later_features(
    weights: NDArray[Any], game: Game, stages: int, hidden: int
) -> NDArray[Any]:
    """A classic model's weights. Features that came later get zeros, so it plays as it did."""
    known, units = FEWER_FEATURES.get(game.id), max(1, hidden)
    if not known or weights.size != stages * (known + bool(hidden)) * units:
        return weights
    places = [known] * (game.feature_count - known)
    return np.insert(weights.reshape(stages, -1, units), places, 0, axis=1).ravel()


def _numbers(
    model: onnx.ModelProto, constants: dict[int, NDArray[Any]], has_table: bool, has_skill: bool
) -> dict[str, int]:
    """Each tensor's constant. They were numbered in the order in which the network uses them."""
    rest, operations = list(constants), {node.op_type for node in model.graph.node}
    names = ["inputs.scale"] * (constants[rest[0]].ndim == 3)
    # An int8 file leaves the ramps' Clip to its rounding, but keeps their untransposed Gemm.
    if any(node.op_type == "Gemm" and not node.attribute for node in model.graph.node):
        names += ["ramps.weight", "ramps.bias"]
    numbers = {name: rest.pop(0) for name in names + ["table.weight"] * has_table}
    dense, convolutions = ([n for n in rest if constants[n].ndim == rank] for rank in (2, 4))
    owns = "ownership" in (output.name for output in model.graph.output)
    if "MatMul" in operations:
        numbers["incidence.weight"] = next(n for n in dense if constants[n + 1].ndim == 2)
        dense.remove(numbers["incidence.weight"])
    if convolutions:
        sketches = len(dense) - owns == 4
        names = ["stem"]
        for i in range(sum(constants[n].shape[-1] == 3 for n in convolutions) // 2):
            parts = ["first", *["bias"] * (i % 3 == 1), "second"]
            names += [f"blocks.{i}.{part}" for part in parts]
        names += ["neck", *["sketch"] * sketches]
        names += ["cell_policy"] * (len(convolutions) - len(names) - owns) + ["ownership"] * owns
        names += ["summary", *["places"] * sketches, "board_policy", "value", *["margin"] * owns]
    else:
        heads = HEADS[: 2 + 2 * owns]
        names = ["stem", *(f"blocks.{i}" for i in range(len(dense) - len(heads) - 1)), *heads]
    beside = {"weight": 0, "bias": -1, "slope": -2} if has_skill else {"weight": 0, "bias": 1}
    for name, number in zip(names, convolutions + dense, strict=True):
        numbers |= {f"{name}.{part}": number + step for part, step in beside.items()}
    return numbers


def taking_observation(
    model: onnx.ModelProto, shape: Sequence[int], metadata: dict[str, str]
) -> bytes:
    """A custom network's file. Its graph took `planes`, which in some games were bytes."""
    graph, planes = model.graph, model.graph.input[0].type.tensor_type
    grid = np.array([-1, *(each.dim_value for each in planes.shape.dim[1:])])
    graph.initializer.append(numpy_helper.from_array(grid, "grid"))
    graph.node.insert(0, helper.make_node("Reshape", ["observation", "grid"], ["on_grid"]))
    graph.node.insert(1, helper.make_node("Cast", ["on_grid"], ["planes"], to=planes.elem_type))
    floats = helper.make_tensor_value_info("observation", onnx.TensorProto.FLOAT, ["N", *shape])
    graph.input[0].CopyFrom(floats)
    helper.set_model_props(model, metadata)
    return bytes(model.SerializeToString())
