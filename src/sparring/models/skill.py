"""A model fitted to people's games takes their skill as an input, and names levels of it."""

import functools
from collections.abc import Callable
from typing import Annotated, Any, Self

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, model_validator

SKILL = "skill"  # the input's name
LEVELS_KEY = "sparring.levels"
MAX_LEVELS = 32

_FOLDS: dict[str, Callable[..., Any]] = {
    "Cast": functools.partial(np.asarray, dtype=np.float32),
    "Mul": np.multiply,
    "Add": np.add,
}


class Level(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    skill: float
    temperature: Annotated[float, Field(ge=0.01)] = 1
    fitted: bool = True  # to a band of people, and not extrapolated below the weakest


class Levels(BaseModel):
    """Weakest first, and numbered from 1. The default level has a skill of 0."""

    model_config = ConfigDict(frozen=True)

    levels: Annotated[tuple[Level, ...], Field(max_length=MAX_LEVELS)]
    default: int

    @model_validator(mode="after")
    def _has_its_default(self) -> Self:
        if self.default not in self.numbers:
            raise ValueError("the default is not one of the levels")
        return self

    @property
    def numbers(self) -> range:
        return range(1, len(self.levels) + 1)

    def __getitem__(self, number: int) -> Level:
        return self.levels[number - 1]


def at_skill(data: bytes, skill: float) -> bytes:
    """The ordinary model file that plays so. Skill only shifts biases, so it folds into them."""
    import onnx  # slow to load

    model = onnx.load_from_string(data)
    graph, layers = model.graph, []
    known = {each.name: onnx.numpy_helper.to_array(each) for each in graph.initializer}
    known[SKILL] = np.array(skill, np.float32)
    for node in graph.node:
        if node.op_type in _FOLDS and all(name in known for name in node.input):
            known[node.output[0]] = _FOLDS[node.op_type](*(known[name] for name in node.input))
        else:
            layers.append(node)
    used = dict.fromkeys(name for node in layers for name in node.input if name in known)
    constants = [onnx.numpy_helper.from_array(known[name], name) for name in used]
    inputs = [each for each in graph.input if each.name != SKILL]
    graph.CopyFrom(onnx.helper.make_graph(layers, graph.name, inputs, graph.output, constants))
    metadata = {each.key: each.value for each in model.metadata_props if each.key != LEVELS_KEY}
    onnx.helper.set_model_props(model, metadata)
    return bytes(model.SerializeToString())
