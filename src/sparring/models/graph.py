"""Writes an ONNX graph over named tensors.

Weights are broadcast every few seconds, and torch.onnx.export takes longer than that.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import onnx
from numpy.typing import ArrayLike, DTypeLike
from onnx import helper, numpy_helper

from sparring.models.spec import NamedTensors

OPSET = 17
IR_VERSION = 8  # the oldest that knows this opset, so that old runtimes can load the file
EXACT = "exact"  # starts the names of the nodes that the quantiser must leave in floats
# After a tensor's name, the three parts of its int8 form, as ONNX Runtime's quantiser names them.
INTEGERS, SCALE, ZERO = "_quantized", "_scale", "_zero_point"


# The features that are on, as a graph's values: their numbers and their amounts, [N or 1, most],
# and the position's stage, [N, 1].
Features = tuple[str, str, str]


class Graph:
    """Each method adds to the graph and returns the name of the value that it made."""

    def __init__(self, tensors: NamedTensors) -> None:
        self.tensors, self.exact = tensors, True
        self._nodes: list[onnx.NodeProto] = []
        self._constants = dict(tensors)
        self._inputs: list[onnx.ValueInfoProto] = []
        self._outputs: list[onnx.ValueInfoProto] = []

    def input(self, name: str, row_shape: Sequence[int]) -> str:
        self._inputs.insert(0, _floats(name, ["N", *row_shape]))
        return name

    def optional_input(self, name: str, default: float) -> None:
        """A single number."""
        self._inputs.append(_floats(name, []))
        self._constants[name] = np.array(default, np.float32)

    def output(self, name: str, x: str, size: int) -> None:
        self._nodes.append(helper.make_node("Identity", [x], [name]))
        self._outputs.append(_floats(name, ["N", size]))

    def has(self, name: str) -> bool:
        return name in self.tensors or name + INTEGERS in self.tensors

    def tensor(self, name: str) -> str:
        """In 32 bits, however it is stored. A runtime widens it once, as it loads the file."""
        if name in self.tensors:
            return self.cast(name) if self.tensors[name].dtype == np.float16 else name
        by_row = [-1, *[1] * (self.tensors[name + INTEGERS].ndim - 1)]
        scale, zero = (self.reshape(self.cast(name + part), *by_row) for part in (SCALE, ZERO))
        return self.op("Mul", self.op("Sub", self.cast(name + INTEGERS), zero), scale)

    def constant(self, value: ArrayLike, dtype: DTypeLike = np.float32) -> str:
        self._constants[name := f"c{len(self._constants)}"] = np.asarray(value, dtype)
        return name

    def op(self, kind: str, *inputs: str | ArrayLike, **attributes: Any) -> str:
        """An input that is not a name is a constant, in floats."""
        names = [each if isinstance(each, str) else self.constant(each) for each in inputs]
        made = f"n{len(self._nodes)}"
        self._nodes.append(
            helper.make_node(kind, names, [made], EXACT * self.exact + made, **attributes)
        )
        return made

    def cast(self, x: str, dtype: DTypeLike = np.float32) -> str:
        return self.op("Cast", x, to=helper.np_dtype_to_tensor_dtype(np.dtype(dtype)))

    def reshape(self, x: str, *shape: int) -> str:
        return self.op("Reshape", x, self.constant(shape, np.int64))

    def take(self, x: str, places: ArrayLike) -> str:
        """As x[:, places]. The places are stored in as few bytes as hold them."""
        stored = self.constant(places, np.min_scalar_type(np.max(places)))
        return self.op("Gather", x, self.cast(stored, np.int32), axis=1)

    def sum(self, x: str, axis: int, *, keep: bool = False) -> str:
        return self.op("ReduceSum", x, self.constant([axis], np.int64), keepdims=int(keep))

    def quotient(self, x: str, times: int, over: int) -> str:
        """As x * times // over."""
        return self.op("Floor", self.op("Div", self.op("Mul", x, times), over))

    def serialise(self, metadata: dict[str, str]) -> bytes:
        constants = [numpy_helper.from_array(x, name) for name, x in self._constants.items()]
        model = helper.make_model(
            helper.make_graph(self._nodes, "sparring", self._inputs, self._outputs, constants),
            producer_name="sparring",
            opset_imports=[helper.make_opsetid("", OPSET)],
            ir_version=IR_VERSION,
        )
        helper.set_model_props(model, metadata)
        return bytes(model.SerializeToString())


def _floats(name: str, shape: Sequence[str | int]) -> onnx.ValueInfoProto:
    return helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, shape)
